import sys

import pytest

from devmem.app.why.targets import Commit, Name, Place, Question, readings
from devmem.git.repository import discover


def read(shop, *words, folder="."):
    return readings(discover(shop.path), words, shop.path.resolve() / folder)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("src/cart.py", [Place("src/cart.py")]),
        ("src/cart.py:2", [Place("src/cart.py", (2, 2))]),
        ("src/cart.py:2:9", [Place("src/cart.py", (2, 2))]),
        ("./src/cart.py:1-3", [Place("src/cart.py", (1, 3))]),
        ("cart_total()", [Name("cart_total"), Place("cart_total()")]),
        ("Cart::total", [Name("Cart::total"), Place("Cart::total")]),
        ("app.json", [Place("app.json"), Name("app.json")]),
        ("docs/no such.md", [Place("docs/no such.md")]),
        ("文档/说明.md", [Place("文档/说明.md")]),
    ],
)
def test_code_targets_are_told_apart(shop, typed, meant):
    assert read(shop, typed) == meant


@pytest.mark.parametrize(
    "words",
    [["why", "round"], ["why change src/cart.py"], ["为什么要四舍五入"], ["为什么删除src/a.py"]],
)
def test_several_words_or_unspaced_script_make_a_question(shop, words):
    assert read(shop, *words) == Question(" ".join(words))


def test_a_path_is_read_from_the_current_folder_and_else_from_the_root(shop):
    assert read(shop, "cart.py", folder="src") == [Place("src/cart.py")]
    assert read(shop, "CHANGES.md", folder="src") == [Place("CHANGES.md")]


def test_a_deleted_file_is_found_though_its_name_has_a_space(shop):
    added = shop.commit("Take notes", {"src/my notes.txt": "socks\n"})
    removed = shop.commit("Drop the notes", {"src/my notes.txt": None})
    events = shop.json("-C", "src", "why", "my notes.txt")["events"]
    assert [(each["commit"], each["change"]) for each in events] == [
        (removed, "removed"),
        (added, "added"),
    ]


@pytest.mark.parametrize(
    ("typed", "status", "said"),
    [
        ("src/crat.py", 1, "src/cart.py"),
        ("cart_totl", 1, "cart_total"),
        ("../elsewhere.py", 1, "outside this repository"),
        ("src/cart.py:3-1", 2, "Lines count from 1"),
        (" ", 2, "needs a path, a symbol or a question"),
    ],
)
def test_a_bad_target_is_an_error_that_helps(shop, typed, status, said):
    done = shop.devmem("why", typed, status=status)
    assert said in done.stderr
    assert done.stdout == ""


def test_each_meaning_of_a_name_is_shown(shop):
    shop.commit("Count wishes", {"src/wishes.py": "def cart_total(wishes):\n    return 0\n"})
    text = shop.devmem("why", "cart_total").stdout
    assert "src/wishes.py" in text
    assert "src/cart.py" in text
    titles = [each["title"] for each in shop.json("why", "cart_total")["events"]]
    assert sorted(titles) == ["Count wishes", "Start the shop"]


def test_the_limit_keeps_the_newest(shop, round_totals):
    newest = round_totals()
    found = shop.json("why", "src/cart.py", "--limit", "1")
    assert [each["commit"] for each in found["events"]] == [newest]
    assert found["omitted"] == 1


def test_a_question_imports_nothing_heavy(shop, round_totals):
    round_totals()
    shop.devmem("why", "round totals")
    command = (sys.executable, "-X", "importtime", "-m", "devmem", "why", "round totals")
    imported = {line.split("|")[-1].strip() for line in shop.run(*command).stderr.splitlines()}
    assert "devmem.app.why.choosing" in imported
    assert not imported & {"jinja2", "pygit2", "ast_grep_py", "mistune", "openai"}


@pytest.mark.parametrize("target", ["cart_total", "src/cart.py", "src/cart.py:2"])
def test_a_larger_limit_shows_the_rest(shop, target):
    for number in range(10):
        text = f"def cart_total(prices):\n    total = sum(prices) + {number}\n    return total\n"
        shop.commit(f"Add {number}", {"src/cart.py": text})
    assert shop.json("why", target)["omitted"]
    found = shop.json("why", target, "-n", "100")
    assert (len(found["events"]), found["omitted"]) == (11, 0)


def test_a_commit_id_gives_that_commit_and_its_reason(shop, round_totals):
    commit = round_totals("Round totals\n\nBanks refuse fractions.")
    (event,) = shop.json("why", commit[:8])["events"]
    assert (event["commit"], event["reason"]) == (commit, "Banks refuse fractions.")
    assert shop.devmem("why", commit).stdout.startswith(commit[:8])


def test_a_file_narrows_a_name(shop):
    shop.commit("Count wishes", {"src/wishes.py": "def cart_total(wishes):\n    return 0\n"})
    events = shop.json("why", "src/wishes.py::cart_total")["events"]
    assert [each["title"] for each in events] == ["Count wishes"]
    assert "src/cart.py::cart_total" in shop.devmem("why", "a.py::cart_total", status=1).stderr


def test_a_remark_stands_under_the_heading(shop):
    shop.git("mv", "src/cart.py", "src/basket.py")
    shop.git("commit", "-qm", "Rename")
    done = shop.devmem("why", "src/cart.py")
    assert done.stdout.splitlines()[1] == "It was renamed to src/basket.py."
    assert done.stderr == ""


def test_the_subject_of_a_question_outweighs_its_verb(shop):
    shop.commit("Drop the old runtime")
    removal = shop.commit("Remove paint")
    for title in ("Add paint", "Document paint", "Test paint"):
        shop.commit(title)
    assert shop.json("why", "why was paint dropped")["events"][0]["commit"] == removal


def test_a_commit_may_be_named_from_head(shop, round_totals):
    first, second = shop.git("rev-parse", "HEAD").strip(), round_totals()
    named = [read(shop, each) for each in ("HEAD", "HEAD~1", "HEAD^")]
    assert named == [Commit(second), Commit(first), Commit(first)]


def test_a_bare_file_name_leads_to_the_file_and_not_to_mentions_of_it(shop):
    shop.commit("Point there", {"README.md": "See cart.py.\n"})
    assert "Did you mean src/cart.py?" in shop.devmem("why", "cart.py", status=1).stderr
