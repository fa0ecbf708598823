import json
import re
import shutil
from pathlib import Path

import pytest

from devmem.base.globs import matcher
from devmem.git.repository import discover
from devmem.harvest.atoms import read_source
from devmem.harvest.sources import find_agents, find_sources
from devmem.records.memory import Source
from tests.support.repo import Repo


@pytest.fixture
def shop(tmp_path):
    return Repo.create(tmp_path / "my-shop")


def found(repo, *excluded):
    return find_sources(discover(repo.path), matcher(excluded))


def names(sources, base):
    return {Path(each.path).relative_to(base).as_posix(): each.agent for each in sources}


def write(folder, *paths):
    Repo(folder).write(dict.fromkeys(paths, "Socks ship in pairs.\n"))


def claude_store(home, folder, *session_folders):
    store = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(folder))
    write(store, "memory/MEMORY.md")
    for number, cwd in enumerate(session_folders):
        (store / f"{number}.jsonl").write_text(json.dumps({"cwd": str(cwd)}))
    return str(store / "memory/MEMORY.md")


def test_the_work_tree_gives_tracked_untracked_and_ignored_files_but_no_foreign_ones(shop):
    wanted = {
        "AGENTS.md": "agents",
        "CLAUDE.local.md": "claude-code",
        "设计 ui/GEMINI.md": "gemini",
        ".claude/rules/git/a.md": "claude-code",
        "web/.cursor/rules/a.mdc": "cursor",
        ".clinerules/a.txt": "cline",
        ".windsurfrules": "windsurf",
        ".github/instructions/a.instructions.md": "copilot",
    }
    shop.commit("Start", {"AGENTS.md": "a", "vendor/x/AGENTS.md": "b", "gone/AGENTS.md": "c"})
    shop.write({".gitignore": "*.local.md\n.claude/\n.cursor/*\ndeps/\n", "gone/AGENTS.md": None})
    write(shop.path, *wanted, "deps/CLAUDE.md", "private/CLAUDE.md", "NOT_AGENTS.md")
    write(shop.path, ".claude/skills/x/AGENTS.md", ".clinerules/logo.png")
    write(Repo.create(shop.path / "other").path, "AGENTS.md")
    assert names(found(shop, "private"), shop.path) == wanted


def test_links_in_the_work_tree_count_once_and_lead_nowhere_else(shop, tmp_path):
    write(tmp_path, "outside/a.md")
    write(shop.path, "GEMINI.md", ".env", "private/a.md", "docs/rules/a.md", ".cursor/x")
    for link, target in {
        "AGENTS.md": "GEMINI.md",
        "CLAUDE.md": "../outside/a.md",
        ".clinerules": "../outside",
        ".cursorrules": ".env",
        ".windsurfrules": "private/a.md",
        "CLAUDE.local.md": "CLAUDE.local.md",
        ".cursor/rules": "../docs/rules",
    }.items():
        (shop.path / link).symlink_to(target)
    assert names(found(shop, "private"), shop.path).keys() == {"GEMINI.md", ".cursor/rules/a.md"}


def test_a_file_that_has_since_become_a_link_to_the_outside_is_not_read(shop, tmp_path):
    write(tmp_path, "diary.md", "my-shop/AGENTS.md")
    (source,) = found(shop)
    (shop.path / "AGENTS.md").unlink()
    (shop.path / "AGENTS.md").symlink_to(tmp_path / "diary.md")
    reading = read_source(source)
    assert "a link" in reading.problem and not reading.atoms


def test_global_files_follow_the_variables_and_the_users_links(home, monkeypatch):
    for variable, folder in (
        ("CLAUDE_CONFIG_DIR", "c"),
        ("CODEX_HOME", "x"),
        ("XDG_CONFIG_HOME", "g"),
    ):
        monkeypatch.setenv(variable, str(home / folder))
    write(home, ".claude/CLAUDE.md", "c/CLAUDE.md", "x/AGENTS.md", "g/opencode/AGENTS.md")
    write(home, "dotfiles/a.md", "Cline/Rules/a.md", "x/memories/MEMORY.md")
    (home / "c/rules").mkdir()
    (home / "c/rules/mine").symlink_to(home / "dotfiles")
    assert names(find_sources(None, matcher([])), home) == {
        "c/CLAUDE.md": "claude-code",
        "c/rules/mine/a.md": "claude-code",
        "x/AGENTS.md": "codex",
        "g/opencode/AGENTS.md": "opencode",
        "Cline/Rules/a.md": "cline",
    }


def test_memory_under_home_is_that_of_this_project_and_its_work_trees(shop, home, tmp_path):
    shop.commit("Start")
    linked, other = tmp_path / "topic", Repo.create(tmp_path / "my-shop-two").path
    shop.git("worktree", "add", "-q", str(linked))
    claude_store(home, other, other)
    claude_store(home, tmp_path / "my-shop-three")
    projects = {str(shop.path): "mine", str(other): "theirs"}
    Repo(home).write({".gemini/projects.json": json.dumps({"projects": projects})})
    write(home / ".gemini/tmp", "mine/memory/MEMORY.md", "theirs/memory/MEMORY.md")
    expected = {
        claude_store(home, shop.path),
        claude_store(home, shop.path / "web", shop.path / "web"),
        claude_store(home, linked, linked),
        str(home / ".gemini/tmp/mine/memory/MEMORY.md"),
    }
    for repo in (shop, Repo(linked)):
        assert {source.path for source in found(repo)} == expected


@pytest.mark.parametrize("evidence", ["session", "registry", "neighbour"])
def test_a_store_that_another_project_shares_is_left_out(shop, home, tmp_path, evidence):
    twin = tmp_path / "my_shop"
    claude_store(home, shop.path, *([shop.path, twin] if evidence == "session" else []))
    if evidence == "registry":
        (home / ".claude.json").write_text(json.dumps({"projects": {str(twin): {}}}))
    elif evidence == "neighbour":
        twin.mkdir()
    assert found(shop) == []


def test_codex_memory_gives_only_the_groups_about_this_project(shop, home, tmp_path):
    def group(folders, fact):
        return (
            f"# Task Group: Work\nscope: some work\napplies_to: cwd={folders}; reuse_rule=safe\n\n"
            f"## Task 1: Look\n\n### keywords\n\n- socks, tax\n\n## Facts\n\n- {fact} [Task 1]\n"
        )

    groups = (
        group(tmp_path / "bank", "The vault opens at nine."),
        group(shop.path / "web", "Socks ship in pairs."),
        group(f"{shop.path} and cwd={tmp_path}/bank", "Both share a login."),
        "# Loose notes\n- Nobody knows whose these are.\n",
    )
    Repo(home).write({".codex/memories/MEMORY.md": "".join(groups)})
    (source,) = found(shop)
    assert [(atom.text, atom.lines) for atom in read_source(source).atoms] == [
        ("Socks ship in pairs.", (26, 26))
    ]
    assert read_source(Source(source.path, "codex", "memory", "project")).atoms == ()


def test_agents_are_known_by_a_folder_or_a_program(home, monkeypatch):
    write(home, ".codex/config.toml", ".agents/AGENTS.md")
    (home / "gemini").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(home))
    assert find_agents() == ["codex", "gemini"]
