import json
import time

import pytest

from tests.sharing.team import every_object, note_blobs, over_both
from tests.support.model_server import Reply

LIST = "".join(f"item {number}\n" for number in range(12))


def propose(clone, *words):
    """A pushed branch, whose commits each have a prompt and a reason."""
    commits = []
    for word in words:
        commits += [clone.commit(f"Add {word}\n\nFor {word}ness.", {f"{word}.py": f"{word} = 1\n"})]
        clone.devmem("record", "-p", f"Please {word}ify", "HEAD")
    clone.push("-f", "origin", "HEAD")
    clone.devmem("wait")
    return commits


def squash(host, branch="topic", message="Land it (#7)", onto="main"):
    host.git("fetch", "-q")
    host.git("checkout", "-q", onto)
    host.git("merge", "-q", "--squash", f"origin/{branch}")
    commit = host.commit(message)
    host.push("origin", onto, f":{branch}")
    return commit


def pull(clone, branch="main"):
    clone.git("checkout", "-q", branch)
    clone.git("pull", "-q", "--prune")
    clone.devmem("wait")


def newcomer(team, *options):
    clone = team.clone("newcomer", *options)
    clone.devmem("wait")
    return clone


@pytest.fixture
def host(team):
    """Stands for the server: it has no devmem."""
    return team.clone("host", install=None)


@pytest.fixture
def author(team):
    return team.clone("author", branch="topic")


@over_both
@pytest.mark.every_git
def test_a_deleted_branchs_builds_are_found_on_its_squash_and_on_nothing_else(team, author, host):
    commits = propose(author, "cart", "tax")
    unrelated = [host.work("login"), host.work("logout")]
    squashed = squash(host)
    pull(author)
    fresh = newcomer(team)
    assert fresh.git("cat-file", "-e", commits[0], status=None) == ""

    for clone in (author, fresh):
        build = clone.json("show", squashed)
        assert (build["prompt"], build["folded"]) == ("Please cartify\n\nPlease taxify", commits)
        assert "For taxness." in build["markdown"]
        assert clone.found("cartify") == clone.found("taxness") == [squashed]
        assert [each["commit"] for each in clone.json("log")["builds"]] == [squashed]
        assert not clone.noted().intersection(unrelated)
    assert author.json("show", squashed)["number"] == 1
    assert fresh.json("show", commits[1][:7])["prompt"] == "Please taxify"
    author.devmem("sync")
    assert note_blobs(team.remote).keys() == set(commits)


def test_why_quotes_the_reason_that_a_squash_left_out(team, author, host):
    author.commit("Add the tax\n\nThe law demands it.", {"tax.py": "RATE = 1\n"})
    author.commit("Add the cart\n\nPeople asked.", {"cart.py": "SIZE = 1\n"})
    author.push()
    author.settle()
    squash(host)

    (event,) = newcomer(team).json("why", "tax.py")["events"]

    assert event["reason"] == "The law demands it."
    assert "a fetched note" in event["source"]


def test_a_models_entries_reach_the_brain_and_changelog_of_a_fresh_clone(
    team, author, host, server
):
    answer = {
        "summary": {"account": "Shoppers get a basket."},
        "changelog": {"group": "Added", "text": "A basket for shoppers."},
    }
    server.respond = lambda _: Reply(json.dumps(answer))
    author.use_model(server)
    author.work("cart")
    author.push()
    author.devmem("wait")
    squashed = squash(host)

    fresh = newcomer(team)

    assert fresh.json("show", squashed)["summary"] == "Shoppers get a basket."
    assert "A basket for shoppers." in fresh.view("changelog.md")


def test_a_squash_is_found_when_the_lines_around_it_have_changed(team, host):
    host.commit("Add a list", {"list.txt": LIST})
    host.push()
    author = team.clone("author", branch="topic")
    commit = author.commit("Reword item 5", {"list.txt": LIST.replace("item 5", "five")})
    author.push()
    author.settle()
    host.commit("Reword item 3", {"list.txt": LIST.replace("item 3", "three")})

    squashed = squash(host, message="Reword item 5 (#7)")

    assert newcomer(team).json("show", squashed)["folded"] == [commit]


