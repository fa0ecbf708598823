"""Inline tokens to styled text."""

import re
from html.entities import html5
from urllib.parse import unquote

from devmem.base.text import one_line, printable
from devmem.render.terminal import styles
from devmem.render.terminal.parsing import Token
from devmem.render.terminal.styles import Span, combined, plain

_ENTITY = re.compile(r"&(?:#([0-9]{1,7})|#[xX]([0-9a-fA-F]{1,6})|\w{1,32});")
_SPACING = re.compile("[ \t\n\u2028\u2029]{2,}|[\t\n\u2028\u2029]")
_LINE_BREAK_TAG = re.compile(r"<br */?>", re.IGNORECASE)
# One definition can be referred to any number of times.
_LONGEST_ADDRESS = 500
_EMPHASES = {"strong": styles.BOLD, "emphasis": styles.ITALIC, "strikethrough": styles.STRUCK}


def inline_spans(
    tokens: list[Token], colour: bool, style: str = "", footnotes: dict[str, int] | None = None
) -> list[Span]:
    """A link's address follows its label, unless it can be numbered in `footnotes`."""
    spans: list[Span] = []

    def add(text: str, style: str) -> None:
        if text[:1] == " " and spans and spans[-1][0][-1] == " ":
            text = text[1:]
        if text and spans and spans[-1][1] == style and len(spans[-1][0]) < 1000:
            spans[-1] = spans[-1][0] + text, style
        elif text:
            spans.append((text, style))

    def walk(tokens: list[Token], style: str) -> None:
        for token in tokens:
            match kind := token["type"]:
                case "text":
                    add(literal(token["raw"]), style)
                case "softbreak":
                    add(" ", style)
                case "linebreak":
                    add("\n", "")
                case "codespan":
                    code = token["raw"].replace("\t", " ")
                    add(code if colour else f"`{code}`", combined(style, styles.CODE))
                case "inline_html":
                    if _LINE_BREAK_TAG.fullmatch(token["raw"]):
                        add("\n", "")
                    elif not token["raw"].startswith("<!--"):
                        add(literal(token["raw"]), style)
                case "image":
                    label = plain(inline_spans(token["children"], colour))
                    add(f"[image: {label}]" if label else "[image]", combined(style, styles.FAINT))
                case "link":
                    walk(token["children"], combined(style, styles.LINK))
                    address = _address(token)
                    if address and footnotes is not None:
                        add(f" [{footnotes.setdefault(address, len(footnotes) + 1)}]", styles.FAINT)
                    elif address:
                        add(f" ({address})", styles.FAINT)
                case _:
                    # Without its marks, struck text would read as if it still held.
                    mark = "~~" if kind == "strikethrough" and not colour else ""
                    add(mark, style)
                    walk(token["children"], combined(style, _EMPHASES[kind]))
                    add(mark, style)

    walk(tokens, style)
    return spans


def literal(text: str) -> str:
    """Entities decoded and spacing collapsed. An entity can spell a terminal escape."""
    if "&" in text:
        text = printable(_ENTITY.sub(_character, text))
    return _SPACING.sub(" ", text)


def _character(entity: re.Match[str]) -> str:
    if not entity.lastindex:
        return html5.get(entity[0][1:], entity[0])
    point = int(entity[1]) if entity[1] else int(entity[2], 16)
    return "\ufffd" if point > 0x10FFFF or 0xD800 <= point <= 0xDFFF else chr(point)


def _address(link: Token) -> str:
    """Empty where it would add nothing: it is the label, a place on this page, or a badge's."""
    address = one_line(link["attrs"]["url"][: _LONGEST_ADDRESS + 1], _LONGEST_ADDRESS)
    children = link["children"]
    if address.startswith("#") or [child["type"] for child in children] == ["image"]:
        return ""
    label = unquote(plain(inline_spans(children, colour=True)))
    bare = re.sub(r"^(?:https?://|mailto:|\./)", "", address)
    return "" if label.rstrip("/") in (unquote(a).rstrip("/") for a in (address, bare)) else address
