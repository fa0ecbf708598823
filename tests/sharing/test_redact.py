import json

import pytest

from devmem.app.static_build import store
from devmem.app.workspace import open_workspace
from devmem.git.objects import Objects
from tests.sharing.team import Clone, every_object, note_blobs, over_both
from tests.support.model_server import Reply
from tests.support.repo import NOTES, wait_for_workers

PRIVATE = "Sell to Xylophone"


def prompted(clone, word="cart"):
    commit = clone.work(word)
    clone.devmem("record", "-p", PRIVATE, commit)
    return commit


def is_withdrawn(clone, commit):
    done = clone.devmem("show", commit, status=None)
    return done.returncode == 1 and "was withdrawn" in done.stderr


def holds_it(clone, home):
    clone.devmem("wait")
    clone.settle()
    return "xylophon" in clone.everything_stored(home).lower()


@over_both
def test_a_withdrawal_reaches_every_clone_and_the_printed_purge_works(team, home):
    first = team.clone("first")
    kept, commit = first.work("tax"), prompted(first)
    first.push()
    first.settle()
    second = team.clone("second")
    assert second.found("xylophone") == [commit]

    said = first.devmem("redact", commit, "--yes").stdout
    assert "stays in the history of refs/notes/devmem on origin" in said
    first.run("sh", "-c", "\n".join(line for line in said.split("\n") if line.startswith("    ")))
    first.settle()
    second.devmem("sync")

    for clone in (first, second, team.clone("third")):
        assert is_withdrawn(clone, commit)
        assert clone.found("xylophone") == []
        assert [each["commit"] for each in clone.json("log")["builds"]] == [kept]
        assert not holds_it(clone, home)
    team.remote.git("reflog", "expire", "--expire=now", "--all")
    team.remote.git("gc", "-q", "--prune=now")
    assert PRIVATE not in every_object(team.remote)
    assert note_blobs(team.remote).keys() == {kept, commit}


def test_it_needs_a_yes_and_a_dry_run_changes_nothing(team):
    first = team.clone("first")
    commit = prompted(first)
    before = first.git("rev-parse", NOTES)

    assert "--yes" in first.devmem("redact", commit, status=2).stderr
    said = first.devmem("redact", "1", "--dry-run").stdout
    assert "Would withdraw" in said and "never will" not in said
    assert "not a commit" in first.devmem("redact", "nonesuch", "--yes", status=1).stderr

    assert first.git("rev-parse", NOTES) == before


def test_a_withdrawal_beats_a_later_revision_and_is_never_rebuilt(team):
    first = team.clone("first")
    commit = first.publish("cart")
    second = team.clone("second", install=["--local"])
    for prompt in ("One", "Two", PRIVATE):
        second.devmem("record", "-p", prompt, commit)

    first.configure(share=False)  # or the worker may be the first to publish it
    first.devmem("redact", commit, "--yes")
    assert first.devmem("sync").stdout == "Withdrew 1 build from origin.\n"
    second.configure(share=True)
    second.devmem("sync")
    assert "withdrawn for good" in second.devmem("record", "--force", commit).stdout

    assert is_withdrawn(second, commit)
    assert second.json("status")["builds"] == len(second.json("log")["builds"])
    assert PRIVATE not in every_object(team.remote)


@pytest.mark.every_git
def test_a_build_withdrawn_before_the_push_never_leaves_nor_comes_back_with_a_rebase(team, home):
    first, second = team.clone("first"), team.clone("second")
    prompted(first)
    assert "never will" in first.devmem("redact", "HEAD", "--yes").stdout
    second.publish("tax")

    first.git("pull", "-q", "--rebase")
    first.push()

    assert not holds_it(first, home)
    assert is_withdrawn(first, "HEAD")
    assert PRIVATE not in every_object(team.remote)


def test_an_amended_commit_gets_a_new_build_without_the_withdrawn_prompt(team):
    first = team.clone("first")
    prompted(first)
    first.devmem("redact", "HEAD", "--yes")

    first.git("commit", "-q", "--amend", "-m", "Add a trolley")

    build = first.json("show", "HEAD")
    assert (build["title"], build["prompt"]) == ("Add a trolley", None)


def test_earlier_versions_on_the_remote_are_withdrawn_too_even_with_sharing_off(team):
    first = team.clone("first", branch="topic")
    earlier = prompted(first)
    first.push()
    first.settle()
    first.git("commit", "-q", "--amend", "-m", "Add a trolley")
    first.push("-f", "origin", "HEAD")
    first.settle()
    first.configure(share=False)
    unshared = first.publish("tax")

    assert first.json("redact", "HEAD~1", "--yes")["related"] == [earlier]
    first.devmem("sync")

    assert PRIVATE not in "".join(map(team.remote.note, note_blobs(team.remote)))
    assert unshared not in note_blobs(team.remote)


