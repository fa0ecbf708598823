"""Forgetting, promoting, importing and exporting."""

import json

import pytest

from tests.support.memory import TEAM, TOKEN, dated, holders
from tests.support.repo import Repo


def test_with_no_terminal_forget_needs_yes(devmem):
    devmem.remember("k", "Socks are odd")

    assert "--yes" in devmem("forget", "k", status=2).stderr
    assert "Socks are odd" in devmem("forget", "k", "--dry-run").stdout
    devmem("forget", "other\udcff", "--yes", status=1)
    assert list(devmem.listed()) == ["k"]


def test_a_forgotten_memory_gives_way_here_and_for_a_teammate(devmem, bare_repo, tmp_path):
    devmem.remember("best", "Cache eviction is nightly")
    devmem.remember("next", "The cache is small")
    bare_repo.commit("Note")
    mate = bare_repo.clone(tmp_path / "mate")
    query = ("cache eviction", "--limit", "1")
    assert devmem.found(*query, cwd=mate.path) == ["best"]

    devmem("forget", "best", "--yes")
    bare_repo.commit("Forget")
    mate.git("pull", "-q")

    assert devmem.found(*query) == devmem.found(*query, cwd=mate.path) == ["next"]


@pytest.mark.parametrize("scope", ["team", "project", "global"])
def test_no_file_keeps_a_forgotten_text_or_its_revisions(devmem, bare_repo, home, tmp_path, scope):
    old = Repo.create(tmp_path / "old")
    for word in ("zanzibar", "quokka"):
        devmem.remember("k", f"Ask {word} first", "--scope", scope, cwd=old.path)
    moved = old.path.rename(tmp_path / "moved")  # its old index is never opened again
    assert holders("zanzibar", home)

    devmem("forget", "k", "--yes", cwd=moved)

    assert holders("zanzibar", home, moved) == holders("quokka", home, moved) == []
    assert len(list(home.rglob("forgotten/*"))) == 2


def test_forgetting_leaves_other_projects_indexes(devmem, home, tmp_path):
    devmem("memories", cwd=tmp_path)
    devmem.remember("k", "Socks are odd", "--scope", "project")
    devmem("forget", "k", "--yes")
    assert len(list(home.rglob("memory.db"))) == 2


def test_promoting_moves_a_project_memory_and_stages_nothing(devmem, bare_repo):
    devmem.remember("k", "Socks are odd", "--scope", "project", "--type", "decision", "--tag", "a")
    devmem("memory", "promote", "k", "--dry-run")
    assert devmem.listed("--scope", "team") == {}

    devmem("memory", "promote", "k", "--team", "--project", bare_repo.path)

    assert bare_repo.view("memory/k.md") == "---\ntype: decision\ntags: [a]\n---\nSocks are odd\n"
    assert bare_repo.git("status", "--porcelain", "-uall") == f"?? {TEAM}/k.md"
    assert devmem.listed("--scope", "project") == {}


def test_promoting_keeps_unknown_front_matter_and_earlier_texts(devmem, bare_repo, home):
    devmem.remember("k", "Socks are even", "--scope", "project")
    devmem.remember("k", "Socks are odd", "--scope", "project")
    (file,) = home.glob(".devmemory/projects/*/memory/k.md")
    file.write_text(file.read_text().replace("---\n", "---\nticket: SHOP-12\n", 1))

    devmem("memory", "promote", "k")

    assert bare_repo.view("memory/k.md") == "---\nticket: SHOP-12\n---\nSocks are odd\n"
    assert "Socks are even" in devmem("memory", "relations").stdout


def test_promoting_copies_a_global_memory_and_never_over_the_teams(devmem):
    devmem.remember("k", "Mine", "--scope", "global")
    devmem.remember("k", "Ours")

    assert "--key" in devmem("memory", "promote", "global/k", status=1).stderr
    devmem("memory", "promote", "global/k", "--key", "other")

    assert devmem.listed("--scope", "team") == {"k": "Ours", "other": "Mine"}
    assert devmem.listed("--scope", "global") == {"k": "Mine"}


def test_an_edit_may_not_make_a_duplicate_or_add_a_secret(devmem):
    devmem.remember("a", "One")
    devmem.remember("b", "Two")

    assert "as a" in devmem("memory", "edit", "b", "One", status=1).stderr
    assert "as a" in devmem("remember", "One", "--key", "b", status=1).stderr
    assert "secret" in devmem("memory", "edit", "b", TOKEN, status=1).stderr
    assert devmem.listed() == {"a": "One", "b": "Two"}


