import os
import shutil
import subprocess
import sys

import pytest

from tests.support.repo import Repo, eventually, section, wait_for_workers

ONE, TWO = "def one():\n    return 1\n", "def one():\n    return 1\n\n\ndef two():\n    return 2\n"
TWO_ADDED = [{"name": "two", "path": "lib/n.py", "change": "added"}]


@pytest.fixture
def origin(bare_repo):
    bare_repo.commit("Add one", {"lib/n.py": "def one():\n    return 0\n", "far/x.py": "x = 0\n"})
    bare_repo.commit("Fix one", {"lib/n.py": ONE, "far/x.py": "x = 1\n"})
    bare_repo.commit("Add notes", {"notes.txt": "n\n"})
    bare_repo.git("config", "uploadpack.allowFilter", "true")
    return bare_repo


def records_two(repo):
    repo.devmem("install")
    repo.await_note(repo.commit("Add two", {"lib/n.py": TWO}))
    assert repo.json("show", "1")["symbols"] == TWO_ADDED
    assert repo.git("status", "--porcelain") == ""
    repo.devmem("doctor")


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_other_storage_formats(tmp_path, option):
    repo = Repo(tmp_path)
    if repo.run("git", "init", "-q", option, status=None).returncode:
        pytest.skip(f"this git has no {option}")
    repo.commit("Add one", {"lib/n.py": ONE})
    records_two(repo)
    missed = repo.commit("Made with hooks off", hooks=False)
    assert repo.json("show", "2")["commit"] == missed
    wait_for_workers(tmp_path)


def test_a_shallow_clone_does_not_blame_its_boundary_for_every_file(origin, tmp_path):
    clone = origin.clone(tmp_path / "clone", "--depth=1")
    records_two(clone)
    boundary = clone.json("show", "HEAD~")
    assert boundary["files"] == []
    assert "shallow" in section(boundary["markdown"], "Summary")


def test_a_blobless_clone_downloads_nothing(origin, tmp_path):
    clone = origin.clone(tmp_path / "clone", "--filter=blob:none")
    missing = ("rev-list", "--objects", "--missing=print", "--quiet", "HEAD")
    before = sorted(clone.git(*missing).split())

    records_two(clone)
    clone.devmem("record", "HEAD~3..")

    assert before
    assert sorted(clone.git(*missing).split()) == before
    assert "`lib/n.py`: modified, not downloaded in this clone" in clone.note("HEAD~2")


@pytest.mark.parametrize("options", [(), ("--filter=blob:none",)])
def test_a_sparse_checkout(origin, tmp_path, options):
    clone = origin.clone(tmp_path / "clone", "--sparse", *options)
    clone.git("sparse-checkout", "set", "--sparse-index", "lib")
    records_two(clone)
    assert "`far/`" in clone.view("project-brain.md")


def test_linked_work_trees_share_builds_and_have_their_own_views(origin, tmp_path):
    origin.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    side = Repo(tmp_path / "side")
    side.devmem("install")
    origin.write({"here.py": ONE})
    side.write({"there.py": TWO})
    commands = [
        subprocess.Popen("git add -A && git commit -qm Add", shell=True, cwd=each.path)
        for each in (origin, side)
    ]
    assert [command.wait() for command in commands] == [0, 0]
    there = side.head()
    eventually(lambda: origin.noted() == {origin.head(), there})

    for each, path in ((origin, "here.py"), (side, "there.py")):
        assert [build["files"] for build in each.json("log")["builds"]] == [[path]]
        assert len(list(each.path.glob(".devmemory/build-*"))) == 1
        each.devmem("doctor")
    origin.git("worktree", "remove", str(side.path))
    assert origin.json("show", there)["number"] in (1, 2)
    origin.devmem("doctor")


def test_a_submodule_and_its_parent_each_keep_their_own_builds(origin, tmp_path):
    parent = Repo.create(tmp_path / "parent")
    parent.git("submodule", "add", "-q", str(origin.path), "child")
    parent.commit("Add the child")
    parent.devmem("install")
    child = Repo(parent.path / "child")
    old = child.head()

    records_two(child)
    note = parent.await_note(parent.commit("Update the child"))

    assert (child.noted(), parent.noted()) == ({child.head()}, {parent.head()})
    assert f"`child`: modified, submodule update {old[:7]} → {child.head()[:7]}" in note