@pytest.mark.parametrize("target", ["branch", "squash"])
def test_a_withdrawn_build_leaves_the_squash_of_its_branch(team, home, target):
    first, host = team.clone("first", branch="topic"), team.clone("host", install=None)
    kept, commit = first.work("tax"), prompted(first)
    first.push()
    first.settle()
    host.git("pull", "-q", "--squash", "origin", "topic")
    squashed = host.commit("Land it")
    host.push("origin", "main", ":topic")
    second, third = team.clone("second"), team.clone("third")
    assert second.found("xylophone") == third.found("xylophone") == [squashed]

    second.devmem("redact", commit if target == "branch" else squashed, "--yes")
    second.devmem("sync")
    third.devmem("sync")

    assert not holds_it(third, home)
    if target == "branch":
        assert third.json("show", squashed)["folded"] == [kept]
    else:
        assert is_withdrawn(third, squashed)


def test_the_earlier_versions_of_a_folded_commit_go_too(team, home):
    first = team.clone("first", branch="topic")
    first.work("tax")
    prompted(first)
    first.git("commit", "-q", "--amend", "-m", "Add a trolley")
    first.git("reset", "-q", "--soft", "main")
    first.commit("Add both")

    assert first.json("redact", "HEAD", "--yes")["same_prompt"] == []

    assert not holds_it(first, home)


def test_a_withdrawal_takes_the_copy_that_only_a_teammate_has(team, home):
    first = team.clone("first", branch="topic")
    commit = prompted(first)
    first.push()
    first.settle()
    second = team.clone("second")
    second.publish("tax")
    first.git("pull", "-q", "--rebase", "origin", "main")
    first.devmem("wait")

    second.devmem("redact", commit, "--yes")
    second.devmem("sync")
    first.push("-f", "origin", "HEAD")

    assert not holds_it(first, home)
    assert PRIVATE not in team.remote.note(first.head())


def test_a_models_words_leave_every_work_tree(team, home, server, tmp_path):
    first, linked, gone = team.clone("first"), Clone(tmp_path / "linked"), tmp_path / "gone"
    answer = {"summary": {"account": "A cart."}, "changelog": {"group": "Added", "text": PRIVATE}}
    server.respond = lambda _: Reply(json.dumps(answer))
    first.use_model(server)
    first.work("cart")
    first.devmem("wait")
    for path in (linked.path, gone):
        first.git("worktree", "add", "-q", str(path))
        assert PRIVATE in Clone(path).devmem("show", "changelog").stdout
    first.settle()
    first.git("worktree", "remove", "--force", str(gone))

    first.devmem("redact", "HEAD", "--yes")

    assert not holds_it(first, home)
    assert all(PRIVATE not in file.read_text() for file in linked.path.glob(".devmemory/*"))


def test_it_names_another_remote_that_has_the_build_and_drops_a_renamed_ones_copy(team):
    commit = team.clone("first").publish("cart")
    second = team.clone("second", install=None)
    second.devmem("sync")
    second.git("remote", "rename", "origin", "upstream")
    second.devmem("sync", "upstream", "--fetch-only")

    assert "`devmem sync upstream`" in second.devmem("redact", commit, "--yes").stdout
    assert "refs/devmem/origin" not in second.git("for-each-ref")


def test_a_rebase_onto_a_change_nearby_does_not_bring_it_back(team):
    first = team.clone("first")
    first.commit("List", {"list.txt": "a\nb\nc\nd\n"})
    first.git("checkout", "-qb", "topic")
    first.commit("Extend", {"list.txt": "a\nb\nc\nd\ne\n"})
    first.devmem("redact", "HEAD", "--yes")
    first.git("checkout", "-q", "main")
    first.commit("Shout", {"list.txt": "a\nB\nc\nd\n"})

    first.git("rebase", "-q", "main", "topic")

    assert is_withdrawn(first, "HEAD")


def test_a_build_that_was_under_way_does_not_replace_the_tombstone(team, home):
    first = team.clone("first")
    commit = prompted(first)
    workspace = open_workspace(first.path)
    with Objects(workspace.repository) as objects:
        under_way = workspace.builds.find(objects, commit)
    first.devmem("redact", commit, "--yes")
    first.settle()

    store(workspace, [under_way])

    assert is_withdrawn(first, commit)
    assert not holds_it(first, home)


def test_a_withdrawal_that_a_linked_work_tree_fetches_leaves_each_its_own_views(team, home):
    first = team.clone("first")
    commit = prompted(first)
    first.push()
    first.settle()
    second = team.clone("second")
    second.git("worktree", "add", "-q", "../task")
    task = Clone(team.folder / "task")
    task.work("login")
    wait_for_workers(team.folder)
    first.devmem("redact", commit, "--yes")
    first.devmem("sync")

    task.push()
    wait_for_workers(team.folder)

    assert "Add login" in task.view("changelog.md")
    assert "Add login" not in second.view("changelog.md")
    assert not holds_it(second, home)
