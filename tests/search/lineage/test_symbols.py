import pytest

from devmem.base.errors import DevmemError

METHOD = """    def total(self, items):
        prices = [item.price for item in items if item.is_available]
        return round(sum(prices), 2)
"""
CART = f"class Cart:\n    size = 0\n\n{METHOD}"
EMPTY = "class Cart:\n    size = 0\n"


def changes(ask, name):
    return [(title, change) for title, change, _ in ask.told(ask.symbol(name)[0])]


def test_tells_the_life_of_a_removed_method(bare_repo, ask):
    finer = CART.replace(", 2)", ", 3)")
    warning = '        warnings.warn("Use sum", DeprecationWarning)\n        prices ='
    bare_repo.commit("Mention", {"notes.py": "# total comes later\nprint(total)\n"})
    bare_repo.commit("Add", {"cart.py": CART})
    bare_repo.commit("Finer", {"cart.py": finer})
    bare_repo.commit("Format", {"cart.py": finer.replace("round(", "round(\n            ")})
    bare_repo.commit("Warn", {"cart.py": finer.replace("        prices =", warning)})
    bare_repo.commit("Drop", {"cart.py": EMPTY})
    (story,) = ask.symbol("total")
    assert (story.subject, story.milestones[-1].lines) == ("Cart.total", (4, 6))
    assert changes(ask, "total") == [
        ("Drop", "removed"),
        ("Warn", "deprecated"),
        ("Finer", "changed"),
        ("Add", "added"),
    ]


def test_a_move_to_a_base_class_is_the_same_meaning(bare_repo, ask):
    bare_repo.commit("Add", {"cart.py": CART})
    bare_repo.commit("Lift", {"cart.py": EMPTY, "base.py": f"class Base:\n{METHOD}"})
    (story,) = ask.symbol("Cart.total")
    assert story.subject == "Base.total"
    assert ask.told(story) == [("Lift", "moved", "base.py"), ("Add", "added", "cart.py")]


def test_follows_a_method_whose_class_was_renamed(bare_repo, ask):
    bare_repo.commit("Add", {"cart.py": CART})
    bare_repo.commit("Rename", {"cart.py": CART.replace("Cart", "Basket")})
    assert changes(ask, "Cart::total") == [("Rename", "moved"), ("Add", "added")]


def test_follows_a_rename_of_the_symbol_itself(bare_repo, ask):
    bare_repo.commit("Add", {"cart.py": CART})
    bare_repo.commit("Rename", {"cart.py": CART.replace("total", "amount")})
    assert changes(ask, "amount") == [("Rename", "moved"), ("Add", "added")]
    assert ask.symbol("total")[0].remarks == ("It was renamed to Cart.amount.",)
    assert changes(ask, "total") == [("Rename", "moved"), ("Add", "added")]


def test_a_name_that_outlived_its_definition_is_followed_to_its_last_use(bare_repo, ask):
    bare_repo.commit("Add", {"a.py": "paint = None\nprint(paint)\n"})
    bare_repo.commit("Import", {"a.py": "from brush import paint\nprint(paint, paint)\n"})
    assert ask.symbol("paint")[0].remarks[0].endswith("It is still in a.py.")
    last = bare_repo.commit("Drop", {"a.py": '"""No paint is needed."""\n'})
    assert changes(ask, "paint") == [("Drop", "removed"), ("Import", "removed"), ("Add", "added")]
    assert ask.symbol("paint")[0].remarks[0].endswith(f"Its last use went in {last[:8]}.")


def test_each_meaning_has_a_story_and_product_code_leads(bare_repo, ask):
    bare_repo.commit("Test", {"tests/test_a.py": "def total():\n    return 1\n"})
    bare_repo.commit("Example", {"examples/a.go": "package demo\n\nfunc total() {}\n"})
    bare_repo.commit("Add", {"cart.py": CART})
    paths = [story.path for story in ask.symbol("total")]
    assert paths == ["cart.py", "examples/a.go", "tests/test_a.py"]
    assert [story.path for story in ask.symbol("demo.total")] == ["examples/a.go"]


def test_finds_a_definition_that_took_the_place_of_a_mention(bare_repo, ask):
    bare_repo.commit("Plan", {"cart.py": f"{EMPTY}    # total goes here\n"})
    bare_repo.commit("Add", {"cart.py": CART})
    assert changes(ask, "total") == [("Add", "added")]


