import pytest

from devmem.base.errors import DevmemError

CART = """def total(items):
    prices = [item.price for item in items]
    return round(sum(prices), ndigits=2)
"""
TAX = "def tax(amount):\n    return amount * RATES['standard'] / 100\n"


def test_follows_a_line_through_edits_and_a_rename(bare_repo, ask):
    bare_repo.commit("Add", {"cart.py": CART})
    bare_repo.commit("Finer", {"cart.py": CART.replace("=2", "=3")})
    bare_repo.commit("Rename", {"cart.py": None, "é b.py": "import x\n" + CART.replace("=2", "=3")})
    story = ask.lines("é b.py", 4)
    assert ask.told(story) == [("Finer", "changed", "cart.py"), ("Add", "added", "cart.py")]
    assert (story.subject, story.milestones[0].lines) == ("é b.py:4", (3, 3))


def test_passes_over_wrapping_and_quote_style(bare_repo, ask):
    bare_repo.commit("Add", {"tax.py": TAX})
    wrapped = 'def tax(amount):\n  return (\n    amount\n    * RATES["standard"]\n    / 100\n  )\n'
    bare_repo.commit("Format", {"tax.py": wrapped})
    assert ask.told(ask.lines("tax.py", 4)) == [("Add", "added", "tax.py")]


def test_new_brackets_on_an_unwrapped_line_are_a_change(bare_repo, ask):
    bare_repo.commit("Add", {"a.py": "cost = price + fee * count\n"})
    bare_repo.commit("Fix", {"a.py": "cost = (price + fee) * count\n"})
    assert ask.told(ask.lines("a.py", 1))[0] == ("Fix", "changed", "a.py")


def test_passes_over_ignored_revisions(bare_repo, ask):
    bare_repo.commit("Add", {"cart.py": CART})
    sweep = bare_repo.commit("Sweep", {"cart.py": CART.replace("prices", "costs")})
    bare_repo.commit("Ignore", {".git-blame-ignore-revs": f"# sweep\n{sweep}\n{'1' * 40}\n"})
    assert ask.told(ask.lines("cart.py", 3)) == [("Add", "added", "cart.py")]
    assert ask.told(ask.file("cart.py")) == [("Add", "added", "cart.py")]
    assert ask.told(ask.symbol("total")[0]) == [("Add", "added", "cart.py")]


def test_follows_code_into_another_file(bare_repo, ask):
    bare_repo.commit("Add", {"cart.py": CART + TAX})
    bare_repo.commit("Split", {"cart.py": CART, "tax.py": TAX})
    story = ask.lines("tax.py", 2)
    assert ask.told(story) == [("Split", "moved", "tax.py"), ("Add", "added", "cart.py")]


def test_names_a_merge_only_for_what_it_wrote(bare_repo, ask):
    bare_repo.commit("Add", {"cart.py": CART + "\n\n" + TAX})
    bare_repo.git("switch", "-qc", "side")
    bare_repo.commit("Side", {"cart.py": CART + "\n\n" + TAX.replace("100", "1000")})
    bare_repo.git("switch", "-q", "main")
    bare_repo.commit("Other", {"other.txt": "x\n"})
    bare_repo.git("merge", "--no-commit", "side")
    merged = CART.replace("=2", "=4") + "\n\n" + TAX.replace("100", "1000")
    bare_repo.commit("Merge", {"cart.py": merged})
    assert [title for title, *_ in ask.told(ask.lines("cart.py", 7))] == ["Side", "Add"]
    assert [title for title, *_ in ask.told(ask.lines("cart.py", 3))] == ["Merge", "Add"]


def test_numbers_lines_as_the_work_tree_does(bare_repo, ask):
    bare_repo.commit("Add", {"cart.py": CART})
    bare_repo.commit("Tax", {"cart.py": CART + TAX})
    bare_repo.write({"cart.py": "import a\nimport b\n" + CART + TAX.replace("100", "10")})
    assert ask.told(ask.lines("cart.py", 5)) == [("Add", "added", "cart.py")]
    assert ask.lines("cart.py", 5).remarks == ()
    new, edited = ask.lines("cart.py", 1), ask.lines("cart.py", 7)
    assert (new.milestones, new.remarks) == ((), ("This line is not committed yet.",))
    assert ask.told(edited) == [("Tax", "added", "cart.py")]
    assert "not committed yet" in edited.remarks[0]


def test_follows_a_rename_that_is_only_staged(bare_repo, ask):
    bare_repo.commit("Add", {"cart.py": CART})
    bare_repo.git("mv", "cart.py", "basket.py")
    assert ask.told(ask.lines("basket.py", 2)) == [("Add", "added", "cart.py")]
    assert ask.told(ask.file("basket.py")) == [("Add", "added", "cart.py")]


def test_bad_input_says_what_is_wrong(bare_repo, ask):
    bare_repo.commit("Add", {"shop/cart.py": CART})
    with pytest.raises(DevmemError, match=r"no line 4 in shop/cart\.py, which has 3 lines"):
        ask.lines("shop/cart.py", 4)
    with pytest.raises(DevmemError, match=r"no file shop/crat\.py .* mean shop/cart\.py\?"):
        ask.lines("shop/crat.py", 1)
    with pytest.raises(DevmemError, match="shop is not a file"):
        ask.lines("shop", 1)


def test_a_long_trail_is_cut_short_and_one_line_cannot_be_narrowed(bare_repo, ask, monkeypatch):
    monkeypatch.setattr("devmem.search.lineage.trail._MOST_STEPS", 2)
    for number in range(3):
        bare_repo.commit(str(number), {"a.py": f"name = 'shop'\nversion = {number}\n"})
    one = ask.lines("a.py", 2)
    assert ask.told(one) == [("2", "changed", "a.py"), ("1", "changed", "a.py")]
    assert one.remarks == ("Older changes were not followed.",)
    assert "fewer lines" in ask.lines("a.py", 1, 2).remarks[0]


def test_a_line_that_was_moved_and_edited_is_not_taken_for_its_stranger(bare_repo, ask):
    bind = "func (c *Context) BindWith(obj interface{}, b binding.Binding) bool {\n"
    stranger = "func (c *Context) MustGet(key string) interface{} {\n\tget()\n\tcheck()\n"
    middle = "".join(f"var v{number} = {number}\n" for number in range(9))
    bare_repo.commit("Get", {"a.go": middle + stranger})
    bare_repo.commit("Bind", {"a.go": bind + middle + stranger})
    bare_repo.commit("Sort", {"a.go": middle + bind.replace("bool", "error")})
    assert [title for title, *_ in ask.told(ask.lines("a.go", 10))] == ["Sort", "Bind"]
