import json
import os
import re
import sqlite3
import sys
import tomllib
from contextlib import closing

import pytest

from devmem.app import doctor_indexes
from devmem.app.connecting import AGENTS, MCP_CLIENTS
from devmem.base.errors import DevmemError
from devmem.cli.commands import setup
from devmem.cli.main import main
from devmem.records.own_output import BLOCK_START
from devmem.store.hook_faults import note_fault
from tests.support.repo import Repo

NOT_INSTALLED = "devmem is not installed in this repository.\n  Run `devmem install`.\n"
BOTH = "--hooks --capture-hooks"
GEMINI, LOCAL = ".gemini/settings.json", ".claude/settings.local.json"
THEIRS = {
    "zeta": "é",
    "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "other-tool"}]}]},
    "mcpServers": {"other": {"command": "other-server"}},
    "alpha": 1.0,
}
COMMENTED = """\
// Mine.
{
\t"url": "http://example.com/*", /* not a comment above */
\t"hooks": {
\t\t"BeforeAgent": [
\t\t\t// none yet
\t\t],
\t\t"AfterTool": [ ]
\t},
\t"mcpServers": {} // nor here
}
"""
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes or sh")


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Repo.create(tmp_path / "project")
    monkeypatch.chdir(project.path)
    return project


@pytest.fixture
def devmem(capsys):
    def run(words, status=0):
        assert main(words.split()) == status, capsys.readouterr()
        return "".join(capsys.readouterr())

    return run


def snapshot(*folders):
    """Without devmem's own data, or git's."""
    return {
        path: (path.lstat().st_mode, path.is_file() and path.read_bytes())
        for folder in folders
        for path in folder.rglob("*")
        if {".git", ".devmemory"}.isdisjoint(path.parts)
    }


def commands(file, event):
    groups = json.loads(file.read_text("utf-8"))["hooks"][event]
    return [hook["command"] for group in groups for hook in group["hooks"]]


@pytest.mark.parametrize("scope", ["", "--global"])
def test_every_agent_connects_once_and_leaves_nothing_behind(project, home, devmem, scope):
    (project.path / ".cursor").mkdir()
    project.write({".clinerules": "Use tabs.", "AGENTS.md": "Be brief.\n"})
    before = snapshot(project.path, home)
    installs = [f"install {agent} {BOTH * (agent in AGENTS[:3])}" for agent in AGENTS]
    installs += [f"mcp install {client}" for client in MCP_CLIENTS]

    assert all("Added" in devmem(f"{words} {scope}") for words in installs)
    connected = snapshot(project.path, home)
    assert not any(re.search("Added|Updated", devmem(f"{words} {scope}")) for words in installs)
    assert snapshot(project.path, home) == connected
    for name in project.git("ls-files", "--others", "--exclude-standard").splitlines():
        assert sys.prefix.encode() not in (project.path / name).read_bytes()
    assert not any(path.name == "CLAUDE.md" for path in connected)

    for agent in {*AGENTS, *MCP_CLIENTS}:
        assert "Removed" in devmem(f"uninstall {agent} {scope}")
    assert snapshot(project.path, home) == before


