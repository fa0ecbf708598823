"""What must stay in the clone. Each test also shows something arriving, or would pass unseen."""

import pytest

from tests.app.test_privacy import PASSWORD, TOKEN, URL
from tests.sharing.team import every_object, over_both
from tests.support.repo import NOTES


@over_both
@pytest.mark.every_git
def test_secrets_and_findings_reach_no_request_log_or_published_note(team, server, home):
    first = team.clone("first")
    first.use_model(server)
    source = f'TOKEN = "{TOKEN}"\n\n\ndef connect(text, url="{URL}"):\n    return eval(text)\n'
    commit = first.commit(f"Use {TOKEN}\n\nThe database is {URL}", {"db.py": source})
    first.push()
    first.devmem("wait")

    objects = team.remote.git("rev-list", "--objects", "--no-object-names", NOTES)
    published = team.remote.git("cat-file", "--batch", input=objects)
    assert '"author":"big-model"' in published
    seen = published + first.everything_stored(home) + server.requests[0].prompt
    assert TOKEN not in seen
    assert PASSWORD not in seen
    assert "db.py:5" in first.json("show", commit)["markdown"]
    assert "db.py:5" not in published


@over_both
@pytest.mark.every_git
def test_only_one_remote_gets_notes_and_only_of_commits_that_it_has(team):
    backup = team.add_remote("backup")
    first = team.clone("first", branch="private")
    first.git("remote", "add", "backup", team.url(backup))
    first.work("privateword")
    first.git("checkout", "-q", "main")
    first.work("amendedword")
    first.settle()
    first.git("mv", "amendedword.py", "carts.py")
    first.write({"carts.py": "def carts():\n    pass\n"})
    first.git("commit", "-qa", "--amend", "-m", "Add carts")
    commit = first.head()

    first.push("origin", "main")
    first.work("backupword")
    first.push("backup", "main")
    first.work("refusedword")
    team.hook("pre-receive", "! grep -q refs/heads/")
    first.push("origin", "main", status=1)
    first.settle()
    first.devmem("sync")

    assert len(first.noted()) == 5
    assert team.remote.noted() == {commit}
    stored = every_object(team.remote)
    for word in ("privateword", "amendedword", "backupword", "refusedword"):
        assert word not in stored
    assert "<!-- devmem" not in every_object(backup)


def test_the_remote_setting_chooses_where_builds_go(team):
    fork = team.add_remote("fork")
    first = team.clone("first")
    first.git("remote", "add", "fork", team.url(fork))
    first.devmem("config", "set", "remote", "fork")
    commit = first.work("carts")

    for remote in ("origin", "fork"):
        first.push(remote, "main")
    first.settle()

    assert (team.remote.noted(), fork.noted()) == (set(), {commit})
    first.devmem("sync", "origin")
    assert team.remote.noted() == {commit}


def test_a_dry_run_publishes_nothing_and_the_real_push_does(team):
    first = team.clone("first")
    commit = first.work("carts")

    first.push("--dry-run", "origin", "main")
    first.settle()

    assert "carts" not in every_object(team.remote)
    status = first.json("status")
    assert (status["sharing"]["unshared"], status["last_error"]) == (0, None)
    first.push()
    first.settle()
    assert team.remote.noted() == {commit}


def test_a_stale_tracking_branch_does_not_pass_for_the_remotes_word(team):
    first = team.clone("first", branch="private")
    first.git("update-ref", "refs/remotes/origin/private", first.work("privateword"))
    first.git("checkout", "-q", "main")

    commit = first.publish("carts")

    assert team.remote.noted() == {commit}
    assert "privateword" not in every_object(team.remote)


def test_with_a_pushurl_neither_repository_learns_of_the_others_commits(team):
    fork = team.add_remote("fork")
    first = team.clone("first", branch="internal")
    internal = first.publish("internalword")
    first.git("checkout", "-q", "main")
    first.git("config", "remote.origin.pushurl", team.url(fork))

    commit = first.publish("forkword")
    first.devmem("sync", status=None)

    assert first.noted() == {internal, commit}
    assert team.remote.noted() == {internal}
    assert "forkword" not in every_object(team.remote)
    assert "internalword" not in every_object(fork)
    assert fork.noted() == {commit} or first.json("status")["last_error"]


@pytest.mark.parametrize("how", ["install --local", "team.json"])
def test_a_clone_that_must_not_publish_still_fetches(team, how):
    second = team.clone("second", branch="socks")
    theirs = second.publish("socks")
    is_local = how == "install --local"
    first = team.clone("first", install=["--local"] if is_local else [])
    assert first.noted() == {theirs}
    # The team's file can turn sharing off, but cannot undo --local.
    share = "true" if is_local else "false"
    ours = first.commit("Settle on sharing", {".devmemory/team.json": f'{{"share": {share}}}'})
    later = second.publish("shoes")

    first.push()
    first.settle()
    first.devmem("sync")

    assert team.remote.noted() == {theirs, later}
    assert first.noted() == {theirs, later, ours}
    assert first.json("status")["sharing"]["publishes"] is False
