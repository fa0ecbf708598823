import json
import os
import random
import subprocess
import sys

import pytest

from devmem.app.configuring import change_settings
from devmem.app.workspace import Workspace, read_layers
from devmem.base.setting_keys import KEYS, PROVIDER_NAMES
from devmem.base.settings import Settings, combine
from devmem.git.repository import discover
from devmem.providers.catalog import PROVIDERS


def get(repo, name):
    return repo.devmem("config", "get", name).stdout.strip()


def test_the_tables_of_settings_and_providers_agree():
    assert set(KEYS) == set(Settings.__struct_fields__)
    assert set(PROVIDER_NAMES) == {"none", *PROVIDERS}


def test_the_repository_wins_over_global_and_unset_uncovers_it(bare_repo):
    assert get(bare_repo, "max_calls") == "100"
    bare_repo.devmem("config", "set", "--global", "max_calls", "5")
    bare_repo.devmem("config", "set", "Max-Calls", "unlimited")
    assert get(bare_repo, "max_calls") == "unlimited"
    bare_repo.devmem("config", "unset", "max_calls")
    assert get(bare_repo, "max_calls") == "5"
    bare_repo.write({".git/devmem/config.json": '{"max_calls": null}'})
    assert get(bare_repo, "max_calls") == "5"


def test_a_key_is_kept_private_and_out_of_the_work_tree(bare_repo):
    said = bare_repo.devmem("config", "set", "api_key", "-", input="dummy-value\n").stdout
    file = bare_repo.path / ".git/devmem/config.json"

    assert json.loads(file.read_text())["api_key"] == "dummy-value"
    assert sys.platform == "win32" or file.stat().st_mode & 0o777 == 0o600
    assert "dummy" not in said + bare_repo.devmem("config").stdout
    assert bare_repo.json("config", "list")["api_key"] == "***"
    assert not (bare_repo.path / ".devmemory").exists()


def test_one_providers_key_never_passes_to_another(bare_repo):
    for words in (("provider", "openai"), ("api_key", "everywhere")):
        bare_repo.devmem("config", "set", "--global", *words)
    bare_repo.devmem("config", "set", "provider", "groq")
    assert get(bare_repo, "api_key") == ""

    for words in (("api_key", "here"), ("provider", "none"), ("provider", "groq")):
        bare_repo.devmem("config", "set", *words)
    assert get(bare_repo, "api_key") == "here"

    bare_repo.devmem("config", "set", "provider", "none")
    assert "api_key" in bare_repo.devmem("config", "set", "provider", "custom").stderr
    assert get(bare_repo, "api_key") == ""


def test_the_team_cannot_undo_local(bare_repo):
    bare_repo.devmem("install", "--local")
    bare_repo.write({".devmemory/team.json": '{"share": true, "share_prompts": true, "new": 1}'})
    assert (get(bare_repo, "share"), get(bare_repo, "share_prompts")) == ("false", "false")


@pytest.mark.parametrize(
    "saved",
    [
        '\ufeff{\r\n "provider": "ollama",\r\n "max_calls": 7, "exclude": ["a"]\r\n}\r\n',
        '\n\n{"Provider": " Ollama ", "MAX-CALLS": "7", "exclude": "a", "model": null}\n\n',
    ],
)
def test_settings_read_alike_however_they_were_saved(bare_repo, saved):
    bare_repo.write({".git/devmem/config.json": saved})
    listed = bare_repo.json("config", "list")
    assert (listed["provider"], listed["max_calls"], listed["exclude"]) == ("ollama", 7, ["a"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("set", "provder", "openai"), "Did you mean provider?"),
        (("set", "provider", "chat"), "one of none, openai"),
        (("set", "max_calls", "many"), "a whole number"),
        (("set", "base_url", "example.com"), "http://"),
        (("set", "--team", "api_key", "x"), "cannot be a team setting"),
        (("set", "model", "a", "b"), "one value"),
        (("get",), "config get KEY"),
    ],
)
def test_a_wrong_setting_is_refused_with_the_cause(bare_repo, words, cause):
    assert cause in bare_repo.devmem("config", *words, status=2).stderr
    assert not (bare_repo.path / ".git/devmem/config.json").exists()