def test_other_tools_settings_survive_and_devmem_appears_once(project, devmem):
    project.write({GEMINI: json.dumps(THEIRS, indent=4)})
    file = project.path / GEMINI
    for _ in range(2):
        devmem("install gemini --hooks")
        devmem("mcp install gemini")

    settings = json.loads(file.read_text())
    assert list(settings) == list(THEIRS)
    assert list(settings["mcpServers"]) == ["other", "devmem"]
    theirs, ours = commands(file, "SessionStart")
    assert (theirs, ours.split()[:3]) == ("other-tool", ["devmem-agent-hook", "gemini", "recall"])
    (reading,) = settings["hooks"]["AfterTool"]
    assert (reading["matcher"], reading["hooks"][0]["timeout"]) == ("read_file", 3000)
    assert file.read_text() == json.dumps(settings, indent=4)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(THEIRS, separators=(",", ":"), ensure_ascii=False),
        COMMENTED,
        "\ufeff" + COMMENTED.replace("\n", "\r\n"),
        "{}",
        "",
    ],
    ids=["compact", "comments", "windows", "empty object", "empty file"],
)
def test_json_comes_back_byte_for_byte_in_any_order(project, devmem, text):
    project.write({GEMINI: text})
    file = project.path / GEMINI
    devmem(f"install gemini {BOTH}")
    devmem("mcp install gemini")
    connected = file.read_bytes().decode()
    assert all(word in connected for word in re.findall(r"// \w+|/\* \w+|\ufeff", text))
    assert connected.count("\r\n") == connected.count("\n") * ("\r\n" in text)

    devmem("uninstall gemini --hooks")
    assert set(re.findall("gemini (recall|capture)", file.read_text("utf-8"))) == {"capture"}
    devmem("mcp uninstall gemini")
    devmem("uninstall gemini")
    assert file.read_bytes() == text.encode()


def test_what_was_added_since_stays(project, devmem):
    devmem("install codex --hooks")
    file = project.path / ".codex/hooks.json"
    settings = json.loads(file.read_text())
    settings["hooks"]["SessionStart"][0]["hooks"].append({"command": "theirs"})
    file.write_text(json.dumps(settings))
    (skill,) = project.path.rglob("SKILL.md")
    skill.write_text(skill.read_text() + "\nAsk Ann first.\n")

    devmem("uninstall codex")
    left = {"hooks": {"SessionStart": [{"hooks": [{"command": "theirs"}]}]}}
    assert json.loads(file.read_text()) == left
    assert skill.read_text().endswith("---\n\nAsk Ann first.\n")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_toml_keeps_its_comments(project, home, devmem, ending):
    text = '# Mine\n[mcp_servers.other]\ncommand = "x"  # theirs\n'.replace("\n", ending)
    later = '\n# About the project\n[projects."/a"]\ntrust_level = "trusted"\n'
    Repo(home).write({".codex/config.toml": text})
    file = home / ".codex/config.toml"
    devmem("mcp install codex")
    assert tomllib.loads(file.read_text())["mcp_servers"]["devmem"]["command"] == sys.executable

    file.write_bytes(file.read_bytes() + later.encode())
    devmem("uninstall codex")
    assert file.read_bytes().decode() == text + later


@pytest.mark.parametrize(
    ("words", "name", "text", "reason"),
    [
        ("install gemini --hooks", GEMINI, '{\n"a": 1,}', "line 2"),
        ("install gemini --hooks", GEMINI, '{"hooks": {"BeforeAgent": {}}}', "is not a list"),
        ("install gemini --hooks", GEMINI, "[]", "is not an object"),
        ("mcp install gemini", GEMINI, '{"mcpServers": {"devmem": {"url": "x"}}}', "a server"),
        ("uninstall gemini", GEMINI, '{"devmem"', "does not parse"),
        ("mcp install codex", ".codex/config.toml", "model = ", "does not parse"),
        ("mcp install codex", ".codex/config.toml", "mcp_servers = {}", "inline"),
    ],
)
def test_settings_that_cannot_be_used_stop_every_change(home, devmem, words, name, text, reason):
    Repo(home).write({name: text})
    before = snapshot(home)
    said = devmem(f"{words} --global", status=1)
    assert reason in said
    assert str(home / name) in said
    assert snapshot(home) == before


def test_a_failed_write_takes_back_the_others(project, devmem, monkeypatch):
    project.write({GEMINI: "{}"})
    before = snapshot(project.path)
    monkeypatch.setattr(os, "access", lambda path, _: not str(path).endswith(".json"))
    assert "read-only" in devmem("install gemini --hooks", status=1)
    assert snapshot(project.path) == before


