from devmem.analysis.change import read_change
from devmem.analysis.snapshot import Snapshot
from devmem.git.history import read_commits
from devmem.git.objects import Objects
from devmem.git.repository import discover
from devmem.memory.anchors.commits import anchors_for_change, made_stale


def flagged(shop, commit, anchors):
    repository = discover(shop.path)
    with Objects(repository) as objects:
        (raw,) = read_commits(repository, [commit])
        return set(map(str, made_stale(repository, objects, raw, anchors)))


def anchored(shop, commit):
    repository = discover(shop.path)
    with Objects(repository) as objects:
        (raw,) = read_commits(repository, [commit])
        change = read_change(Snapshot(repository, objects, commit, ()), raw)
        return anchors_for_change(repository, objects, change)


def test_only_the_commit_that_breaks_an_anchor_names_it(shop):
    specs = {"cart.py", "cart.py::total", "cart.py:3-4"}
    anchors = [shop.anchor(spec) for spec in (*specs, "cart.py::add", "README.md")]
    move = shop.commit("Move", {"cart.py": None, "till.py": shop.cart})
    change = shop.commit_edit("till.py", "EUR", "USD")
    again = shop.commit_edit("till.py", "USD", "GBP")
    shop.write({"till.py": shop.cart})
    assert [flagged(shop, each, anchors) for each in (move, change, again)] == [set(), specs, set()]


def test_a_change_is_anchored_to_its_weightiest_symbols(shop):
    added = "".join(f"def f{size}():\n" + "    work()\n" * size for size in (1, 4, 2, 3))
    commit = shop.commit("Add", {"work.py": added, "README.md": "# Work\n"})
    expected = tuple(shop.anchor(f"work.py::f{size}") for size in (4, 3, 2))
    shop.write({"work.py": None})
    assert anchored(shop, commit) == expected


def test_a_change_without_symbols_is_anchored_to_its_main_files(shop):
    files = {"app.toml": "a = 1\n", ".env": "A=1\n", "CHANGELOG.md": "A\n", "cart.py": None}
    assert anchored(shop, shop.commit("Configure", files)) == (shop.anchor("app.toml"),)
