"""Git goes on, local notes stay, `status` gives the reason, and the builds arrive later."""

import os
import sys
from contextlib import suppress

import psutil
import pytest

from tests.sharing.team import over_both, over_http
from tests.support.git_server import GitServer
from tests.support.repo import NOTES, eventually, workers

FOR_NOTES_ONLY = "grep -q refs/notes/ || exit 0\n"


def reason_unshared(team, clone, commit):
    status = clone.json("status")
    assert commit in clone.noted() - team.remote.noted()
    assert status["sharing"]["unshared"] == 1
    assert status["last_error"]
    return status["last_error"]


def assert_delivered(team, clone, commit):
    status = clone.json("status")
    assert commit in team.remote.noted()
    assert (status["sharing"]["unshared"], status["last_error"]) == (0, None)


def pushed_unnoticed(clone):
    commit = clone.work("carts")
    clone.settle()
    clone.push("--no-verify", "origin", "main")
    return commit


@over_both
def test_offline_nothing_fails_but_sync_and_wait_delivers_later(team):
    first = team.clone("first")
    commit = pushed_unnoticed(first)
    with GitServer(team.folder) as closed:
        nowhere = closed.url(team.remote.path) if team.server else f"{team.url()}-unmounted"
    first.git("remote", "set-url", "origin", nowhere)

    first.devmem("install")
    complaint = first.devmem("sync", status=1).stderr
    first.devmem("wait")

    cause = "connect" if team.server else "unmounted"
    assert cause in complaint
    assert cause in reason_unshared(team, first, commit)
    first.git("remote", "set-url", "origin", team.url())
    first.devmem("wait")
    assert_delivered(team, first, commit)


@over_http
def test_a_server_that_never_answers_is_given_up_on(team):
    first = team.clone("first")
    commit = pushed_unnoticed(first)
    first.configure(sync_timeout=1)
    team.server.silent = True

    assert "1 s" in first.devmem("sync", status=1).stderr

    assert "1 s" in reason_unshared(team, first, commit)


@over_http
def test_without_the_right_to_push_builds_are_still_fetched(team):
    first, second = team.clone("first"), team.clone("second", branch="socks")
    commit = pushed_unnoticed(first)
    theirs = second.publish("socks")
    team.server.read_only = True

    assert "403" in first.devmem("sync", status=1).stderr

    assert "403" in reason_unshared(team, first, commit)
    assert theirs in first.noted()


@over_both
def test_a_server_that_refuses_notes_is_quoted(team):
    first = team.clone("first")
    team.hook("pre-receive", FOR_NOTES_ONLY + "echo Only branches are welcome here; exit 1")
    commit = first.work("carts")

    assert first.push().stderr == ""
    first.settle()

    assert "Only branches are welcome here" in reason_unshared(team, first, commit)
    team.hook("pre-receive", None)
    first.devmem("sync")
    assert_delivered(team, first, commit)


@over_http
@pytest.mark.parametrize("way", ["GIT_ASKPASS", "SSH_ASKPASS", "core.askPass"])
def test_the_worker_never_asks_for_a_password(team, way, monkeypatch):
    first = team.clone("first")
    first.settle()
    team.server.login = "dummy:dummy"
    asker, asked = team.folder / "asker", team.folder / "asked"
    first.script(asker, f'#!/bin/sh\necho "$1" >>"{asked}"\necho dummy\n')
    if way == "core.askPass":
        first.git("config", way, str(asker))
    else:
        monkeypatch.setenv(way, str(asker))  # the commit's worker may be the one that publishes
    commit = first.work("carts")

    first.push()
    first.settle()

    assert len(asked.read_text().splitlines()) == 2  # name and password, for the user's push
    assert reason_unshared(team, first, commit)