def test_a_misspelt_key_in_a_file_is_named_and_can_be_unset(bare_repo):
    bare_repo.write({".devmemory/team.json": '{"excludes": ["private"]}'})
    assert "Did you mean exclude?" in bare_repo.devmem("status", status=1).stderr
    bare_repo.devmem("config", "unset", "--team", "excludes")
    bare_repo.devmem("status")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("store", "stored"), [("n", {}), ("y", {"api_key": "dummy"})])
def test_the_wizard_offers_a_key_from_the_environment(bare_repo, monkeypatch, store, stored):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
    ours, theirs = os.openpty()
    os.write(ours, f"nonsense\n3\n\n\n{store}\n20\n".encode())
    command = [sys.executable, "-m", "devmem", "config"]
    subprocess.run(
        command,
        cwd=bare_repo.path,
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        check=True,
        timeout=60,
    )

    screen = os.read(ours, 100_000).decode()
    assert "Use the key in ANTHROPIC_API_KEY?" in screen
    assert "dummy" not in screen
    assert json.loads((bare_repo.path / ".git/devmem/config.json").read_text()) == {
        "provider": "anthropic",
        "model": PROVIDERS["anthropic"].default_model,
        "max_calls": 20,
        **stored,
    }


@pytest.mark.parametrize(
    "steps",
    [
        ["set --global provider openai", "set api_key dummy", "set provider groq"],
        [
            "set --global provider openai",
            "set provider groq",
            "set api_key dummy",
            "unset provider",
        ],
    ],
)
def test_a_key_does_not_pass_to_another_provider_through_the_other_scope(devmem, steps):
    said = "".join(devmem("config", *step.split()).stderr for step in steps)

    assert devmem.json("config", "get", "api_key") == {"api_key": ""}
    assert "Forgot the previous provider's api_key" in said


@pytest.mark.parametrize("order", [1, -1])
def test_a_repositorys_key_does_not_follow_the_global_provider(devmem, tmp_path_factory, order):
    for step in ["set --global provider openai", "set api_key dummy"][::order]:
        devmem("config", *step.split())

    def key_with(provider):
        devmem("config", "set", "--global", "provider", provider, cwd=tmp_path_factory.mktemp("x"))
        return devmem.json("config", "get", "api_key")["api_key"]

    assert (key_with("groq"), key_with("openai"), key_with("groq")) == ("", "dummy", "")
    devmem("config", "set", "api_key", "another")
    assert (key_with("groq"), key_with("openai")) == ("another", "")


def test_a_key_with_no_provider_is_not_for_one_that_is_chosen_elsewhere(devmem, tmp_path_factory):
    devmem("config", "set", "api_key", "dummy")
    devmem("config", "set", "--global", "provider", "groq", cwd=tmp_path_factory.mktemp("other"))

    for step in ("list", "set --global provider openai", "set cooldown 9", "set model big"):
        devmem("config", *step.split())
        assert devmem.json("config", "get", "api_key") == {"api_key": ""}


def test_a_key_stays_while_its_provider_does(devmem):
    devmem("config", "set", "--global", "provider", "openai")
    devmem("config", "set", "api_key", "dummy")
    for step in ("set provider none", "set provider openai", "unset provider", "unset provider"):
        devmem("config", *step.split())

    assert devmem.json("config", "get", "api_key") == {"api_key": "dummy"}


def test_exclusions_are_read_a_line_each_and_those_that_go_are_named(devmem):
    devmem("config", "set", "exclude", "customers/", "*.csv")

    done = devmem("config", "set", "exclude", "-", stdin="\ufeff*.csv\r\nmy notes/\r\n")

    assert devmem.json("config", "get", "exclude") == {"exclude": ["*.csv", "my notes/"]}
    assert done.stderr.endswith("no longer has: customers/\n")


def test_the_global_wizard_offers_nothing_of_this_repositorys(devmem, monkeypatch):
    devmem("config", "set", "provider", "groq")
    monkeypatch.setattr("devmem.cli.commands.config.is_interactive", lambda: True)

    assert "provider = none" in devmem("config", "--global", stdin="\n").stdout


def test_setup_ollama_takes_an_unusable_repository_for_no_global_choice(devmem, bare_repo, server):
    devmem("config", "set", "--global", "base_url", server.base_url("ollama"))

    done = devmem("setup-ollama", "--yes", cwd=bare_repo.path / ".git", status=1)

    assert "inside a git directory" in done.stderr