@needs_posix
def test_my_own_link_and_its_mode_are_kept(home, devmem):
    Repo(home).write({"dotfiles/claude.json": "{}\n", ".claude/other": ""})
    (home / "dotfiles/claude.json").chmod(0o660)
    (home / ".claude/settings.json").symlink_to("../dotfiles/claude.json")
    before = snapshot(home)
    devmem("install claude-code --hooks --global")
    assert commands(home / "dotfiles/claude.json", "UserPromptSubmit")[0].startswith(sys.executable)
    devmem("uninstall claude-code --global")
    assert snapshot(home) == before


@needs_posix
@pytest.mark.parametrize("target", ["../outside", ".git"])
def test_a_link_in_the_work_tree_leads_no_write_out_of_it(project, devmem, target):
    (project.path / target).mkdir(exist_ok=True)
    (project.path / ".claude").symlink_to(target)
    assert "symbolic link" in devmem("install claude-code --hooks", status=1)
    assert not (project.path / target / "skills").exists()


@needs_posix
def test_without_devmem_a_hook_is_silent(project, devmem):
    assert "/hooks" in devmem("install codex --hooks")
    (line,) = commands(project.path / ".codex/hooks.json", "UserPromptSubmit")
    done = project.run("/bin/sh", "-c", line, env={"PATH": "/nonexistent"})
    assert done.stdout + done.stderr == ""


def test_setup_offers_skills_and_harvest_leaves_them_out(project, home, devmem, monkeypatch):
    monkeypatch.setattr(setup, "find_agents", lambda: ["cline", "copilot"])
    assert "devmem install cline --global" in devmem("setup")
    monkeypatch.setattr(setup, "is_interactive", lambda: True)
    monkeypatch.setattr("builtins.input", lambda question: "y" if "copilot" in question else "")
    devmem("setup")
    assert ((home / ".copilot").exists(), (home / ".cline").exists()) == (True, False)
    assert "cline" in devmem("setup --yes")

    project.write({".clinerules": "Always run the linter before a release.\n"})
    for agent in ("cline", "cursor", "windsurf"):
        devmem(f"install {agent}")
    devmem("memory sync")
    found = json.loads(devmem("memory query --json --min-score 0 devmem linter history"))
    assert [each["title"] for each in found["results"]] == [
        "Always run the linter before a release."
    ]


def test_leaving_restores_everything_and_keeps_the_memory(bare_repo, devmem, monkeypatch):
    monkeypatch.chdir(bare_repo.path)
    bare_repo.commit("Start", {".claude/settings.local.json": json.dumps(THEIRS)})

    def state():
        config = (bare_repo.path / ".git/config").read_bytes()
        return snapshot(bare_repo.path), sorted(bare_repo.path.glob(".git/hooks/*")), config

    before = state()
    for words in ("install", f"install claude-code {BOTH}", "remember Socks --scope project"):
        devmem(words)
    bare_repo.git("commit", "--allow-empty", "-m", "Second")
    assert "`devmem uninstall claude-code`" in devmem("uninstall")
    devmem("uninstall claude-code")
    bare_repo.commit("Third")
    assert state() == before
    assert "Second" in bare_repo.note("HEAD~")
    assert "Socks" in devmem("memories")


def test_doctor_names_what_keeps_agents_from_devmem(bare_repo, home, devmem, monkeypatch):
    for folder in (Repo.create(home / "other").path, home, bare_repo.path):
        monkeypatch.chdir(folder)
        note_fault(f"codex {folder.name}", DevmemError(f"Trouble in {folder.name}."))
    with monkeypatch.context() as patched:
        patched.setattr(sys, "executable", str(home / "gone/python"))
        devmem("mcp install codex")
    devmem("install gemini --hooks")
    bare_repo.write({GEMINI: "{ cut off"})

    said = devmem("doctor", status=1)
    assert re.findall(r"Trouble in (\w+)", said) == [home.name, "project"]
    assert "is gone.\n  Run `devmem mcp install codex`." in said
    assert said.count("settings.json does not parse") == 1

    assert "Updated" in devmem("mcp install codex")
    bare_repo.write({GEMINI: None})
    assert devmem("doctor --fix", status=1) == NOT_INSTALLED


