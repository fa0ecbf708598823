"""`devmem install` beside the real hook managers."""

import shutil
from pathlib import Path

import pytest

from devmem.integrations.wiring.lines import shell_line
from tests.support import hook_managers as managers
from tests.support.hook_managers import MARKED, await_published, letters_of, markers, paste
from tests.support.repo import Repo


def everything_wired(repo):
    folders = [repo.path / name for name in (".git/hooks", ".husky", ".githooks")]
    files = [file for folder in (*folders, Path.home() / "hooks") for file in folder.rglob("*")]
    files += [repo.path / ".git/config", Path.home() / ".gitconfig"]
    return {file: (file.stat().st_mode, file.read_bytes()) for file in files if file.is_file()}


def assert_both_work(repo):
    markers(repo)
    commit = repo.commit("Add b", {"b.txt": repo.head()})
    repo.await_note(commit)
    repo.git("push", "-q", "origin", "main")
    await_published(repo, commit)
    assert markers(repo) == list(MARKED)


@pytest.mark.parametrize("manager", ["pre-commit", "prek", "husky", "lefthook"])
def test_devmem_joins_a_manager_and_leaves_without_a_trace(pushable, manager):
    managers.configure(pushable, manager)
    managers.install(pushable, manager)
    before = everything_wired(pushable)

    pushable.devmem("install")

    assert pushable.git("status", "--porcelain") == ""
    assert pushable.json("status")["hooks"] is True
    assert_both_work(pushable)
    pushable.devmem("uninstall")
    assert everything_wired(pushable) == before


@pytest.mark.parametrize("manager", ["pre-commit", "prek", "husky", "lefthook"])
def test_a_manager_that_comes_later_is_survived_or_reported_and_repaired(pushable, manager):
    managers.configure(pushable, manager)
    pushable.devmem("install")
    managers.install(pushable, manager)

    commits = {pushable.commit(f"Add {name}", {name: "x\n"}) for name in "cd"}

    if manager in ("pre-commit", "prek") or managers.has_config_hooks(pushable):
        for commit in commits:
            pushable.await_note(commit)
    else:
        assert pushable.json("status")["hooks"] is False
        report = pushable.devmem("doctor", status=1).stdout
        assert "Capture is off" in report
        assert "doctor --fix" in report
    pushable.devmem("doctor", "--fix")
    assert pushable.noted() == commits
    assert_both_work(pushable)
    managers.install(pushable, manager)  # lefthook fails if it finds its way blocked twice
    pushable.devmem("uninstall")
    assert not [file for file, (_, text) in everything_wired(pushable).items() if b"devmem" in text]


@pytest.mark.parametrize("manager", ["pre-commit", "prek"])
def test_a_forced_install_that_deletes_our_hooks_is_reported_and_repaired(pushable, manager):
    managers.configure(pushable, manager)
    pushable.devmem("install")
    pushable.run(manager, "install", "-f", *(f"--hook-type={name}" for name in MARKED))
    missed = pushable.commit("Add c", {"c.txt": "c\n"})

    # With git 2.54 prek goes into the configuration, and may leave our files alone.
    is_attached = pushable.json("status")["hooks"]
    pushable.devmem("doctor", status=int(not is_attached))
    if not is_attached:
        pushable.devmem("doctor", "--fix")

    pushable.await_note(missed)
    assert_both_work(pushable)


def test_a_hooks_path_that_is_set_later_is_reported_with_a_remedy_that_works(pushable):
    pushable.devmem("install")
    managers.configure(pushable, "tracked")
    managers.install(pushable, "tracked")
    missed = pushable.commit("Add c", {"c.txt": "c\n"})

    assert pushable.json("status")["hooks"] is False
    report = pushable.devmem("doctor", status=1).stdout
    assert "Capture is off" in report
    if managers.has_config_hooks(pushable):
        pushable.devmem("doctor", "--fix")
    else:
        paste(pushable, report)

    assert_both_work(pushable)
    assert missed in pushable.noted()


@pytest.mark.parametrize("manager", ["husky", "lefthook", "tracked", "global"])
def test_the_printed_lines_outlast_the_manager_and_pass_on_what_the_hook_knows(pushable, manager):
    if managers.has_config_hooks(pushable):
        pytest.skip("this git needs no lines")
    managers.configure(pushable, manager)
    managers.install(pushable, manager)
    before = everything_wired(pushable)
    said = pushable.devmem("install").stdout
    if manager in ("tracked", "global"):
        assert everything_wired(pushable) == before
        assert pushable.devmem("doctor", status=1).stdout.count("/devmem/wake") == 4

    paste(pushable, said)
    if manager != "global":
        managers.install(pushable, manager)

    assert_both_work(pushable)
    old = pushable.head()
    letters = letters_of(pushable, "rebase", "-q", "--force-rebase", "--signoff", "HEAD~")
    assert f"\n{old} {pushable.head()}\n" in letters
    pushable.git("push", "-qfu", "origin", "main")
    assert "\npush origin\n" in letters_of(pushable, "push", "-q", "origin", "main:other")
    pushable.devmem("doctor")


