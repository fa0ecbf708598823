"""Anchored memories, wherever they are shown."""

import pytest

from tests.support.memory import AUTH, TEAM

CHANGED = AUTH.replace("24", "12")


def is_stale(devmem, key="expiry", **options):
    return devmem.json("recall", key, **options)["stale"]


def test_a_stale_memory_is_never_shown_without_its_commit(devmem, anchored):
    commit = anchored.commit("Shorten", {"auth.py": CHANGED})
    flag = f"stale: auth.py::issue changed in {commit[:7]}"

    for command in (
        "recall expiry",
        "memories",
        "memories --json",
        "prime",
        "search tokens",
        "why auth.py:5",
        "brief HEAD~1..HEAD",
        "check",
        "forget expiry --dry-run",
        "remember Tokens expire after a day",
        *(f"memory {each}" for each in ("query tokens", "show expiry", "list --stale", "recap")),
        *(f"memory {each}" for each in ("orphans", "audit")),
    ):
        assert flag in "".join(devmem(*command.split())), command
    (result,) = devmem.results("tokens")
    assert (result["stale"], result["stale_commit"]) == (True, commit)
    assert anchored.git("status", "--porcelain") == ""


def test_only_a_change_to_the_code_itself_counts_and_a_revert_undoes_it(devmem, anchored):
    anchored.commit("Move", {"auth.py": None, "tokens.py": f"# Tokens\n\n{AUTH}"})
    assert devmem.json("recall", "expiry")["anchors"][0]["at"] == "tokens.py::issue"
    assert not is_stale(devmem)

    anchored.write({"tokens.py": CHANGED})
    assert is_stale(devmem)
    anchored.commit("Shorten")
    anchored.git("revert", "--no-edit", "HEAD")
    assert not is_stale(devmem)


def test_confirming_anchors_to_the_code_as_it_is_now(devmem, anchored):
    anchored.commit("Shorten", {"auth.py": CHANGED})
    assert devmem.json("check", "--strict", status=1)["stale"][0]["id"] == "expiry"

    devmem("memory", "confirm", "expiry")
    devmem("check", "--strict")

    anchored.write({"auth.py": AUTH})
    assert is_stale(devmem)


def test_deleted_code_cannot_be_confirmed_without_a_new_anchor(devmem, anchored):
    commit = anchored.commit("Drop", {"auth.py": None, "notes.txt": "A day\n"})

    assert f" in {commit[:7]}" in devmem("prime").stdout
    assert devmem.json("recall", "expiry")["anchors"][0]["change"] == "removed"
    assert "--anchor" in devmem("memory", "confirm", "expiry", status=1).stderr
    devmem("memory", "confirm", "expiry", "--anchor", "notes.txt:1")
    assert not is_stale(devmem)


def test_an_anchor_written_by_hand_means_the_code_when_it_was_committed(devmem, bare_repo):
    memory = "---\nanchor: auth.py::issue\n---\nA day"
    bare_repo.commit("Start", {"auth.py": AUTH, f"{TEAM}/expiry.md": memory})
    commit = bare_repo.commit("Shorten", {"auth.py": CHANGED})
    assert devmem.json("recall", "expiry")["stale_commit"] == commit


def test_a_clone_with_autocrlf_has_nothing_stale_or_changed(devmem, anchored, tmp_path):
    devmem.remember("file", "About the file", "--anchor", "auth.py", "--anchor", "auth.py:4-5")
    anchored.commit("Note")
    clone = anchored.clone(tmp_path / "with space", "-c", "core.autocrlf=true")
    assert b"\r\n" in (clone.path / TEAM / "expiry.md").read_bytes()

    assert len(devmem.json("check", "--strict", cwd=clone.path)["files"]) == 2
    assert clone.git("status", "--porcelain") == ""


@pytest.mark.parametrize("name", ["docs/设计 草案.md", "café.py", "-n.txt"])
def test_an_anchor_to_an_odd_name_follows_a_rename(devmem, bare_repo, name):
    bare_repo.commit("Start", {name: AUTH})
    devmem.remember("k", "Odd", f"--anchor={name}")
    renamed = name.replace(".", " 2.")
    bare_repo.commit("Rename", {name: None, renamed: AUTH})

    assert devmem.json("recall", "k")["anchors"] == [
        {"at": renamed, "change": None, "commit": None}
    ]


def test_an_anchor_is_read_from_the_current_folder(devmem, bare_repo):
    bare_repo.commit("Start", {"auth.py": AUTH, "src/auth.py": AUTH})
    devmem.remember("k", "Inner", "--anchor", "auth.py::issue", cwd=bare_repo.path / "src")
    assert devmem.json("recall", "k")["anchors"][0]["at"] == "src/auth.py::issue"


def test_why_shows_only_the_memories_about_that_code(devmem, anchored):
    devmem.remember("mine", "Revoking is a stub", "--scope=project", "--anchor=auth.py::revoke")

    issue, revoke = (devmem("why", f"auth.py:{line}").stdout for line in (5, 9))

    assert "expire after a day" in issue and "a stub" not in issue
    assert "a stub" in revoke and "expire after a day" not in revoke


def test_builds_and_briefs_name_team_memories_and_nothing_personal(devmem, anchored):
    for key in ("private", "expiry"):
        devmem.remember(key, f"Zanzibar {key}", "--scope=project", "--anchor=auth.py::issue")
    commit = anchored.commit("Shorten", {"auth.py": CHANGED})

    for published in (devmem.json("show", commit)["markdown"], devmem("brief", "HEAD~1..").stdout):
        assert "`expiry`" in published
        assert not any(word in published for word in ("Zanzibar", "private", "shadowed"))
    later = anchored.commit("Shorten more", {"auth.py": AUTH.replace("24", "6")})
    assert "`expiry`" not in devmem.json("show", later)["markdown"]