def test_doctor_names_a_faulty_index_before_it_is_replaced(bare_repo, home, devmem, monkeypatch):
    monkeypatch.chdir(bare_repo.path)
    monkeypatch.setattr(doctor_indexes, "_PATIENCE_SECONDS", 0)
    bare_repo.commit("Sell socks")
    devmem("remember Socks --scope project")
    devmem("search socks")
    (memory,) = home.glob(".devmemory/index/*/memory.db")
    history = bare_repo.path / ".git/devmem/index/history.db"
    history.write_bytes(b"junk" * 2000)

    with closing(sqlite3.connect(memory)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        said = devmem("doctor", status=1)
    assert "history.db is corrupt" in said
    assert "memory.db is locked" in said
    assert history.read_bytes().startswith(b"junk")

    memory.write_bytes(b"junk" * 2000)
    assert devmem("doctor --fix", status=1) == NOT_INSTALLED


def test_comments_are_refused_where_the_client_would_pass_over_the_file(devmem, project):
    project.write({".claude/settings.local.json": '// mine\n{"a": 1}\n'})
    assert "does not parse" in devmem("install claude-code --hooks", status=1)


def test_personal_settings_stay_out_of_commits_until_the_last_hook_goes(project, devmem):
    excludes = project.path / ".git/info/exclude"
    project.write({".git/info/exclude": "*.log"})
    assert "to .git/info/exclude" in devmem(f"install claude-code {BOTH}")
    assert "exclude" not in devmem(f"install claude-code {BOTH}")
    assert sys.executable.replace(os.sep, "/") in commands(project.path / LOCAL, "Stop")[0]

    devmem("uninstall claude-code --hooks")
    assert "Would remove the line" in devmem("uninstall claude-code --dry-run")
    assert LOCAL not in project.git("status", "--porcelain", "-uall")
    assert "from .git/info/exclude" in devmem("uninstall claude-code --capture-hooks")
    assert excludes.read_text() == "*.log"


def test_the_exclusion_stays_for_another_work_tree(project, devmem, tmp_path, monkeypatch):
    project.commit("Start")
    project.git("worktree", "add", "-q", str(tmp_path / "linked"))
    devmem("install claude-code --hooks")
    monkeypatch.chdir(tmp_path / "linked")
    devmem("install claude-code --hooks")
    devmem("uninstall claude-code")
    assert LOCAL not in project.git("status", "--porcelain", "-uall")

    project.write({LOCAL: None})
    assert "info/exclude" in devmem("uninstall claude-code")


@pytest.mark.parametrize(
    ("files", "is_personal"),
    [
        ({LOCAL: "{}"}, False),
        ({".gitignore": f"!{LOCAL}"}, False),
        ({".gitignore": ".claude"}, True),
    ],
)
def test_what_the_project_says_of_personal_settings_holds(project, devmem, files, is_personal):
    project.commit("Start", files)
    assert "exclude" not in devmem("install claude-code --hooks")
    (command,) = commands(project.path / LOCAL, "SessionStart")
    assert command.startswith("devmem-agent-hook") != is_personal


@pytest.mark.parametrize(
    "text", ["---\npaths: src\n---\nUse tabs.\n\n---\n", f"{BLOCK_START}\nUse tabs.\n"]
)
def test_a_persons_rules_outlive_the_block_beside_them(project, devmem, text):
    project.write({".clinerules": text})
    for words in ("install cline", "install cline", "uninstall cline"):
        devmem(words)
    assert (project.path / ".clinerules").read_text() == text