def test_odd_names_appear_as_they_are(tmp_path):
    repo = Repo.create(tmp_path / "my project")
    repo.devmem("install")
    names = ["-n.txt", "café.py", "docs/设计 草案.md"]

    added = repo.build("Add files", {name: f"x = {name!r}\n" for name in names})
    repo.git("mv", "docs/设计 草案.md", "docs/设计 定稿.md")
    renamed = repo.build("Rename the draft")

    assert [file["path"] for file in added["files"]] == names
    assert all(f"`{name}`" in repo.note("HEAD~") for name in names)
    assert renamed["files"] == [
        {"path": "docs/设计 定稿.md", "status": "renamed", "old_path": "docs/设计 草案.md"}
    ]
    assert len(repo.json("log", "设计 定稿.md", cwd=repo.path / "docs")["builds"]) == 2
    wait_for_workers(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_and_text_that_are_not_utf8_still_give_a_build(repo):
    latin = "# caf\xe9\ndef men\xfc_item():\n    pass\n\ndef price():\n    pass\n".encode("latin-1")
    build = repo.build("Add", {os.fsdecode(b"caf\xe9.py"): latin, "wide.txt": "x".encode("utf-16")})
    assert [file["path"] for file in build["files"]] == ["caf\\xe9.py", "wide.txt"]
    assert "price" in [symbol["name"] for symbol in build["symbols"]]


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen to sign")
def test_the_users_git_settings_change_no_build(origin, tmp_path):
    origin.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key")
    origin.script("../spy", f"#!/bin/sh\ntouch '{tmp_path}/was-run'\n")
    origin.write({".git/info/attributes": "*.py diff=spy\n", ".git/order": "moved.txt\n"})
    origin.devmem("install")
    settings = {
        "diff.external": tmp_path / "spy",
        "diff.spy.textconv": tmp_path / "spy",
        "diff.noprefix": "true",
        "diff.renames": "false",
        "diff.context": "9",
        "diff.algorithm": "patience",
        "diff.orderFile": ".git/order",
        "color.ui": "always",
        "log.showSignature": "true",
        "format.pretty": "oneline",
        "i18n.logOutputEncoding": "UTF-16",
        "commit.gpgSign": "true",
        "gpg.format": "ssh",
        "user.signingKey": tmp_path / "key",
    }
    for name, value in settings.items():
        origin.git("config", name, str(value))
    commit = origin.commit("Add two", {"lib/n.py": TWO, "notes.txt": None, "moved.txt": "n\n"})
    origin.devmem("wait")
    for name in settings:
        origin.git("config", "--unset", name)
    with_settings = origin.note(commit)

    origin.devmem("record", "--force", commit)

    assert origin.note(commit).replace('"revision":2', '"revision":1') == with_settings
    assert "gpgsig" in origin.git("cat-file", "commit", commit)
    assert not (tmp_path / "was-run").exists()


def test_a_clone_with_autocrlf_stays_clean_and_builds_alike(origin, tmp_path):
    clone = origin.clone(tmp_path / "clone", "--config=core.autocrlf=true")
    clone.devmem("install")
    build = clone.build("Add two", {"lib/n.py": TWO.replace("\n", "\r\n")})
    assert build["symbols"] == TWO_ADDED
    assert clone.git("status", "--porcelain") == ""


PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="ru_maxrss has other units elsewhere")
@pytest.mark.slow
def test_huge_commits_get_a_build_in_bounded_memory(repo):
    line = b"0123456789 abcdefghij 0123456789 abcdefghij 01234\n"
    repo.commit("Add data", {"data.csv": line * 2_000_000, "logo.png": b"\x89PNG\0"}, hooks=False)
    repo.commit("Move it", {"data.csv": None, "all.csv": line * 2_000_001}, hooks=False)
    many = {f"pkg/m{n}.py": f"def f{n}():\n    return {n}\n" for n in range(10_000)}
    repo.commit("Add many", many, hooks=False)

    peak = repo.run(sys.executable, "-c", PEAK, sys.executable, "-m", "devmem", "wait").stdout

    assert int(peak) < 300_000
    assert "`data.csv`: added, too big to read (100.0 MB)" in repo.note("HEAD~2")
    assert "`logo.png`: added, binary" in repo.note("HEAD~2")
    assert "9,000 files left out" in repo.note()
    assert len(repo.note()) < 200_000
    assert len(repo.json("show", "3")["files"]) == 10_000