def test_the_same_small_edit_at_another_place_is_not_taken_for_it(team, host):
    host.commit("Add a list", {"list.txt": LIST})
    host.push()
    author = team.clone("author", branch="topic")
    author.commit("Mark item 1", {"list.txt": LIST.replace("item 1\n", "item 1\nsold\n")})
    author.push()
    author.settle()

    other = host.commit("Mark item 9", {"list.txt": LIST.replace("item 9\n", "item 9\nsold\n")})
    host.push()

    assert other not in newcomer(team).noted()


def test_a_change_made_again_after_a_revert_does_not_get_the_branch_twice(team, author, host):
    propose(author, "cart", "tax")
    squashed = squash(host)
    host.git("revert", "--no-edit", "HEAD")
    host.git("revert", "--no-edit", "HEAD")
    host.push()

    assert [each["commit"] for each in newcomer(team).json("log")["builds"]] == [squashed]


def test_of_a_branch_that_was_force_pushed_only_the_last_version_is_found(team, author, host):
    propose(author, "cart", "tax")
    author.git("commit", "-q", "--amend", "-m", "Add the levy")
    author.push("-f", "origin", "HEAD")
    author.settle()
    squashed = squash(host)

    build = newcomer(team).json("show", squashed)

    assert build["folded"][1:] == [author.head()]
    assert "taxness" not in build["markdown"]


def test_a_branch_that_merged_its_base_and_has_a_commit_without_a_build_is_whole(
    team, author, host
):
    first = propose(author, "cart")
    host.work("login")
    host.push()
    host.git("fetch", "-q")
    host.git("checkout", "-q", "topic")
    host.work("suggestion")
    host.push()
    author.git("pull", "-q", "origin", "topic")
    author.git("pull", "-q", "--no-rebase", "--no-edit", "origin", "main")
    merge = author.head()
    last = propose(author, "tax")

    squashed = squash(host)

    assert newcomer(team).json("show", squashed)["folded"] == [*first, merge, *last]


def test_a_squash_onto_a_release_branch_is_found(team, host):
    host.git("checkout", "-qb", "stable")
    host.work("release")
    host.push()
    author = team.clone("author")
    author.git("checkout", "-qb", "topic", "origin/stable")
    commits = propose(author, "cart", "tax")

    squashed = squash(host, onto="stable")

    # From the default branch, which does not have the squash.
    assert newcomer(team).json("show", squashed)["folded"] == commits


def test_commits_that_the_server_rebased_keep_their_builds(team, author, host):
    commits = propose(author, "cart", "tax")
    host.work("login")
    host.git("fetch", "-q")
    host.git("cherry-pick", *commits)
    host.push("origin", "main", ":topic")

    fresh = newcomer(team)

    prompts = [fresh.json("show", each)["prompt"] for each in ("HEAD~1", "HEAD")]
    assert prompts == ["Please cartify", "Please taxify"]


def test_two_peoples_same_change_goes_to_the_one_that_the_squash_names_or_to_none(team, host):
    commits = {}
    for name in ("first", "second"):
        clone = team.clone(name, branch=name)
        commits[name] = clone.commit(f"The {name} fix", {"README.md": "# The shop\n"})
        clone.push()
        clone.settle()
    host.git("push", "-q", "origin", "main:spare")

    named = squash(host, "second", "The second fix (#2)")
    unnamed = squash(host, "first", "A fix", onto="spare")

    fresh = newcomer(team)
    assert fresh.json("show", named)["folded"] == [commits["second"]]
    assert fresh.json("show", unnamed)["folded"] == []


def test_a_later_revision_of_a_deleted_branchs_build_reaches_its_squash(team, author, host):
    (commit,) = propose(author, "cart")
    squashed = squash(host)
    fresh = newcomer(team)

    author.devmem("record", "-p", "Please add a trolley", commit)
    author.devmem("sync")
    fresh.devmem("sync")

    assert fresh.json("show", squashed)["prompt"] == "Please add a trolley"
    assert fresh.found("trolley") == [squashed]