def test_sees_a_deprecation_that_came_with_a_move_within_the_file(bare_repo, ask):
    old = "func Old() int {\n\treturn 1\n}\n"
    others = "".join(f"\nvar v{number} = {number}\n" for number in range(9))
    bare_repo.commit("Add", {"a.go": f"package a\n\n{old}{others}"})
    bare_repo.commit("Warn", {"a.go": f"package a\n{others}\n// Deprecated: use New.\n{old}"})
    assert changes(ask, "Old") == [("Warn", "deprecated"), ("Add", "added")]


def test_keeps_the_weightiest_changes_and_counts_the_rest(bare_repo, ask):
    text = "def total():\n    start()\n"
    bare_repo.commit("Add", {"a.py": text})
    for size in (5, 1, 4, 2, 3):
        text += f"    step{size}()\n" * size
        bare_repo.commit(str(size), {"a.py": text})
    assert [title for title, _ in changes(ask, "total")] == ["3", "4", "5", "Add"]
    assert ask.symbol("total")[0].omitted == 2


def test_a_word_with_no_definition_comes_and_goes(bare_repo, ask):
    bare_repo.commit("Docs", {"README.md": "Set cart.max_items.\n"})
    bare_repo.commit("Add", {"app.ini": "a = 1\ncart.max_items = 9\n"})
    bare_repo.commit("Drop", {"app.ini": "a = 1\ncart.max_items_soft = 9\n"})
    bare_repo.commit("Again", {"other.ini": "b = 2\n"})
    assert changes(ask, "cart.max_items") == [("Drop", "removed"), ("Add", "added")]


def test_an_unknown_symbol_suggests_near_names(bare_repo, ask):
    bare_repo.commit("Add", {"cart.py": CART})
    with pytest.raises(DevmemError, match=r"no totel in .* Did you mean total\?"):
        ask.symbol("totel")
    with pytest.raises(DevmemError, match=r"Did you mean Cart\.total\?"):
        ask.symbol("Crat.total")


def test_a_merge_that_wrote_a_definition_added_it(bare_repo, ask):
    bare_repo.commit("Start", {"cart.py": EMPTY})
    bare_repo.git("switch", "-qc", "side")
    bare_repo.commit("Side", {"a.txt": "a\n"})
    bare_repo.git("switch", "-q", "main")
    bare_repo.git("merge", "--no-ff", "--no-commit", "side")
    bare_repo.commit("Merge", {"cart.py": CART})
    assert changes(ask, "total") == [("Merge", "added")]


def test_a_generated_twin_is_told_only_when_it_is_asked_for(bare_repo, ask):
    bare_repo.commit("Add", {"cart.py": CART})
    bare_repo.commit("Build", {"py_dist/cart.py": CART})
    bare_repo.commit("Drop", {"cart.py": None})
    assert changes(ask, "total") == [("Drop", "removed"), ("Add", "added")]
    assert [story.path for story in ask.symbol("total")] == ["cart.py"]
    assert [story.path for story in ask.symbol("py_dist.Cart.total")] == ["py_dist/cart.py"]


def test_a_vendored_definition_is_told_where_only_a_test_shares_its_name(bare_repo, ask):
    bare_repo.commit("Add", {"vendor/cart.py": CART, "test_a.py": "def total():\n    pass\n"})
    assert {story.path for story in ask.symbol("total")} == {"vendor/cart.py", "test_a.py"}


def test_a_constructor_is_no_second_meaning_of_its_class(bare_repo, ask):
    bare_repo.commit("Add", {"Cart.java": "class Cart {\n  Cart(int size) {\n  }\n}\n"})
    assert [story.subject for story in ask.symbol("Cart")] == ["Cart"]
    assert [story.subject for story in ask.symbol("Cart.Cart")] == ["Cart.Cart"]


@pytest.mark.parametrize("lead", ["API(int) ", "extern API(char *) ", "API(int)\n"])
def test_follows_a_function_whose_type_a_macro_wraps(bare_repo, ask, lead):
    rest = "f_one(int a)\n{\n    return a;\n}\n"
    bare_repo.commit("Add", {"a.c": f"int {rest}"})
    bare_repo.commit("Export", {"a.c": lead + rest})
    bare_repo.commit("Double", {"a.c": lead + rest.replace("a;", "2 * a;")})
    assert changes(ask, "f_one") == [("Double", "changed"), ("Export", "changed"), ("Add", "added")]
    assert ask.symbol("f_one")[0].remarks == ()