@pytest.mark.parametrize("manager", ["tracked", "global"])
def test_a_new_git_needs_no_line_and_its_config_comes_back_exactly(pushable, manager, tmp_path):
    if not managers.has_config_hooks(pushable):
        pytest.skip("needs git 2.54")
    pushable.git("config", "include.path", "mine.config")
    managers.configure(pushable, manager)
    managers.install(pushable, manager)
    before = everything_wired(pushable)
    for _ in range(2):
        assert "/devmem/wake" not in pushable.devmem("install").stdout

    assert_both_work(pushable)
    old = pushable.head()
    letters = letters_of(pushable, "commit", "-q", "--amend", "-m", "Add the letter b")
    assert letters.count(f"\n{old} {pushable.head()}\n") == 1
    linked = Repo(tmp_path / "linked")
    pushable.git("worktree", "add", "-q", str(linked.path))
    linked.await_note(linked.commit("Add c", {"c.txt": "c\n"}))
    pushable.git("config", "hook.devmem-post-commit.enabled", "false")
    assert pushable.json("status")["hooks"] is False
    pushable.git("config", "--unset", "hook.devmem-post-commit.enabled")

    pushable.devmem("uninstall")
    assert everything_wired(pushable) == before


@pytest.mark.parametrize("has_devmem", [True, False])
def test_the_line_keeps_a_hooks_input_and_status_and_is_silent_without_devmem(pushable, has_devmem):
    line = shell_line("pre-push")
    body = f"#!/bin/sh\n{line}\ncat > .git/input\ntest -e allowed\n{line}\n"
    pushable.script(".githooks/pre-push", body)
    pushable.git("config", "core.hooksPath", ".githooks")
    if has_devmem:
        pushable.devmem("install")

    pushable.run("git", "push", "-q", "origin", "main", status=1)
    pushable.write({"allowed": ""})
    assert pushable.run("git", "push", "-q", "origin", "main").stderr == ""

    assert (pushable.path / ".git/input").read_text().startswith("refs/heads/main ")


def test_the_line_that_names_no_hook_still_records(pushable):
    line = 'sh "$(git rev-parse --git-common-dir)/devmem/wake" 2>/dev/null || true'
    pushable.git("config", "core.hooksPath", ".githooks")
    for name in MARKED:
        pushable.script(f".githooks/{name}", f"#!/bin/sh\n{line}\n")
    pushable.devmem("install")
    pushable.run("git", "config", "--unset", "include.path", status=None)

    pushable.await_note(pushable.commit("Call devmem"))

    states = {each["name"]: each["state"] for each in pushable.json("status")["hook_states"]}
    assert (states["post-commit"], states["pre-push"]) == ("attached", "missing")


def test_a_repair_makes_no_loop_with_a_tool_that_renames_and_calls_our_hook(pushable):
    hooks = pushable.path / ".git/hooks"
    pushable.script(hooks / "post-commit", f"#!/bin/sh\n{managers.mark('mine')}\n")
    pushable.devmem("install")
    for name in MARKED:
        (hooks / name).rename(hooks / f"{name}.orig")
        calls_ours = f'[ -z "$INSIDE" ] || exit 1\nINSIDE=1 .git/hooks/{name}.orig "$@"'
        pushable.script(hooks / name, f"#!/bin/sh\n{managers.mark(name)}\n{calls_ours}\n")

    pushable.devmem("doctor", "--fix")

    pushable.await_note(pushable.commit("Add b", {"b.txt": "b\n"}))
    pushable.git("push", "-q", "origin", "main")
    assert markers(pushable) == ["post-commit", "mine", "pre-push"]


@pytest.mark.parametrize(
    ("order", "storage"),
    [(("lfs", "devmem"), "lfs"), (("devmem", "lfs"), "lfs"), (("devmem", "lfs"), "elsewhere")],
)
def test_git_lfs_pushes_its_files_in_either_order(pushable, tmp_path, order, storage):
    if not shutil.which("git-lfs"):
        pytest.skip("needs git-lfs")
    pushable.git("config", "--global", "lfs.storage", storage)
    for program in order:
        # LFS sets up its filters, and then complains if a hook is not its own.
        pushable.run("git", program, "install", status=None)
    pushable.git("lfs", "track", "*.bin")
    commit = pushable.commit("Add a model", {"model.bin": "weights\n"})

    pushable.git("push", "-q", "origin", "main")

    stored = (tmp_path / "remote.git" / storage / "objects").rglob("*")
    assert [file.read_text() for file in stored if file.is_file()] == ["weights\n"]
    await_published(pushable, commit)
