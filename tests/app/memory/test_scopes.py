"""Whose a memory is, and which project it belongs to."""

import os
import sys

import pytest

from devmem.triggers import warming
from tests.support.memory import TEAM, dated
from tests.support.repo import Repo

MINE = {"k": "Mine alone"}


@pytest.fixture
def project(devmem, bare_repo):
    """With an address, and one personal memory."""
    bare_repo.commit("Start")
    bare_repo.git("remote", "add", "origin", "git@example.com:Shop/socks.git")
    devmem.remember("k", MINE["k"], "--scope", "project")
    return bare_repo


def clone_of(repo, path, url):
    clone = repo.clone(path)
    clone.git("remote", "set-url", "origin", url)
    return clone


def test_project_wins_over_team_and_team_over_global(devmem):
    for scope in ("team", "project", "global"):
        devmem.remember("k", f"From {scope}", "--scope", scope)
    assert devmem.listed("--scope", "global") == {"k": "From global"}

    for scope in ("project", "team", "global"):
        assert devmem.listed() == {"k": f"From {scope}"}
        assert devmem("recall", "k").stdout == f"From {scope}\n"
        assert devmem.json("forget", "k", "--yes")["scope"] == scope


def test_an_expired_memory_does_not_hide_another_scopes(devmem, bare_repo):
    bare_repo.write({f"{TEAM}/k.md": dated("status", 100, "Long ago")})
    devmem.remember("k", "Still true", "--scope", "global")

    assert devmem.listed() == {"k": "Still true"}
    assert devmem("recall", "k").stdout == "Still true\n"


def test_outside_a_repository_there_is_only_global_memory(devmem, project, tmp_path):
    assert devmem.remember("g", "Everywhere", cwd=tmp_path)["scope"] == "global"
    assert devmem.listed(cwd=tmp_path) == {"g": "Everywhere"}
    assert devmem.listed() == {"g": "Everywhere"} | MINE
    refusal = devmem("remember", "Text", "--scope", "team", cwd=tmp_path, status=1)
    assert "needs a git repository" in refusal.stderr


def test_another_project_is_named_with_project_or_c(devmem, project, tmp_path):
    assert devmem.listed("--project", project.path, cwd=tmp_path) == MINE
    assert devmem.listed("-C", project.path, cwd=tmp_path) == MINE
    devmem("memories", "--project", tmp_path, status=1)


def test_a_personal_memory_leaves_the_work_tree_alone(project):
    assert project.git("status", "--porcelain", "--ignored") == ""


def test_nothing_crosses_between_two_projects_of_one_name(devmem, project, tmp_path):
    other = Repo.create(tmp_path / "elsewhere/project")
    other.commit("Another start")
    devmem.remember("k", "Theirs alone", "--scope", "project", cwd=other.path)
    devmem.remember("t", "Their team alone", cwd=other.path)

    assert devmem.listed() == MINE and devmem.found("alone") == ["k"]
    assert "Mine" not in devmem("prime", cwd=other.path).stdout


def test_a_clone_by_another_protocol_is_the_same_project_and_a_fork_is_not(
    devmem, project, tmp_path, home
):
    again = clone_of(project, tmp_path / "again", "https://me:pw@example.com/shop/socks/")
    fork = clone_of(project, tmp_path / "fork", "https://example.com/other/socks")

    assert devmem.listed(cwd=again.path) == MINE
    assert devmem.listed(cwd=fork.path) == {}
    assert "me:pw" not in (home / ".devmemory/projects.json").read_text()


def test_memories_follow_a_new_address_and_the_old_one_still_works(devmem, project, tmp_path):
    project.git("remote", "set-url", "origin", "https://example.org/new")
    assert devmem.listed() == MINE

    for name, url in (("new", "https://example.org/new"), ("old", "example.com:shop/socks")):
        assert devmem.listed(cwd=clone_of(project, tmp_path / name, url).path) == MINE


def test_a_project_with_no_address_is_known_when_moved_or_cloned(devmem, bare_repo, tmp_path):
    first = Repo.create(tmp_path / "first")
    devmem.remember("k", MINE["k"], "--scope", "project", cwd=first.path)
    first.commit("Start")
    moved = Repo(first.path.rename(tmp_path / "moved"))

    assert devmem.listed(cwd=moved.path) == MINE
    assert devmem.listed(cwd=moved.clone(tmp_path / "clone").path) == MINE
    assert devmem.listed(cwd=bare_repo.path) == {}


def test_work_trees_share_personal_memory_and_have_their_own_team_files(devmem, project, tmp_path):
    project.git("worktree", "add", "-q", str(tmp_path / "linked"))
    devmem.remember("t", "On the branch", cwd=tmp_path / "linked")

    assert devmem.listed(cwd=tmp_path / "linked") == MINE | {"t": "On the branch"}
    assert devmem.listed() == MINE


def test_a_damaged_list_of_projects_loses_no_memory(devmem, project, home, tmp_path):
    projects = home / ".devmemory/projects.json"
    projects.write_text("{")
    assert devmem.listed() == MINE

    projects.unlink()
    again = clone_of(project, tmp_path / "again", "https://example.com/shop/socks")
    assert devmem.listed(cwd=again.path) == MINE


@pytest.mark.skipif(sys.platform == "win32", reason="needs file modes")
def test_no_index_is_open_to_other_users_whichever_was_made_first(devmem, bare_repo, home):
    bare_repo.write({".devmemory/memory/euros.md": "Prices are whole euros\n"})
    warming.main(str(bare_repo.path))

    devmem("remember", "I like small commits", cwd=home)

    folders = [home / ".devmemory/index", *home.glob(".devmemory/index/*")]
    assert [folder.stat().st_mode & 0o077 for folder in folders] == [0, 0, 0]


def test_the_index_of_a_work_tree_that_is_long_unused_goes(devmem, home):
    marks = [home / f".devmemory/index/{name}/used" for name in ("old", "recent")]
    for mark in marks:
        mark.parent.mkdir(parents=True)
        mark.touch()
    os.utime(marks[0], (0, 0))

    devmem("remember", "Totals are in cents")

    assert [mark.parent.exists() for mark in marks] == [False, True]