def test_a_definition_that_went_inside_a_function_is_not_gone_yet(bare_repo, ask):
    table, opening = "static const int marks[2] = {1, 2};\n", "int mark(int a)\n{\n"
    use = "    return marks[a];\n}\n"
    bare_repo.commit("Add", {"a.c": table + opening + use})
    bare_repo.commit("Tuck", {"a.c": f"{opening}    {table}{use}"})
    assert changes(ask, "marks") == [("Tuck", "moved"), ("Add", "added")]
    assert "still in a.c" in ask.symbol("marks")[0].remarks[0]
    bare_repo.commit("Drop", {"a.c": f"{opening}    return a;\n}}\n"})
    assert changes(ask, "marks") == [("Drop", "removed"), ("Tuck", "moved"), ("Add", "added")]


def test_the_latest_change_outranks_weightier_ones_and_moves(bare_repo, ask):
    text = "def total():\n    start()\n"
    bare_repo.commit("Add", {"a0.py": text})
    for number in range(1, 7):
        bare_repo.commit("Move", {f"a{number - 1}.py": None, f"a{number}.py": text})
    for size in (5, 4, 3, 1):
        text += f"    step{size}()\n" * size
        bare_repo.commit(str(size), {"a6.py": text})
    assert [title for title, _ in changes(ask, "total")] == ["1", "4", "5", *["Move"] * 4, "Add"]


@pytest.mark.parametrize("note", ["Sums.", "Sums.\n\n    .. deprecated:: 3.0\n    "])
@pytest.mark.parametrize("warning", ["warnings.warn(OLD_TOTAL)", 'log("total is deprecated")'])
def test_a_new_warning_deprecates_even_after_a_note(bare_repo, ask, note, warning):
    head = f'from .deprecated import OLD_TOTAL\n\ndef total():\n    """{note}"""\n'
    bare_repo.commit("Add", {"a.py": f"{head}    return 1\n"})
    bare_repo.commit("Warn", {"a.py": f"{head}    {warning}\n    return 1\n"})
    assert changes(ask, "total") == [("Warn", "deprecated"), ("Add", "added")]


def test_a_package_qualifies_what_it_offers_from_elsewhere(bare_repo, ask):
    offer = {"shop/__init__.py": "from core.sums import *\n", "use.py": "shop.add_up()\n"}
    bare_repo.commit("Add", {"core/sums.py": f"def add_up():\n    return 1\n{CART}", **offer})
    assert ask.symbol("shop.add_up") == ask.symbol("add_up")
    assert ask.symbol("shop.Cart.total") == ask.symbol("total")


def test_a_words_first_and_last_commits_come_before_its_moves(ask, bare_repo):
    bare_repo.commit("Add", {"m0.py": "use('soft_limit')\nuse('soft_limit', 2)\n"})
    for number in range(7):
        bare_repo.git("mv", f"m{number}.py", f"m{number + 1}.py")
        bare_repo.commit(f"Move {number}", {})
    bare_repo.commit("Use it less", {"m7.py": "use('soft_limit')\n"})

    (story,) = ask.symbol("soft_limit")

    titles = [title for title, _, _ in ask.told(story)]
    assert (titles[0], titles[-1], story.omitted) == ("Use it less", "Add", 3)


def test_a_name_that_is_older_than_its_definition_is_said_to_be(ask, bare_repo):
    first = bare_repo.commit("Add", {"a.py": "def send(trust_env):\n    pass\n"})
    bare_repo.commit("Define", {"b.py": "def trust_env():\n    return True\n"})

    (story,) = ask.symbol("trust_env")

    assert story.remarks == (
        f"The name is older than its definition: {first[:8]} first had it, in a.py.",
    )


@pytest.mark.parametrize("lead", ["@Override public int", "<T> T"])
def test_a_method_may_open_with_an_annotation_or_a_type_parameter(bare_repo, ask, lead):
    bare_repo.commit("Add", {"A.java": f"class A {{\n  {lead} total() {{ return x; }}\n}}\n"})
    bare_repo.commit("Drop", {"A.java": "class A {\n}\n"})
    assert changes(ask, "A.total") == [("Drop", "removed"), ("Add", "added")]


def test_a_method_that_began_in_an_object_literal_was_added_there(bare_repo, ask):
    rest = "(items, taxRate) {\n    return sum(items) * taxRate;\n  }\n"
    literal = f"Object.assign(Cart.prototype, {{\n  total: function{rest}}});\n"
    bare_repo.commit("Add", {"a.js": literal})
    bare_repo.commit("Class", {"a.js": f"class Cart {{\n  total{rest}}}\n"})
    assert changes(ask, "Cart.total")[-1] == ("Add", "added")


