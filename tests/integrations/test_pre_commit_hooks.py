"""`.pre-commit-hooks.yaml` under the real pre-commit and prek, with no `devmem install`."""

from pathlib import Path

import pytest
from pre_commit.clientlib import load_manifest

from tests.support.hook_managers import await_published, framework_config, letters_of
from tests.support.repo import Repo

MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
RECORDING = ("post-commit", "post-merge", "post-rewrite")
both = pytest.mark.parametrize("framework", ["pre-commit", "prek"])


def adopt(repo, framework, ids, stages):
    """The manifest's own entries, run from this environment because a new one needs the network."""
    keys = ("id", "name", "entry", "stages", "always_run", "pass_filenames")
    offered = {hook["id"]: {key: hook[key] for key in keys} for hook in load_manifest(MANIFEST)}
    hooks = [offered[f"devmem-{name}"] | {"language": "system"} for name in ids]
    repo.commit("Adopt devmem", {".pre-commit-config.yaml": framework_config(hooks)})
    repo.run(framework, "install", *(f"--hook-type={stage}" for stage in stages))


@both
def test_commits_are_recorded_followed_through_rewrites_and_published(pushable, framework):
    adopt(pushable, framework, ["record", "publish"], [*RECORDING, "pre-push"])
    status = pushable.json("status")
    assert status["hooks"] is True
    assert {each["through"] for each in status["hook_states"]} == {framework}

    old = pushable.commit("Add b", {"b.txt": "b\n"})
    pushable.await_note(old)
    letters = letters_of(pushable, "rebase", "-q", "--force-rebase", "--signoff", "HEAD~")

    assert f"\n{old} {pushable.head()}\n" in letters
    assert not (pushable.path / ".git/devmem/may-publish").exists()
    assert "\npush origin\n" in letters_of(pushable, "push", "-q", "origin", "main")
    await_published(pushable, pushable.head())
    pushable.devmem("doctor", "--fix")
    assert not (pushable.path / ".git/devmem/wake").exists()
    assert pushable.git("status", "--porcelain") == ""


@both
def test_a_pulled_commit_is_not_taken_for_ours(pushable, framework, tmp_path):
    adopt(pushable, framework, ["record"], RECORDING)
    other = pushable.clone(tmp_path / "other")
    other.commit("Add theirs", {"theirs.txt": "t\n"})

    letters = letters_of(pushable, "pull", "-q", "--ff-only", str(other.path))

    assert letters.endswith("end\n")
    assert not pushable.noted()


@both
def test_doctor_gives_the_command_for_stages_that_were_not_installed(pushable, framework):
    adopt(pushable, framework, ["record"], ["pre-commit"])
    assert pushable.json("status")["hooks"] is False
    report = pushable.devmem("doctor", status=1).stdout

    command = report.split("`")[1].split()
    assert command[0] == framework
    pushable.run(*command)

    pushable.devmem("doctor")


@both
def test_check_refuses_a_commit_of_bad_team_settings(pushable, framework):
    adopt(pushable, framework, ["check"], ["pre-commit"])
    pushable.commit("Exclude", {".devmemory/team.json": '{"exclude": ["private"]}'})
    pushable.write({".devmemory/team.json": '{"provider": "openai"}'})

    refused = pushable.run("git", "commit", "-qam", "Choose for everyone", status=1)

    assert "a repository may not" in refused.stderr


def test_installing_as_well_gives_one_build_a_commit(pushable):
    adopt(pushable, "prek", ["record"], RECORDING)
    pushable.devmem("install")

    commit = pushable.commit("Add b", {"b.txt": "b\n"})

    assert [(x["commit"], x["number"]) for x in pushable.json("log")["builds"]] == [(commit, 1)]
    assert "still lists" in pushable.devmem("uninstall").stdout


def test_the_entry_is_quiet_when_disabled_hides_urls_and_never_fails(
    pushable, monkeypatch, tmp_path
):
    assert "not in a git" in Repo(tmp_path).run("devmem-hook", "record").stderr
    monkeypatch.setenv("DEVMEM_DISABLE", "1")
    pushable.run("devmem-hook", "publish")
    assert not (pushable.path / ".git/devmem").exists()

    monkeypatch.delenv("DEVMEM_DISABLE")
    monkeypatch.setenv("PRE_COMMIT_REMOTE_NAME", "file:///me:secret@nowhere")
    letters = letters_of(pushable, "-c", "alias.hooked=!devmem-hook publish", "hooked")

    assert letters.endswith("\npush\nend\n")
