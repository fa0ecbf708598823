import json

import pytest

from devmem.base.locks import lock
from tests.support.model_server import Reply
from tests.support.repo import section


def code(word):
    return {f"{word}.py": f"def {word}():\n    return '{word}'\n"}


def prompted(repo, word, files=None):
    commit = repo.commit(f"Add {word}\n\nBecause of {word}ness.", files or code(word))
    repo.devmem("record", "-p", f"Please {word}ify", commit)
    return commit


def rebase(repo, onto, *verbs, hooks=True):
    edits = ";".join(f"{line}s/^pick/{verb}/" for line, verb in enumerate(verbs, 1))
    off = () if hooks else ("-c", "core.hooksPath=/nonexistent")
    editors = ("-c", f"sequence.editor=sed -i.bak '{edits}'", "-c", "core.editor=true")
    repo.git(*off, *editors, "rebase", "-qi", onto)


def built(repo):
    repo.devmem("wait")
    return repo.json("show", "HEAD")


def found(repo, word):
    return [each["id"] for each in repo.json("search", word)["results"]]


@pytest.fixture
def model(repo, server):
    """Gives each call a word of its own."""
    words = iter(["aardvark", "bison", "caribou", "dingo", "echidna"])
    server.respond = lambda _: Reply(
        json.dumps({"summary": {"account": f"For the {next(words)}."}})
    )
    repo.use_model(server)
    return server


@pytest.mark.every_git
def test_a_pull_with_rebase_keeps_the_models_text_and_an_amend_drops_the_old_words(
    repo, model, tmp_path
):
    upstream = repo.clone(tmp_path / "upstream")
    upstream.commit("Move on", {"other.txt": "x"})
    repo.build("Add a wobbly cart", code("cart"))

    repo.git("pull", "-q", "--rebase", str(upstream.path), "main")

    assert (built(repo)["summary"], len(model.requests)) == ("For the aardvark.", 1)
    assert found(repo, "aardvark") == [repo.head()]
    repo.git("commit", "-q", "--amend", "-m", "Add a steady cart")
    build = built(repo)
    assert (build["number"], build["title"]) == (1, "Add a steady cart")
    assert "wobbly" not in repo.note() + build["markdown"]
    assert found(repo, "wobbly") == found(repo, "aardvark") == []


@pytest.mark.parametrize("hooks", [True, False])
@pytest.mark.every_git
def test_folded_commits_give_one_build_that_recalls_all_their_facts(repo, model, hooks):
    base = repo.head()
    for word in ("cart", "coupon", "tax"):
        prompted(repo, word)
        repo.devmem("wait")
    animal = repo.json("show", "1")["summary"].split()[-1].rstrip(".")
    model.respond = lambda _: Reply(json.dumps({"summary": {"account": "All of it."}}))

    rebase(repo, base, "pick", "squash", "fixup", hooks=hooks)

    build, note = built(repo), repo.note()
    assert [each["number"] for each in repo.json("log")["builds"]] == [1]
    assert [each["path"] for each in build["files"]] == ["cart.py", "coupon.py", "tax.py"]
    assert build["prompt"] == "Please cartify\n\nPlease couponify\n\nPlease taxify"
    assert "taxify" in section(note, "Original Prompt")
    for private in ("taxness", animal):
        assert private not in note
        assert private in section(build["markdown"], "Summary")
        assert found(repo, private) == [repo.head()]
    assert "taxness" not in model.requests[-1].prompt


def test_what_was_folded_outlives_later_rewrites(repo):
    base = repo.head()
    prompted(repo, "cart"), prompted(repo, "tax")
    rebase(repo, base, "pick", "fixup")
    repo.git("commit", "-q", "--amend", "-m", "Add the shop")
    prompted(repo, "coupon")

    rebase(repo, base, "pick", "fixup")

    build = built(repo)
    assert build["prompt"] == "Please cartify\n\nPlease taxify\n\nPlease couponify"
    assert all(f"{word}ness" in build["markdown"] for word in ("cart", "tax", "coupon"))


def test_a_fixup_with_nothing_to_say_is_not_listed(repo):
    base = repo.head()
    repo.build("Add the cart", code("cart"))
    repo.build("fixup! Add the cart", {"cart.py": "def cart():\n    return 2\n"})

    repo.git("-c", "sequence.editor=true", "rebase", "-qi", "--autosquash", base)

    assert "Folded" not in built(repo)["markdown"]


@pytest.mark.parametrize(
    ("resets", "more"), [(["HEAD~2"], {"notes.txt": "One more thing\n"}), (["HEAD~1"] * 2, {})]
)
def test_a_soft_reset_and_a_commit_is_a_fold(repo, resets, more):
    prompted(repo, "cart"), prompted(repo, "tax")
    for target in resets:
        repo.git("reset", "-q", "--soft", target)

    build = repo.build("Add the shop", more)

    assert (build["number"], build["prompt"]) == (1, "Please cartify\n\nPlease taxify")
    assert "taxness" in build["markdown"]


def test_work_thrown_away_by_a_hard_reset_passes_nothing_on(repo):
    prompted(repo, "cart")
    repo.git("reset", "-q", "--hard", "HEAD~1")

    build = repo.build("Add the cart", {"cart.py": "class Basket:\n    size = 3\n"})

    assert (build["number"], build["prompt"], build["folded"]) == (2, None, [])
    assert found(repo, "cartify") == []


def test_a_second_try_that_replaces_the_same_lines_is_other_work(repo):
    repo.commit("Start", {"cart.py": "".join(f"price_{n} = {n}\n" for n in range(10))})
    prompted(repo, "cart", {"cart.py": "import redis\nprices = redis.Redis()\n"})
    repo.git("reset", "-q", "--hard", "HEAD~1")

    build = repo.build("Keep prices in a file", {"cart.py": "prices = open('prices.csv')\n"})

    assert (build["prompt"], build["folded"]) == (None, [])


