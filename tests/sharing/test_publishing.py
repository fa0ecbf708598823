"""Builds follow a plain push. Most tests run no command after it, so the hook must do the work."""

import os
import shutil
import sys
import sysconfig
import threading
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import devmem
from tests.sharing.team import Clone, note_blobs, over_both, over_http
from tests.support.model_server import answer_with_example
from tests.support.repo import NOTES, eventually, wait_for_workers


@over_both
@pytest.mark.every_git
def test_two_branches_in_one_push_are_shared_and_an_earlier_hook_sees_only_that_push(team):
    first = team.clone("first", install=None)
    first.script(".git/hooks/pre-push", '#!/bin/sh\n{ echo "$@"; cat; } >>../seen\n')
    first.devmem("install")
    tips = {}
    for branch in ("carts", "socks"):
        first.git("checkout", "-qb", branch, "main")
        tips[branch] = first.work(branch)

    first.push("origin", "carts", "socks")
    first.settle()

    assert (team.folder / "seen").read_text().splitlines() == [
        f"origin {team.url()}",
        *(f"refs/heads/{name} {tip} refs/heads/{name} {'0' * 40}" for name, tip in tips.items()),
    ]
    assert team.remote.noted() == set(tips.values())
    assert note_blobs(team.remote) == note_blobs(first)
    status = first.json("status")
    assert status["last_error"] is None
    assert {"remote": "origin", "publishes": True, "unshared": 0}.items() <= status[
        "sharing"
    ].items()


@over_both
@pytest.mark.every_git
def test_clones_that_start_before_there_are_notes_both_reach_a_third(team):
    first, second, third = (team.clone(name, branch=name) for name in ("first", "second", "third"))
    carts, socks = first.publish("carts"), second.publish("socks")

    third.git("fetch", "-q")
    third.git("merge", "-q", "--no-edit", "origin/first", "origin/second")
    third.devmem("sync")

    for word, commit in (("carts", carts), ("socks", socks)):
        assert third.note(commit) == team.remote.note(commit)
        assert commit in third.found(word)
    assert not team.notes_ref_was_forced()


@over_both
def test_eight_clones_that_push_at_once_lose_no_note(team):
    clones = [team.clone(f"clone{number}", branch=f"branch{number}") for number in range(8)]
    commits = {clone.work(f"part{number}") for number, clone in enumerate(clones)}
    for clone in clones:
        clone.settle()  # so that the workers have only publishing to do, and collide

    with ThreadPoolExecutor(len(clones)) as pool:
        list(pool.map(lambda clone: clone.push(), clones))
    for clone in clones:
        clone.settle()

    assert team.remote.noted() == commits
    assert not team.notes_ref_was_forced()


def test_a_push_that_takes_a_while_is_waited_for(team):
    first = team.clone("first")
    team.hook("pre-receive", "grep -q refs/notes/ || sleep 2")

    commit = first.publish("carts")

    assert team.remote.noted() == {commit}


@pytest.mark.parametrize("occasion", ["wait", "push"])
def test_a_push_that_skipped_the_hook_is_caught_up_with(team, occasion):
    first = team.clone("first")
    commit = first.work("carts")
    first.settle()
    first.push("--no-verify", "origin", "main")
    assert first.json("status")["sharing"]["unshared"] == 1

    if occasion == "wait":
        first.devmem("wait")
    else:
        first.publish("socks")

    assert commit in team.remote.noted()
    assert first.json("status")["sharing"]["unshared"] == 0


@over_http
def test_a_teammates_commit_on_top_does_not_hide_ours(team):
    first = team.clone("first")
    # It lands before our push has ended, so the worker never sees our commit as a tip.
    on_top = "git update-ref refs/heads/main $(git commit-tree -p main -m More main^{tree})"
    team.hook("post-receive", f"if grep -q refs/heads/main; then {on_top}; fi")

    commit = first.publish("carts")

    assert team.remote.git("rev-parse", "main~") == commit
    assert team.remote.noted() == {commit}


