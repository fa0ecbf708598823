"""A Word document's paragraphs, tables and footnotes."""

from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from devmem.docs.readers.docx.package import attribute, load_parts
from devmem.docs.readers.docx.styles import Role, Styles
from devmem.docs.readers.syntax import heading, literal, numbered, table
from devmem.records.docs import Document
from devmem.render.markdown import fence

_LONGEST_TITLE = 120
_CHARACTERS = {"p": "\n", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read(content: bytes, charset: str) -> Document:
    parts = load_parts(content)
    items = list(_items(parts["document"], Styles(parts)))
    blocks: list[str] = []
    for is_code, group in groupby(items, lambda item: item[0].is_code):
        if is_code:
            blocks.append(fence("\n".join(text for _, text in group), ""))
        else:
            blocks += numbered(text for _, text in group)
    for note in parts.get("footnotes", ()):
        if text := _text(note).strip():
            blocks.append(f"[{attribute(note, 'id')}] {literal(text)}")
    # Few documents use the Title style, and their first heading is "Introduction".
    first = next(filter(None, (_text(each).strip() for each in parts["document"].iter("p"))), "")
    return Document(first if len(first) <= _LONGEST_TITLE else "", "\n\n".join(blocks))


def _items(parent: Element, styles: Styles) -> Iterator[tuple[Role, str]]:
    """Markdown, except for lines of code, which are as they were typed."""
    for child in filter(len, parent):  # an empty element has no text
        if child.tag == "p":
            role, text = styles.role(child), _text(child)
            if role.is_code:
                yield role, text
            elif text.strip() and not role.is_contents:
                level, text = role.heading_level, text.strip()
                yield role, heading(level, text) if level else role.prefix + literal(text)
        elif child.tag == "tbl" and len([*_outermost(child, "tc")]) > 1:  # one is only a frame
            rows = [[*map(_text, _outermost(row, "tc"))] for row in _outermost(child, "tr")]
            yield Role(), table(rows)
        else:
            yield from _items(child, styles)


def _outermost(parent: Element, tag: str) -> Iterator[Element]:
    """A row or a cell may be wrapped in a content control."""
    for child in parent:
        yield from [child] if child.tag == tag else _outermost(child, tag)


def _text(element: Element) -> str:
    pieces = []
    for each in element.iter():
        if each.tag == "t":
            pieces.append(each.text or "")
        elif each.tag == "tab" and not each.attrib:  # with attributes, it defines a tab stop
            pieces.append("\t")
        elif each.tag == "footnoteReference":
            pieces.append(f"[{attribute(each, 'id')}]")
        else:
            pieces.append(_CHARACTERS.get(each.tag, ""))
    return "".join(pieces).removeprefix("\n")
