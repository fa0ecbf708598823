import re

import mistune
import pytest
from hypothesis import given
from hypothesis import strategies as st

from devmem.records.build import FORMAT, STATIC, SUMMARY, Build, BuildData
from devmem.records.graph import Link, Node
from devmem.render.build_page import build_page
from devmem.render.inert import inert
from devmem.render.markdown import code, fence, quote, text
from devmem.render.mermaid import flowchart

LIVE = ["<img src=x>", "![a](http://h/i.png)", "[a](http://h)", "[a]: http://h", "![a]", "<!--"]
PIECES = [*LIVE, "`", "``", "```", "~~~", "\\", "\n", "\n\n", "> ", "- ", "    ", " ", "a"]
markup = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
to_html = mistune.create_markdown(escape=False, plugins=["table"])


def is_live(markdown):
    return re.search(r"<(?:img|a |!--)", to_html(markdown))


def page(summary, *folded):
    data = BuildData(FORMAT, "a" * 40, 1, STATIC, title="Add a cart")
    return Build(data, {SUMMARY: summary}, folded=folded)


@pytest.mark.parametrize(
    "summary",
    [
        *LIVE,
        "`\n`<img src=x>`",
        "~~~\n```\n~~~\n<img src=x>\n```",
        "```\n ````\n<img src=x>\n```",
        "> ```\n<img src=x>\n> ```",
        "| a | b |\n|---|---|\n| `a | <img src=x>` |",
    ],
)
def test_a_teammates_sections_stay_text_in_a_page(summary):
    assert not is_live(build_page(page(summary), 1))
    assert not is_live(build_page(page("Mine", page(summary)), 1))


@given(markup)
def test_no_markup_gets_through(value):
    assert not is_live(inert(value))


@given(markup)
def test_what_devmem_writes_is_unchanged(value):
    name = value or "a"
    chart = flowchart([Node(name, name, "touched")], [Link(name, name, "mentions", name)])
    for ours in (text(value), quote(value), fence(value), code(name), fence(chart, "mermaid")):
        assert inert(ours) == ours


def test_a_diagram_that_is_not_ours_is_shown_as_text():
    chart = 'flowchart LR\n  n1@{ img: "http://h/i.png" }'
    assert inert(fence(chart, "mermaid")) == fence(chart)