def test_a_commit_that_a_reset_brings_back_has_its_build(repo):
    commit = prompted(repo, "cart")
    repo.git("reset", "-q", "--hard", "HEAD~1")
    repo.devmem("wait")
    assert repo.json("log")["builds"] == []

    repo.git("reset", "-q", "--hard", commit)

    assert built(repo)["prompt"] == "Please cartify"


@pytest.mark.every_git
def test_a_commit_that_a_rebase_skips_passes_nothing_to_its_neighbour(repo):
    repo.git("checkout", "-qb", "topic")
    prompted(repo, "first", {"a.txt": "mine\n"})
    prompted(repo, "cart")
    prompted(repo, "last", {"b.txt": "mine\n"})
    upstream = repo.clone(repo.path.parent / "upstream", "--branch", "main")
    theirs = upstream.commit("Theirs", {"a.txt": "theirs\n", "b.txt": "theirs\n"})

    repo.git("pull", "--rebase", str(upstream.path), "main", status=1)
    repo.git("rebase", "--skip", status=1)
    repo.git("rebase", "--skip")

    build = built(repo)
    assert (build["prompt"], build["folded"]) == ("Please cartify", [])
    assert theirs not in repo.noted()


def test_a_local_squash_merge_folds_its_branch(repo):
    repo.git("checkout", "-qb", "topic")
    prompted(repo, "cart"), prompted(repo, "tax")
    repo.git("checkout", "-q", "main")
    repo.build("Unrelated", code("other"))
    repo.git("merge", "-q", "--squash", "topic")

    build = repo.build("Add the shop")

    assert "taxify" in repo.note() and "taxness" not in repo.note()
    assert "taxness" in build["markdown"]


def test_a_pick_from_a_private_branch_brings_the_models_text_and_nothing_of_that_branch(
    repo, model
):
    repo.build("Add the cart", code("cart"))
    repo.git("checkout", "-qb", "private")
    repo.build("Add a plan", {"tests/test_takeover.py": "from cart import cart\n\ncart()\n"})
    picked = repo.build("Change the cart", {"cart.py": "def cart(size):\n    return size\n"})
    assert "takeover" in picked["markdown"]
    repo.git("checkout", "-q", "main")

    repo.git("cherry-pick", "-x", picked["commit"])

    assert (built(repo)["summary"], len(model.requests)) == ("For the caribou.", 3)
    assert "takeover" not in repo.note()


def test_a_model_is_told_nothing_from_commits_that_are_not_pushed(repo, server, tmp_path):
    repo.git("remote", "add", "origin", str(repo.clone(tmp_path / "remote", "--bare").path))
    repo.commit("feat: add the cart", code("cart"))
    repo.git("push", "-q", "origin", "main")
    repo.build("feat: add the takeover", code("takeover"))
    repo.use_model(server)

    repo.build("Add the tax", code("tax"))

    prompt = server.requests[0].prompt.lower()
    assert "add the cart" in prompt and "takeover" not in prompt


def test_gits_own_copying_of_notes_does_not_stand_in_for_a_build(repo):
    repo.git("config", "notes.rewriteRef", "refs/notes/*")
    repo.build("Add a wobbly cart", code("cart"))

    repo.git("commit", "-q", "--amend", "-m", "Add a steady cart")

    assert built(repo)["number"] == 1
    assert "wobbly" not in repo.note()


@pytest.mark.parametrize(("onto", "amends"), [("HEAD~1", False), ("main", False), ("main", True)])
def test_a_commit_added_at_an_edit_stop_inherits_nothing(repo, onto, amends):
    repo.commit("Start", code("start"))
    repo.git("checkout", "-qb", "topic")
    prompted(repo, "cart")
    repo.git("checkout", "-q", "main")
    repo.commit("Move on", code("other"))
    repo.git("checkout", "-q", "topic")
    number = built(repo)["number"]

    rebase(repo, onto, "edit")
    if amends:
        repo.git("commit", "-q", "--amend", "-m", "Add a trolley")
    repo.commit("Add tax", code("tax"))
    repo.git("rebase", "--continue")

    added, edited = built(repo), repo.json("show", "HEAD~1")
    assert (edited["number"], edited["prompt"]) == (number, "Please cartify")
    assert (added["number"] != number, added["prompt"]) == (True, None)


def test_a_worker_that_is_behind_loses_nothing_of_commits_rewritten_meanwhile(repo):
    base = repo.head()
    repo.git("checkout", "-qb", "private")
    picked = prompted(repo, "cart")
    repo.git("checkout", "-q", "main")
    repo.devmem("wait")

    with lock(repo.path / ".git/devmem/recording.lock"):
        repo.commit("Add the tax", code("tax"))
        repo.git("cherry-pick", picked)
        repo.git("commit", "-q", "--amend", "-m", "Add a trolley\n\nBecause of wheels.")
        rebase(repo, base, "pick", "fixup")
        repo.git("commit", "-q", "--amend", "-m", "Add the shop")

    build = built(repo)
    assert (build["number"], build["prompt"]) == (2, "Please cartify")
    assert "wheels" in build["markdown"] and "cartness" not in build["markdown"]


def test_amending_twice_at_an_edit_stop_is_no_fold(repo):
    base = repo.head()
    prompted(repo, "cart")
    rebase(repo, base, "edit")
    for title in ("Add a basket", "Add a trolley"):
        repo.git("commit", "-q", "--amend", "-m", title)

    repo.git("rebase", "--continue")

    build = built(repo)
    assert (build["number"], build["prompt"], build["folded"]) == (1, "Please cartify", [])
