import re
import subprocess
import sys

import pytest
import wcwidth
from hypothesis import given, settings
from hypothesis import strategies as st

from devmem.render.terminal.document import render_markdown

STYLE = re.compile(r"\x1b\[[\d;]+m")
TABLE = "| File | Lines | Why |\n|-|-:|-|\n| a.py | 7 | parses the input and checks it |\n"


def lines(text, width=40, colour=False):
    return render_markdown(text, width=width, colour=colour).splitlines()


def test_headings_and_code_stand_out_without_colour():
    text = "# One\n## Two\n### Three\nRun `x` **now**, ~~not y~~."
    expected = "One\n═══\n\nTwo\n───\n\n### Three\n\nRun `x` now, ~~not y~~.\n"
    assert render_markdown(text, width=40, colour=False) == expected


def test_styles_end_with_each_line_and_stay_out_of_borders():
    assert lines("> **alpha beta `x`**", 10, colour=True) == [
        "\x1b[35m┃\x1b[0m \x1b[1malpha\x1b[0m",
        "\x1b[35m┃\x1b[0m \x1b[1mbeta \x1b[0m\x1b[1;36mx\x1b[0m",
    ]


def test_lists_hang_and_numbers_align():
    assert lines("9. one two three four\n   - [x] done\n   - five six seven\n10. ten", 18) == [
        " 9. one two three",
        "    four",
        "    [✓] done",
        "    ◦ five six",
        "      seven",
        "10. ten",
    ]


def test_links_show_an_address_only_where_it_adds_something():
    text = "[docs](https://a.test/d) <https://a.test> [top](#top) [![CI](b.svg)](https://a.test)"
    assert lines(text, 80) == ["docs (https://a.test/d) https://a.test top [image: CI]"]


def test_a_long_path_breaks_at_a_slash():
    assert lines("see some/very/long/path/to/a/file", 20) == [
        "see some/very/long/",
        "path/to/a/file",
    ]


def test_code_is_bordered_and_folded_without_loss():
    assert lines("```mermaid\n\ta &amp; \\_\n\n0123456789abcdefghij\n```", 16) == [
        "│     a &amp; \\_",
        "│",
        "│ 0123456789abcd",
        "│ ↪ efghij",
    ]


def test_diffs_are_coloured():
    removed, added = lines("```diff\n-a\n+b\n```", colour=True)
    assert removed.endswith("\x1b[31m-a\x1b[0m")
    assert added.endswith("\x1b[32m+b\x1b[0m")


def test_a_table_shrinks_its_widest_column():
    assert lines(TABLE, 30) == [
        "File  Lines  Why",
        "────  ─────  ─────────────────",
        "a.py      7  parses the input",
        "             and checks it",
    ]


def test_a_table_too_wide_for_columns_becomes_records():
    assert lines(TABLE, 24) == [
        "File: a.py",
        "Lines: 7",
        "Why: parses the input",
        "  and checks it",
    ]


def test_ragged_rows_and_escaped_pipes_stay_in_the_table():
    assert lines("a | b\n-|-\n| `x\\|y` |\n| \\\\ | 2 | 3 |\n| | \\|\n# h|") == [
        *("a      b", "─────  ─────", "`x|y`", "\\      2 | 3", "       |"),
        *("", "h|", "══"),
    ]


def test_addresses_in_a_table_become_footnotes():
    assert lines("|Tool|\n|-|\n|[rg](https://a.test)|")[2:] == ["rg [1]", "", "[1] https://a.test"]


def test_wide_text_wraps_without_spaces_and_keeps_punctuation_attached():
    assert lines("日本語です。次の文", 10) == ["日本語で", "す。次の文"]


def test_graphemes_are_never_split():
    family, accent = "👨\u200d👩\u200d👧", "e\u0301"
    assert lines(family * 3, 5) == [family * 2, family]
    assert lines(accent * 5, 3) == [accent * 3, accent * 2]


def test_escapes_and_entities_are_literal_except_in_code():
    text = r"\_a\_ \<b> \| &amp;lt; \&amp; &#x41; &copy=1; `\_&amp;`"
    assert lines(text, 80) == [r"_a_ <b> | &lt; &amp; A &copy=1; `\_&amp;`"]


def test_comments_are_hidden_and_other_html_shows():
    text = "<!-- data\n\nmore -->\n\na <!-- b --> <kbd>c</kbd>\n\n<div>\nd<!-- e -->\n</div>"
    assert lines(text) == ["a <kbd>c</kbd>", "", "<div>", "d", "</div>"]
    assert render_markdown("<!-- only -->", width=40, colour=True) == ""


def test_front_matter_is_shown_as_data():
    assert lines("---\ntype: decision\n---\nUse tabs.") == ["│ type: decision", "", "Use tabs."]


@pytest.mark.parametrize(
    "escape", ["\x1b[2J", "&#27;[2J", "&#x1b;]0;title&#7;", "&#x9b;", "&#x202e;", "&#13;"]
)
def test_terminal_escapes_are_stripped_however_spelled(escape):
    assert lines(f"a{escape}b", colour=True) == ["ab"]


@pytest.mark.parametrize(
    "start",
    [">" * 5000, "- " * 5000, "> a\n- b\n" * 2000, "*a [" * 3000, "# a" + " " * 200_000, "\ud800"],
    ids=["quotes", "lists", "alternating", "inline", "heading", "surrogate"],
)
def test_extreme_input_still_shows_its_text(start):
    assert "end" in render_markdown(f"{start} end", width=30, colour=False)


def test_everyday_text_does_not_import_wcwidth():
    program = (
        "import sys; from devmem.render.terminal.document import render_markdown as render;"
        "render('- caf\\xe9 \\u2192 ' * 9, width=20, colour=True); print('wcwidth' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


PIECES = [
    *(
        "\n",
        "\n\n",
        " ",
        "\t",
        "> ",
        "- ",
        "- [x] ",
        "10. ",
        "# ",
        "### ",
        "```\n",
        "`",
        "**",
        "~~",
    ),
    *("|a|b|\n|-|:-:|\n|", "|", "<br>", "<div>", "[a](b/c)", "&#27;", "&#10;", "\x1b[1m", "\\"),
    *(
        "word",
        "x" * 30,
        "日本語。",
        "e\u0301",
        "❤\ufe0f",
        "🇩🇪",
        "👩\u200d💻",
        "\u200b",
        "🏽",
        "हिन्दी",
    ),
]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.integers(1, 50), st.booleans()
)
def test_no_line_exceeds_the_width(text, width, colour):
    for line in lines(text, width, colour):
        visible = STYLE.sub("", line) if colour else line
        assert "\x1b" not in visible
        assert wcwidth.width(visible) <= width