def test_beads_memories_come_in_once_and_replace_nothing(devmem):
    devmem.remember("taken", "Ours")
    beads = {"a/b": "Slashed", "taken": "Theirs", "readme": "Reserved", "leak": f"Use {TOKEN}"}

    first = devmem("memory", "import", "-", stdin=json.dumps(beads))
    again = devmem.json("memory", "import", "-", stdin=json.dumps(beads))

    listed = devmem.listed()
    assert sorted(listed.values()) == ["Ours", "Reserved", "Slashed", "Theirs"]
    assert (listed["taken"], listed["a-b"]) == ("Ours", "Slashed")
    assert "leak: " in first.stderr and TOKEN not in first.stderr
    assert (again["added"], again["unchanged"]) == ({}, 3)


def test_a_forgotten_text_is_not_imported_again_and_can_be_remembered(devmem):
    beads = json.dumps({"k": "Socks are odd"})
    devmem("memory", "import", "-", stdin=beads)
    devmem("forget", "k", "--yes")

    assert "forgotten" in devmem("memory", "import", "-", stdin=beads, status=1).stderr
    assert devmem.remember("k", "Socks are odd")["action"] == "remembered"


def test_docmancer_records_keep_their_scope_and_their_project(devmem, bare_repo, tmp_path):
    (folder := tmp_path / "memories").mkdir()
    for name, scope, project in [
        ("Global", "global", "null"),
        ("Here", "project", bare_repo.path),
        ("Elsewhere", "project", tmp_path / "other"),
    ]:
        front = f"record_id: {name}\nscope_kind: {scope}\nproject_path: {project}\n"
        front += "created_at: '2026-12-01T10:00:00+00:00'\n"
        (folder / f"{name}.md").write_text(f"---\n{front}---\n{name}\n")

    assert "1 belong to" in devmem("memory", "import", folder).stderr

    listed = devmem.json("memory", "list")["memories"]
    assert {each["value"]: each["scope"] for each in listed} == {
        "Global": "global",
        "Here": "project",
    }


def test_only_team_memories_move_between_repositories(devmem, bare_repo, tmp_path):
    other = Repo.create(tmp_path / "other")
    devmem.remember("ours", "Ours")
    devmem.remember("mine", "Mine", "--scope", "project")
    devmem.remember("theirs", "Theirs", cwd=other.path)

    devmem("memory", "team", "export", "--to-git", other.path, "--dry-run")
    assert list(devmem.listed(cwd=other.path)) == ["theirs"]
    devmem("memory", "team", "export", "--to-git", other.path)
    devmem("memory", "team", "import", "--from-git", other.path)

    both = {"ours": "Ours", "theirs": "Theirs"}
    assert devmem.listed(cwd=other.path) == devmem.listed("--scope", "team") == both
    assert other.git("ls-files") == ""
    assert devmem.json("memory", "team", "import", "--from-git", bare_repo.path)["added"] == {}


def test_a_new_label_does_not_overwrite_a_text_with_its_masked_form(devmem, bare_repo):
    text = f"The sample token is {TOKEN}\n"
    bare_repo.write({f"{TEAM}/k.md": text, "app.py": "pass\n"})

    assert "secret" in devmem("memory", "edit", "k", "--tag", "auth", status=1).stderr
    assert "secret" in devmem("memory", "confirm", "k", "--anchor", "app.py", status=1).stderr
    assert (bare_repo.path / TEAM / "k.md").read_text() == text

    devmem("memory", "edit", "k", "The sample token is in the vault")
    assert devmem.listed() == {"k": "The sample token is in the vault"}


def test_a_dry_run_refuses_what_promoting_would(devmem, bare_repo):
    devmem.remember("k", "Mine", "--scope", "project")
    assert "Would promote" in devmem("memory", "promote", "k", "--dry-run").stdout
    assert not (bare_repo.path / ".devmemory").exists()

    devmem.remember("k", "Ours")
    assert "another text" in devmem("memory", "promote", "k", "--dry-run", status=1).stderr


def test_another_tools_times_neither_spoil_a_file_nor_reach_the_team(devmem, bare_repo, tmp_path):
    front = "record_id: a\ncreated_at: null\nupdated_at: '2026-12-01T10:00:00+00:00'\n"
    (file := tmp_path / "a.md").write_text(f"---\n{front}---\nSocks are odd\n")

    devmem("memory", "import", file)
    devmem("memory", "team", "import", file, "--from-git", ".", status=2)
    devmem("memory", "team", "import", file)

    assert devmem.json("memory", "audit")["malformed"] == []
    assert [each.read_text() for each in (bare_repo.path / TEAM).iterdir()] == ["Socks are odd\n"]


def test_an_expired_status_is_not_revived_in_another_repository(devmem, bare_repo, tmp_path):
    other = Repo.create(tmp_path / "other")
    bare_repo.write({f"{TEAM}/old.md": dated("status", 200, "CI is red"), f"{TEAM}/k.md": "Ours"})

    devmem("memory", "team", "export", "--to-git", other.path)

    assert devmem.listed(cwd=other.path) == {"k": "Ours"}
