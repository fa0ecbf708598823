import json

import pytest

from tests.sharing.team import note_blobs, over_both
from tests.support.repo import NOTES


@over_both
def test_install_and_then_each_pull_fetch_the_teams_builds(team):
    first = team.clone("first")
    carts = first.publish("carts")
    second = team.clone("second")
    assert second.noted() == {carts}
    second.settle()

    for word, how in (("socks", "--ff-only"), ("shoes", "--rebase")):
        commit = first.publish(word)
        if how == "--rebase":
            second.work("hats")
            second.settle()
        second.git("pull", "-q", how)
        second.settle()
        assert second.note(commit) == first.note(commit)


@over_both
@pytest.mark.every_git
def test_a_forced_and_pruning_fetch_of_notes_loses_no_build(team):
    first, second = team.clone("first"), team.clone("second", branch="socks")
    first.git("fetch", "-q")  # the remote has no notes yet
    ours = first.work("carts")
    first.settle()
    theirs = second.publish("socks")
    first.git("config", "--add", "remote.origin.fetch", "+refs/notes/*:refs/notes/*")
    first.git("fetch", "-q", "--prune")
    assert first.noted() == {theirs}

    first.devmem("sync")

    assert first.noted() == {ours, theirs}
    assert team.remote.noted() == {theirs}


@over_both
@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_shallow_and_blobless_clones_fetch_and_publish(team, option):
    first = team.clone("first")
    first.work("carts")
    socks = first.publish("socks")
    second = team.clone("second", option)

    shoes = second.publish("shoes")

    assert team.remote.noted() == first.noted() | {shoes}
    assert second.json("status")["last_error"] is None
    assert second.git("rev-list", "--count", "HEAD") == ("2" if option == "--depth=1" else "4")
    team.remote.path.rename(team.folder / "away")  # or git would fetch a missing note as it reads
    assert second.note(socks) == first.note(socks)


def as_newer(note):
    return note.replace('"format":1', '"format":99')


def plant(team, commit, text):
    team.remote.git("notes", "--ref=devmem", "add", "-f", "-F", "-", commit, input=text)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda note: note[: note.index('"revision"')],
        lambda note: note.replace("## Summary\n", "## Summary\n" + "Padding.\n" * 250_000),
        as_newer,
    ],
    ids=["malformed", "huge", "newer"],
)
def test_a_bad_note_is_left_out_and_named_and_stops_nothing_else(team, spoil):
    first = team.clone("first")
    bad, good = first.work("carts"), first.publish("socks")
    plant(team, bad, spoil(first.note(bad)))
    second = team.clone("second")

    ours = second.publish("shoes")

    assert second.noted() == {good, ours}
    assert team.remote.noted() == {bad, good, ours}
    assert bad[:7] in second.devmem("status").stdout
    assert bad[:7] in json.dumps(second.json("status"))
    assert second.json("show", bad)["title"] == "Add carts"


def test_a_newer_note_is_never_overwritten_and_ours_stays(team):
    first = team.clone("first")
    commit = first.publish("carts")
    plant(team, commit, as_newer(first.note(commit)))
    newer = note_blobs(team.remote)[commit]

    first.devmem("record", "-p", "Shoppers asked for it", commit)
    later = first.publish("socks")

    assert note_blobs(team.remote) == {commit: newer, later: note_blobs(first)[later]}
    assert "Shoppers asked for it" in first.note(commit)


def test_a_notes_ref_that_was_deleted_on_the_remote_takes_no_local_build_along(team):
    first = team.clone("first")
    commit = first.publish("carts")
    team.remote.git("update-ref", "-d", NOTES)

    first.devmem("sync")

    assert first.noted() == {commit}