@over_http
def test_the_worker_uses_stored_credentials(team, home):
    first = team.clone("first")
    first.settle()
    team.server.login = "first:dummy"
    (home / ".git-credentials").write_text(team.server.url(team.remote.path, "first:dummy") + "\n")
    first.git("config", "credential.helper", "store")

    assert_delivered(team, first, first.publish("carts"))


@over_http
def test_a_password_in_the_remotes_address_is_never_shown_or_kept(team, home):
    first = team.clone("first")
    commit = pushed_unnoticed(first)
    first.git("remote", "set-url", "origin", team.server.url(team.remote.path, "first:plainword"))
    team.server.login = "first:another"

    said = first.devmem("sync", status=1).stderr + reason_unshared(team, first, commit)

    assert "plainword" not in said + first.everything_stored(home)


# Like ssh with a locked key, once the user's own call has been served.
SSH = """#!/bin/sh
for command; do :; done
if mkdir "{folder}/served" 2>/dev/null; then exec sh -c "git ${{command#git-}}"; fi
case "$* ${{SSH_ASKPASS_REQUIRE:-}}" in
*BatchMode=yes* | *never) ;;
*) [ -z "$SSH_ASKPASS" ] || "$SSH_ASKPASS" ;;
esac
echo $$ >>"{folder}/waiting"
exec sleep 100
"""


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.skipif(sys.platform == "win32", reason="needs process ids that sh and Python share")
@pytest.mark.every_git
def test_an_ssh_that_waits_for_a_passphrase_times_out_behind_gits_back(team, monkeypatch):
    first = team.clone("first")
    commit = first.work("carts")
    first.settle()
    first.configure(sync_timeout=3)
    first.script("../bin/ssh", SSH.format(folder=team.folder))
    first.script("../bin/asker", f'#!/bin/sh\ntouch "{team.folder}/asked"\n')
    monkeypatch.setenv("PATH", f"{team.folder / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("SSH_ASKPASS", str(team.folder / "bin/asker"))
    first.git("remote", "set-url", "origin", f"ssh://stub.invalid{team.remote.path}")
    waiting = team.folder / "waiting"
    waiting.touch()

    assert first.push().stderr == ""
    eventually(waiting.read_text)
    assert workers(first.path)  # git is back, and the attempt is still under way
    ssh = psutil.Process(int(waiting.read_text().split()[0]))
    first.settle()

    assert "3 s" in reason_unshared(team, first, commit)
    assert not (team.folder / "asked").exists()
    assert not is_running(ssh)


@over_both
@pytest.mark.every_git
def test_a_teammate_who_moves_the_ref_during_our_push_loses_nothing(team):
    first, second = team.clone("first"), team.clone("second", branch="socks")
    theirs = second.publish("socks")
    tip = team.remote.git("rev-parse", NOTES)
    team.remote.git("update-ref", "-d", NOTES)
    # Their notes land after the remote has told us its refs. Git forbids that in a quarantine.
    land = f"mkdir landed || exit 0\nunset GIT_QUARANTINE_PATH\ngit update-ref {NOTES} {tip}"
    team.hook("pre-receive", FOR_NOTES_ONLY + land)

    ours = first.publish("carts")

    assert first.noted() == team.remote.noted() == {ours, theirs}
    assert not team.notes_ref_was_forced()
    assert_delivered(team, first, ours)


@pytest.mark.every_git
def test_a_briefly_locked_ref_is_tried_again(team):
    first = team.clone("first")
    team.remote.write({f"{NOTES}.lock": ""})
    team.hook("pre-receive", FOR_NOTES_ONLY + f"mkdir tried || rm -f {NOTES}.lock")

    assert_delivered(team, first, first.publish("carts"))


def test_when_retries_run_out_status_says_so_and_the_next_push_delivers(team):
    first = team.clone("first")
    team.remote.write({f"{NOTES}.lock": ""})

    commit = first.publish("carts")

    assert reason_unshared(team, first, commit)
    team.remote.write({f"{NOTES}.lock": None})
    first.publish("socks")
    assert_delivered(team, first, commit)
