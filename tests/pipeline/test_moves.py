from textwrap import indent

import pytest

RISKS = "Risks & Tradeoffs"
TOTAL = "def total(prices):\n    kept = [p for p in prices if p]\n    return sum(kept)\n"
CART = "class Cart:\n" + indent(TOTAL, "    ")
PAY = "    def pay(self): pass\n"


def test_a_function_that_goes_into_a_new_class_is_no_longer_where_it_was(build_of):
    sections = build_of({"a.py": TOTAL}, {"a.py": CART}).sections
    assert "renamed `total` to `Cart.total`" in sections["Summary"]
    assert "Public and now renamed: `total`." in sections[RISKS]


def test_a_class_that_moves_whole_is_one_event(build_of):
    build = build_of({"a.py": CART + PAY, "b.py": "\n"}, {"a.py": "\n", "b.py": CART + PAY})
    assert build.sections["Summary"].endswith("`b.py`\n  - moved `Cart` here from `a.py`")


def test_a_method_that_is_lost_as_its_class_moves_is_removed(build_of):
    build = build_of({"a.py": CART + PAY, "b.py": "\n"}, {"a.py": "\n", "b.py": CART})
    assert "moved `Cart` here from `a.py`" in build.sections["Summary"]
    assert build.sections[RISKS] == "- Public and now removed: `Cart.pay`."


def test_a_signature_that_changes_as_it_moves_is_a_risk(build_of):
    after = {"a.py": "\n", "b.py": TOTAL.replace("(prices)", "(prices, tax)")}
    risks = build_of({"a.py": TOTAL, "b.py": "\n"}, after).sections[RISKS]
    assert risks == "- A public signature changed: `total`."


def test_the_default_exports_of_unrelated_files_are_not_a_move(build_of):
    after = {"a.js": None, "b.js": "export default [2, 3]\n"}
    assert (
        " moved" not in build_of({"a.js": "export default { a: 1 }\n"}, after).sections["Summary"]
    )


def test_mentions_of_a_moved_function_point_to_its_new_file(build_of):
    package, total = "package shop\n", "func total() {}\n"
    before = {"old.go": package + total, "new.go": package, "pay.go": package + "var A = total\n"}
    diagram = build_of(before, {"old.go": package, "new.go": package + total}).sections
    assert diagram["Architecture"].split("\n  ")[1:] == [
        'n1["new.go (modified)"]',
        'n2["old.go (modified)"]',
        'n3("pay.go")',
        'n3 -.->|"total"| n1\n```',
    ]


def test_a_signature_is_never_said_to_change_into_itself(build_of):
    code = "function total(prices) {}\n"
    sections = build_of({"a.js": code + "export { total }\n"}, {"a.js": code}).sections
    assert "changed `total`" in sections["Summary"]
    assert "existing calls may break: `total`" in sections[RISKS]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", TOTAL, "from money import total\n"),
        (
            "a.js",
            "function total(a) { return Money.total(a) }\nexport default { total }\n",
            "const { total } = Money\nexport default { total }\n",
        ),
    ],
)
def test_a_name_that_the_file_still_passes_on_is_no_loss(build_of, path, before, after):
    sections = build_of({path: before}, {path: after}).sections
    assert "removed `total`" in sections["Summary"]
    assert "Public and now removed" not in sections[RISKS]