def test_a_definition_that_was_lost_track_of_is_looked_for_in_code_first(bare_repo, ask):
    member = "{\n  total: function (items) {\n    return 1;\n  }\n};\n"
    bare_repo.commit("Add", {"a.js": f"module.exports = {member}", "README.md": "Use total.\n"})
    bare_repo.commit("Wrap", {"a.js": f"module.exports = wrap({member[:-2]});\n"})
    bare_repo.commit("Move", {"a.js": None, "b.js": f"module.exports = wrap({member[:-2]});\n"})
    assert "still in b.js" in ask.symbol("total")[0].remarks[0]


def test_follows_a_class_that_was_renamed_with_its_file(bare_repo, ask):
    bare_repo.commit("Add", {"cart.py": CART})
    bare_repo.commit("Rename", {"cart.py": None, "basket.py": CART.replace("Cart", "Basket")})
    for name in ("Basket", "Cart"):
        assert changes(ask, name) == [("Rename", "moved"), ("Add", "added")]
    assert ask.symbol("Cart")[0].remarks == ("It was renamed to Basket.",)
    assert "cart.py" not in repr(ask.within(excluded=["cart.py"]).symbol("Basket"))


def test_sees_a_deprecation_that_came_with_a_move_to_another_file(bare_repo, ask):
    old = "package a\n\nfunc Old() int {\n\treturn 1\n}\n"
    warned = old.replace("\treturn", '\tlog.Println("Old is deprecated")\n\treturn')
    bare_repo.commit("Add", {"a.go": old})
    bare_repo.commit("Warn", {"a.go": "package a\n", "b.go": warned})
    bare_repo.commit("Move", {"b.go": None, "c.go": warned})
    assert changes(ask, "Old") == [("Move", "moved"), ("Warn", "deprecated"), ("Add", "added")]


def test_an_original_that_comes_back_keeps_its_past_from_its_copy(bare_repo, ask):
    bare_repo.commit("Add", {"a.py": CART})
    bare_repo.commit("Copy", {"b.py": CART})
    bare_repo.commit("Drop", {"a.py": None})
    bare_repo.commit("Revert", {"a.py": CART})
    assert changes(ask, "a.total") == [("Revert", "added"), ("Drop", "removed"), ("Add", "added")]
    assert changes(ask, "b.total") == [("Copy", "added")]


def test_a_members_name_in_another_file_does_not_make_it_older(ask, bare_repo):
    bare_repo.commit("Use", {"a.py": "rows = numbers.as_list()\n"})
    bare_repo.commit("Define", {"cart.py": CART.replace("total", "as_list")})
    assert ask.symbol("Cart.as_list")[0].remarks == ()


def test_a_field_is_told_by_its_line_and_not_by_prose_that_spells_it_out(ask, bare_repo):
    cart = "package a\n\n// Cart has a Limit.\ntype Cart struct {\n\tName string\n%s}\n"
    bare_repo.commit("Start", {"a.go": cart % ""})
    bare_repo.commit("Add", {"a.go": cart % "\tLimit int\n"})
    bare_repo.commit("Docs", {"README.md": "Set Cart.Limit.\n"})
    bare_repo.commit("Explain", {"a.go": cart % "\t// Zero means none.\n\tLimit int\n"})
    assert changes(ask, "Cart.Limit") == [("Explain", "changed"), ("Add", "added")]
    assert "line 7, where Cart first names it" in ask.symbol("Cart.Limit")[0].remarks[0]


def test_a_class_that_only_uses_a_field_does_not_own_it(ask, bare_repo):
    bare_repo.commit("Add", {"cart.py": CART.replace(", 2)", ", self.digits)")})
    with pytest.raises(DevmemError, match=r"Did you mean digits\?"):
        ask.symbol("Cart.digits")


def test_the_removal_of_its_neighbour_does_not_change_a_method(ask, bare_repo):
    one, two = (
        f"  /**\n   * Gives {name}.\n   */\n  int {name}() {{\n    return {name};\n  }}\n"
        for name in ("first", "second")
    )
    bare_repo.commit("Add", {"A.java": f"class A {{\n{one}\n{two}}}\n"})
    bare_repo.commit("Drop", {"A.java": f"class A {{\n{two}}}\n"})
    assert changes(ask, "second") == [("Add", "added")]
