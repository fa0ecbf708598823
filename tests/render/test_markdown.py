import mistune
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