def test_a_models_later_revision_is_published(team, server):
    release = threading.Event()
    server.respond = lambda request: release.wait(60) and answer_with_example(request)
    first = team.clone("first")
    first.use_model(server)
    commit = first.work("carts")
    first.push()
    assert '"author":"static"' in team.remote.await_note(commit)

    release.set()
    first.settle()

    assert '"author":"big-model"' in team.remote.note(commit)
    assert not team.notes_ref_was_forced()


def test_a_later_prompt_is_published_and_replaces_a_teammates_copy(team):
    first = team.clone("first")
    commit = first.publish("carts")
    second = team.clone("second")

    first.devmem("record", "-p", "Shoppers asked for it", commit)
    first.settle()
    second.devmem("sync")

    assert second.json("show", commit)["prompt"] == "Shoppers asked for it"


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
@over_http
def test_a_desktop_clients_push_shares_the_build_quietly(team):
    folder = team.folder / "my tools"
    venv.create(folder, symlinks=True)
    libraries = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    sources = (Path(devmem.__file__).parents[1], Path(pytest.__file__).parents[1])
    (libraries / "borrowed.pth").write_text("".join(f"{each}\n" for each in sources))
    first = team.clone("first", install=None)
    first.run(folder / "bin/python", "-P", "-m", "devmem", "install")
    assert "my tools" in (first.path / ".git/hooks/pre-push").read_text()
    first.settle()
    path = team.folder / "path"
    path.mkdir()
    for program in ("git", "sh"):
        (path / program).symlink_to(shutil.which(program))
    client = {"env": os.environ | {"PATH": str(path)}, "start_new_session": True}
    first.write({"carts.py": "def carts():\n    pass\n"})

    for words in ("add -A", "commit -qm Carts", "push -q"):
        assert first.run("git", *words.split(), **client).stderr == ""
    first.settle()

    assert team.remote.noted() == {first.head()}


def test_the_users_settings_make_devmem_move_no_other_ref(team):
    first, second = team.clone("first"), team.clone("second", branch="socks")
    first.git("fetch", "-q")
    commit = first.work("carts")
    first.settle()
    first.push("--no-verify", "origin", "main")
    first.git("tag", "-am", "Not for others", "local-tag")
    first.git("branch", "private")
    first.git("update-ref", "refs/remotes/origin/gone", commit)
    theirs = second.publish("socks")
    team.remote.git("tag", "remote-tag", team.start)
    for name in ("push.followTags", "remote.origin.mirror", "fetch.prune", "fetch.pruneTags"):
        first.git("config", name, "true")
    first.git("config", "remote.origin.tagOpt", "--tags")
    first.git("config", "push.gpgSign", "true")

    def users_state():
        kinds = ("refs/heads", "refs/tags", "refs/remotes")
        refs = [repo.git("for-each-ref", *kinds) for repo in (first, team.remote)]
        return refs, (first.path / ".git/FETCH_HEAD").read_text()

    before = users_state()
    first.devmem("sync")

    assert users_state() == before
    assert first.noted() == team.remote.noted() == {commit, theirs}
    assert (
        team.remote.git("for-each-ref", "--format=%(refname)", "refs/notes", "refs/devmem") == NOTES
    )


def test_a_work_tree_that_is_removed_after_its_push_still_has_its_builds_published(team):
    clone = team.clone("first")
    clone.git("worktree", "add", "-q", "../task")
    task = Clone(team.folder / "task")
    commit = task.work("cart")
    wait_for_workers(team.folder)
    # It goes just as the worker first asks the remote.
    clone.git("config", "remote.origin.uploadpack", f"rm -rf '{task.path}'; cd /; git-upload-pack")

    task.push()
    eventually(lambda: commit in note_blobs(team.remote), 20)
    eventually(lambda: clone.json("status")["last_error"] is None, 20)
