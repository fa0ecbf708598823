import pytest


@pytest.mark.parametrize("part", ["", "::total", ":3-4"])
def test_a_renamed_file_is_followed_through_a_change_and_its_revert(shop, part):
    anchor = shop.anchor(f"cart.py{part}")
    shop.write({"cart.py": None, "café 设计.py": shop.cart})
    assert shop.verdict(anchor) == (f"café 设计.py{part}", None, None)
    shop.commit("Rename")
    edited = shop.cart.replace("EUR", "USD")
    guilty = shop.commit("Rename and edit", {"café 设计.py": None, "-n.py": edited})
    shop.commit("Rename again", {"-n.py": None, "src/till.py": edited})
    assert shop.verdict(anchor) == (f"src/till.py{part}", "changed", guilty)
    shop.write({"src/till.py": shop.cart})
    assert shop.verdict(anchor) == (f"src/till.py{part}", None, None)


def test_a_symbol_is_followed_to_another_name_class_and_file(shop):
    anchor = shop.anchor("cart.py::add")
    shop.commit_edit("cart.py", "def add", "def put")
    assert shop.verdict(anchor) == ("cart.py::Basket.put", None, None)
    bag = shop.basket.replace("Basket", "Bag").replace("def add", "def put")
    shop.commit("Move", {"cart.py": shop.total, "bag.py": bag})
    assert shop.verdict(anchor) == ("bag.py::Bag.put", None, None)
    guilty = shop.commit_edit("bag.py", "append", "insert")
    assert shop.verdict(anchor) == ("bag.py::Bag.put", "changed", guilty)


def test_a_recursive_function_can_be_renamed(shop):
    shop.commit("Add", {"a.py": "def walk(node):\n    return [walk(n) for n in node]\n"})
    anchor = shop.anchor("a.py::walk")
    shop.edit("a.py", "walk", "visit")
    assert shop.verdict(anchor) == ("a.py::visit", None, None)


def test_code_that_is_cut_and_later_pasted_is_found_again(shop):
    anchors = [shop.anchor("cart.py::total"), shop.anchor("cart.py:3-4")]
    shop.write({"cart.py": shop.basket})
    assert [shop.state(anchor).change for anchor in anchors] == ["removed", "changed"]
    shop.write({"sums.py": "\n" + shop.total})
    assert [str(shop.state(anchor).now) for anchor in anchors] == ["sums.py::total", "sums.py:4-5"]
    shop.commit("Cut", {"sums.py": None})
    assert shop.state(anchors[0]).change == "removed"
    shop.commit("Paste", {"prices.py": shop.total})
    assert shop.verdict(anchors[0]) == ("prices.py::total", None, None)


def test_a_twin_hides_neither_a_change_nor_a_removal(shop):
    shop.commit("Copy", {"copy.py": shop.cart})
    total, add = shop.anchor("cart.py::total"), shop.anchor("cart.py::add")
    shop.write({"cart.py": shop.total.replace("EUR", "USD")})
    assert [shop.state(anchor).change for anchor in (total, add)] == ["changed", "removed"]


def test_a_name_that_came_and_went_in_a_merged_branch_is_followed(shop):
    anchor = shop.anchor("cart.py::size")
    shop.git("switch", "-qc", "topic")
    shop.commit("Rename", {"cart.py": None, "brief.py": shop.cart})
    shop.commit("Rename again", {"brief.py": None, "till.py": shop.cart})
    guilty = shop.commit_edit("till.py", "return 0", "return 1")
    shop.git("switch", "-q", "main")
    shop.git("merge", "-q", "--no-ff", "topic")
    assert shop.verdict(anchor) == ("till.py::Basket.size", "changed", guilty)


def test_a_shallow_clone_with_crlf_follows_moves_too(shop, tmp_path):
    anchors = [shop.anchor(f"cart.py{part}") for part in ("", "::size", ":3-4")]
    shop.commit("Rename", {"cart.py": None, "src/till.py": shop.cart})
    clone = shop.clone(tmp_path / "clone", "--depth=1", "--config=core.autocrlf=true")
    assert list(map(clone.state, anchors)) == list(map(shop.state, anchors))
    assert {clone.state(anchor).change for anchor in anchors} == {None}


def test_deepening_a_clone_reveals_the_commit(shop, tmp_path):
    anchor = shop.anchor("cart.py::total")
    guilty = shop.commit_edit("cart.py", "EUR", "USD")
    clone = shop.clone(tmp_path / "clone", "--depth=1")
    assert clone.verdict(anchor)[1:] == ("changed", None)
    clone.git("fetch", "-q", "--unshallow")
    assert clone.verdict(anchor)[1:] == ("changed", guilty)


def test_a_sparse_checkout_is_judged_by_head(shop):
    start = shop.commit("Add", {"lib/sums.py": shop.total})
    anchor = shop.anchor("lib/sums.py::total")
    guilty = shop.commit_edit("lib/sums.py", "EUR", "USD")
    shop.git("switch", "-qd", start)
    shop.git("sparse-checkout", "set", "other")
    assert shop.verdict(anchor) == ("lib/sums.py::total", None, None)
    shop.git("switch", "-q", "main")
    assert shop.verdict(anchor) == ("lib/sums.py::total", "changed", guilty)


@pytest.mark.parametrize("missing", ["blob:none", "tree:0"])
def test_a_partial_clone_blames_no_commit_that_it_cannot_read(shop, tmp_path, missing):
    anchors = [shop.anchor("cart.py::total"), shop.anchor("cart.py::add")]
    shop.git("config", "uploadpack.allowFilter", "true")
    clone = shop.clone(tmp_path / "clone", f"--filter={missing}")
    shop.commit_edit("cart.py", "return 0", "return 1")
    shop.commit("Move", {"cart.py": shop.total.replace("EUR", "USD"), "basket.py": shop.basket})
    clone.git("pull", "-q")
    assert [clone.verdict(anchor) for anchor in anchors] == [
        ("cart.py::total", "changed", None),
        ("basket.py::Basket.add", None, None),
    ]


def test_a_file_that_no_commit_had_under_its_first_name_is_found(shop):
    shop.write({"draft.py": shop.basket})
    anchor = shop.anchor("draft.py")
    shop.commit("Add", {"draft.py": None, "basket.py": shop.basket})
    assert shop.verdict(anchor) == ("basket.py", None, None)


def test_a_removed_symbol_stays_where_it_was_last_seen(shop):
    anchor = shop.anchor("cart.py::total")
    removal = shop.commit("Drop", {"cart.py": shop.basket})
    shop.commit("Rename", {"cart.py": None, "basket.py": shop.basket})
    assert shop.verdict(anchor) == ("cart.py::total", "removed", removal)
