import pytest

FILES, RISKS = "Files Changed", "Risks & Tradeoffs"


def test_a_file_that_holds_only_a_byte_order_mark_gets_a_build(build_of):
    assert build_of({}, {"Empty.cs": "\ufeff"}).sections[FILES] == "- `Empty.cs`: added, +1"


def test_saving_with_a_byte_order_mark_and_crlf_changes_only_whitespace(build_of):
    build = build_of({"a.py": "A = 1\n"}, {"a.py": "\ufeffA = 1\r\n"})
    assert build.sections[FILES].endswith("whitespace only")


def test_a_removed_section_is_not_put_under_the_heading_above_it(build_of):
    first, second, third = "# Buy\n\nPay.\n\n", "# Post\n\nFree.\n\n", "# Return\n\nNever.\n"
    build = build_of({"a.md": first + second + third}, {"a.md": first + third})
    assert build.sections[FILES].endswith('under "Post"')


def test_front_matter_is_not_a_heading(build_of):
    page = "---\ntitle: Socks\nlayout: post\n---\n\nWarm.\n"
    build = build_of({"a.md": page}, {"a.md": page.replace("Warm", "Dry")})
    assert "under" not in build.sections[FILES]


@pytest.mark.parametrize(
    "comment",
    [
        "# Rounded here because the bank refuses half cents,\n# as a rule.\n",
        "# Rounded here because the bank refuses half cents as a rule.\n",
        "# TODO: add the tax\n# as a rule.\n",
    ],
)
def test_an_edited_comment_is_neither_a_reason_nor_newly_left_open(build_of, comment):
    before = f"A = 1\n{comment}B = 2\n"
    build = build_of({"a.py": before}, {"a.py": before.replace("rule", "habit")})
    assert "new comment" not in build.sections["Summary"]
    assert build.sections[RISKS] == "None found."


@pytest.mark.parametrize(("new", "written"), [("tax/index.js", "./tax"), ("vat.js", "./vat")])
def test_an_import_follows_the_file_that_was_renamed(build_of, new, written):
    cart = "import rate from './tax'\nexport const total = (n) => n * rate\n"
    before = {"cart.js": cart, "tax.js": "export default 1\n"}
    after = {"cart.js": cart.replace("./tax", written).replace("*", "+"), "tax.js": None}
    diagram = build_of(before, after | {new: before["tax.js"]}).sections["Architecture"]
    assert diagram.split("\n  ")[2:] == [f'n2["{new} (renamed)"]', "n1 --> n2\n```"]