def test_the_ci_recipe_records_others_commits_and_leaves_squashes_their_branch(team, author, host):
    propose(author, "cart", "tax")
    plain = host.work("login")
    squashed = squash(host)
    runner = team.clone("runner", install=None)

    runner.devmem("sync")
    runner.devmem("record", f"{team.start}..HEAD")
    runner.devmem("wait")
    runner.devmem("sync")

    assert plain in note_blobs(team.remote) and squashed not in note_blobs(team.remote)
    assert "Kept in the author's clone." in every_object(team.remote)
    pull(author)
    assert author.json("show", plain)["fetched"]
    assert "taxify" in author.json("show", squashed)["prompt"]


def test_stacked_branches_that_were_pushed_together_are_each_found(team, author, host):
    lower = author.work("cart")
    author.git("checkout", "-qb", "upper")
    upper = [author.work("tax"), author.work("fee")]
    author.devmem("wait")
    author.push("origin", "topic", "upper")
    author.devmem("wait")

    squashes = [squash(host), squash(host, "upper")]

    clone = newcomer(team)
    assert [clone.json("show", each)["folded"] for each in squashes] == [[lower], upper]


@pytest.mark.parametrize("way", ["merge --squash", "cherry-pick"])
def test_prompts_that_came_after_a_commit_was_recorded_reach_its_published_note(team, author, way):
    lander = team.clone("lander")
    lander.work("login")
    lander.settle()
    propose(author, "cart", "tax")
    lander.git("fetch", "-q")
    lander.git("-c", "core.hooksPath=/nonexistent", *way.split(), "origin/topic")
    landed = lander.head() if way == "cherry-pick" else lander.commit("Land it", hooks=False)
    lander.push()
    lander.settle()

    assert "Please taxify" in team.remote.note(landed)
    assert ("Please cartify" in team.remote.note(landed)) == (way != "cherry-pick")


def test_prompts_that_came_late_leave_a_squashs_own_and_are_quoted_by_why(team, author):
    lander = team.clone("lander")
    lander.settle()
    propose(author, "cart", "tax")
    lander.git("fetch", "-q")
    lander.git("-c", "core.hooksPath=/nonexistent", "merge", "-q", "--squash", "origin/topic")
    lander.commit("Land it (#7)", hooks=False)
    lander.devmem("record", "-p", "Finish the shop", "HEAD")
    lander.devmem("wait")

    assert lander.json("show", "HEAD")["prompt"] == "Finish the shop"
    assert lander.json("why", "why", "taxify")["events"][0]["reason"] == "Please taxify"


def test_a_prompt_given_later_on_a_private_branch_stays_out_of_its_squashs_note(team):
    author = team.clone("author", branch="topic", install=None)
    tip = author.work("tax")
    author.devmem("install")
    author.git("checkout", "-q", "main")
    author.git("merge", "-q", "--squash", "topic")
    landed = author.commit("Land it")
    author.devmem("wait")
    author.devmem("record", "-p", "Only for me", tip)
    author.push()
    author.devmem("wait")

    assert author.json("show", landed)["folded"] == [tip]
    assert "Only for me" not in team.remote.note(landed)


@pytest.mark.parametrize("is_squash", [True, False])
def test_a_backport_is_no_source_of_the_commit_that_it_copies(
    team, author, host, monkeypatch, is_squash
):
    if is_squash:
        sources = propose(author, "cart", "tax")
        original = squash(host)
        pull(author)
    else:
        author.git("checkout", "-q", "main")
        sources, original = [], author.work("cart")
    author.git("checkout", "-qb", "release", team.start)
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + 60} +0000")
    author.git("cherry-pick", "-x", original)
    author.devmem("record", "-p", "Backport for a customer", "HEAD")
    author.git("checkout", "-q", "main")
    author.devmem("wait")

    assert author.json("show", original)["folded"] == sources
    assert "Backport" not in str(author.json("why", "cart.py"))

    author.push("origin", "main", "release")
    author.devmem("wait")
    without_the_backport = newcomer(team, "--single-branch", "--no-local")
    assert without_the_backport.json("show", original)["folded"] == sources