def test_a_setting_that_another_scope_overrules_says_so(devmem):
    assert devmem("config", "set", "provider", "groq").stderr == ""

    done = devmem("config", "set", "--global", "provider", "none")

    assert "provider stays groq" in done.stderr


def configure(devmem, steps):
    for step in steps.split("; "):
        devmem("config", *step.replace("-g", "--global").split())
    return devmem.json("config", "get", "api_key")["api_key"]


@pytest.mark.parametrize(
    "steps",
    [
        "set -g provider openai; set -g api_key k; set -g provider none; set provider openai",
        "set -g provider openai; set -g api_key k; set provider openai; unset -g provider",
        "set provider openai; set api_key k; unset provider; set -g provider openai",
        "set provider openai; set provider none; set api_key k; set provider groq",
        "set -g provider openai; set api_key k; set -g provider none; set model big; "
        "set -g provider openai",
        "set -g provider openai; set api_key k; set -g provider groq; unset provider; "
        "set provider openai",
    ],
)
def test_a_key_is_there_for_the_provider_that_it_was_stored_for(devmem, steps):
    assert configure(devmem, steps) == "k"


@pytest.mark.parametrize(("own", "other"), [("", "-g"), ("-g", "")])
def test_the_key_of_a_provider_that_was_unset_is_not_for_the_next(devmem, own, other):
    first = f"set {own} provider openai; set {own} api_key k; unset {own} provider"
    assert configure(devmem, f"{first}; set {other} provider groq") == ""


@pytest.mark.parametrize("order", [1, -1])
def test_a_global_key_does_not_follow_the_repositorys_provider(devmem, order):
    assert configure(devmem, "; ".join(["set -g api_key k", "set provider openai"][::order])) == "k"
    assert configure(devmem, "set provider groq") == ""
    assert configure(devmem, "set provider openai") == "k"


def test_with_no_provider_the_kept_settings_of_two_are_not_mixed(devmem):
    paused = "set -g provider openai; set -g api_key k; set -g provider none"
    assert configure(devmem, f"{paused}; set provider ollama; set model m; set provider none") == ""


def test_no_sequence_of_changes_gives_a_key_to_two_providers_or_loses_one_in_use(bare_repo, home):
    inside, chance = Workspace(discover(bare_repo.path)), random.Random(1)
    places = [(inside, "repository"), (inside, "repository"), (inside, "global"), (None, "global")]
    changes = ["openai", "groq", "none", "unset", "api_key", "api_key", "model"]
    for _ in range(150):
        for file in (home / ".devmemory/config.json", inside.place.config):
            file.unlink(missing_ok=True)
        users, steps, now = {}, [], Settings()
        for number in range(7):
            (workspace, scope), change = chance.choice(places), chance.choice(changes)
            steps.append((bool(workspace), scope, change))
            values = {change: f"v{number}"} if change in KEYS else {"provider": change}
            given = ({}, ["provider"]) if change == "unset" else (values,)
            change_settings(workspace, scope, *given)
            layers = read_layers(inside)
            before, now = now, combine(layers)
            # From outside, with no global provider, nothing says whose a setting is.
            is_known = now.provider != "none" and (workspace or "provider" in layers["global"])
            for value in filter(None, (now.api_key, now.model) if is_known else ()):
                assert users.setdefault(value, now.provider) == now.provider, steps
            # Only a global change can be meant for another provider than the one in use here.
            if before.provider == now.provider != "none" and scope == "repository":
                assert now.api_key or not (before.api_key or change == "api_key"), steps


def test_the_wizard_offers_what_was_kept_for_a_provider(devmem, monkeypatch):
    for step in ("provider ollama", "model kept-model", "provider none"):
        devmem("config", "set", *step.split())
    monkeypatch.setattr("devmem.cli.commands.config.is_interactive", lambda: True)

    devmem("config", stdin="ollama\n\n\n\n")

    assert devmem.json("config", "get", "model") == {"model": "kept-model"}


def test_settings_that_are_a_link_stay_one(devmem, home):
    real, link = home / "dotfiles.json", home / ".devmemory/config.json"
    real.write_text("{}")
    link.parent.mkdir(exist_ok=True)
    link.symlink_to(real)

    devmem("config", "set", "--global", "cooldown", "9")

    assert link.is_symlink()
    assert json.loads(real.read_text()) == {"cooldown": 9}
