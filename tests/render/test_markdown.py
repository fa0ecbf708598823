import textwrap

import mistune
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devmem.render import markdown

parse = mistune.create_markdown(renderer=None, plugins=["strikethrough"])
PIECES = [*"`*_[]()<>!#&;\\~-=|: \n", "a", "b c", "<b>", "&amp;", "```", "    ", "](x)", "\n\n"]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
seeded = settings(derandomize=True, max_examples=400, deadline=None, database=None)
MARKUP = {"inline_html", "block_html", "link", "image", "heading", "strong", "emphasis"}


def kinds(tokens):
    for token in tokens:
        yield token["type"]
        yield from kinds(token.get("children", ()))


@seeded
@given(texts)
def test_a_line_of_text_never_becomes_markup(value):
    assert not MARKUP & set(kinds(parse(markdown.text(value))))


@seeded
@given(texts)
def test_a_quotation_never_becomes_markup_nor_leaves_its_quote(value):
    tokens = parse(markdown.quote(value))
    assert [token["type"] for token in tokens] == ["block_quote"]
    assert not MARKUP & set(kinds(tokens))


@seeded
@given(texts)
def test_code_stays_in_its_fence(value):
    (block,) = parse(markdown.fence(value))
    assert block["raw"].strip("\n") == value.strip("\n")


def test_ordinary_text_is_left_readable():
    line = "Use `a_b<c>` for snake_case, 2 * 3 > 5 & list[int] (#12)"
    assert markdown.text(line) == line
    assert markdown.quote("Why:\n* one\n- two\n\n    x = <y>") == (
        "> Why:\n> * one\n> - two\n>\n> ```\n>     x = <y>\n> ```"
    )


def test_indented_code_keeps_its_lines_without_a_blank_line_before_it():
    assert markdown.quote("Before:\n    f(*a)\n    g(<b>)\nis wrong") == (
        "> Before:\n>\n> ```\n>     f(*a)\n>     g(<b>)\n> ```\n>\n> is wrong"
    )


@pytest.mark.parametrize("message", ["- one\n    - two\n      goes on", "1.  one\n    goes on"])
def test_an_indented_line_of_a_list_is_not_code(message):
    assert markdown.quote(message) == textwrap.indent(message, "> ")


@pytest.mark.parametrize("line", ["~~~~~~", "  ~~~~~^~~", "- - -"])
def test_an_underline_stays_in_its_paragraph(line):
    message = f"Title\n{line}\nand prose"
    [quotation] = parse(markdown.quote(message))
    assert [token["type"] for token in quotation["children"]] == ["paragraph"]
    assert markdown.plain(markdown.quote(message)) == message


def test_a_longer_fence_holds_a_shorter_one():
    assert markdown.quote("````md\n```\n<b>\n```\n````") == "> ````\n> ```\n> <b>\n> ```\n> ````"


def test_a_quotation_is_read_back_with_the_backslashes_of_its_code():
    message = "Match `\\.` and <b>:\n\n    sed 's/\\./_/'"
    assert markdown.plain(markdown.quote(message)) == message


@seeded
@given(texts)
def test_a_line_of_text_is_read_back_as_it_was(value):
    assert markdown.plain(markdown.text(value)) == " ".join(value.split())
