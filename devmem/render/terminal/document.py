"""Lays out a markdown document for a terminal."""

import re

from devmem.render.terminal import styles
from devmem.render.terminal.inline import inline_spans, literal
from devmem.render.terminal.parsing import Token, parse
from devmem.render.terminal.styles import Span, paint, painted, plain
from devmem.render.terminal.tables import table_lines
from devmem.render.terminal.wrapping import bounded, columns, fold, wrap

# Indents and borders give way before the text gets narrower than this.
_NARROWEST_TEXT = 8
_BULLETS = "•◦"
_UNDERLINES = {1: "═", 2: "─"}
_DIFF_STYLES = (
    (("diff ", "index ", "+++ ", "--- "), styles.BOLD),
    (("@@",), styles.CODE),
    (("+",), styles.ADDED),
    (("-",), styles.REMOVED),
)
_HTML_COMMENT = re.compile(r"<!--(?:-?>|.*?(?:-->|\Z))", re.DOTALL)


def render_markdown(text: str, *, width: int, colour: bool) -> str:
    """Lines of at most `width` columns, each ending in a newline; empty if nothing shows."""
    width = max(width, 1)
    return "".join([bounded(line, width) + "\n" for line in _blocks(parse(text), width, colour)])


def _blocks(tokens: list[Token], width: int, colour: bool, *, tight: bool = False) -> list[str]:
    lines: list[str] = []
    for token in tokens:
        if block := _block(token, width, colour):
            if lines and not tight:
                lines.append("")
            lines += block
    return lines


def _block(token: Token, width: int, colour: bool) -> list[str]:
    match token["type"]:
        case "paragraph" | "block_text":
            return _paragraph(inline_spans(token["children"], colour), width, colour)
        case "heading":
            return _heading(token, width, colour)
        case "list":
            return _list(token, width, colour)
        case "block_quote":
            return _quote(token, width, colour)
        case "block_code":
            return _code(token, width, colour)
        case "table":
            return table_lines(token, width, colour)
        case "thematic_break":
            return [paint("─" * width, styles.FAINT, colour)]
        case "block_html":
            return _paragraph(_html_spans(token["raw"]), width, colour)
    return []


def _paragraph(spans: list[Span], width: int, colour: bool) -> list[str]:
    return [painted(line, colour) for line in wrap(spans, width)]


def _html_spans(source: str) -> list[Span]:
    """Tags are faint, so that the words between them stand out."""
    pieces = re.split(r"(<[^<>]*+>)", _HTML_COMMENT.sub("", source).strip())
    return [
        ("\n".join(map(literal, piece.split("\n"))), styles.FAINT if index % 2 else "")
        for index, piece in enumerate(pieces)
    ]


def _heading(token: Token, width: int, colour: bool) -> list[str]:
    level = token["attrs"]["level"]
    spans = inline_spans(token["children"], colour, styles.HEADING if level <= 3 else styles.BOLD)
    if level not in _UNDERLINES:
        return _paragraph(spans if colour else [("#" * level + " ", ""), *spans], width, colour)
    lines = wrap(spans, width)
    length = min(width, max((columns(plain(line)) for line in lines), default=0))
    underline = [[(_UNDERLINES[level] * length, styles.MARKER)]] if length else []
    return [painted(line, colour) for line in lines + underline]


def _list(token: Token, width: int, colour: bool) -> list[str]:
    items, attributes = token["children"], token["attrs"]
    first = attributes.get("start", 1)
    digits = len(str(first + len(items) - 1))
    lines: list[str] = []
    for number, item in enumerate(items, first):
        ordered = attributes["ordered"]
        marker = f"{number:>{digits}}." if ordered else _BULLETS[attributes["depth"] % 2]
        if item["type"] == "task_list_item":
            box = "[✓]" if item["attrs"]["checked"] else "[ ]"
            marker = f"{marker} {box}" if ordered else box
        if lines and not token["tight"]:
            lines.append("")
        indent = len(marker) + 1
        if width - indent < _NARROWEST_TEXT:
            lines += _paragraph([(marker, styles.MARKER)], width, colour)
            lines += _blocks(item["children"], width, colour, tight=True)
            continue
        top, *rest = _blocks(item["children"], width - indent, colour, tight=token["tight"]) or [""]
        lines.append(f"{paint(marker, styles.MARKER, colour)} {top}".rstrip(" "))
        lines += [line and " " * indent + line for line in rest]
    return lines


def _quote(token: Token, width: int, colour: bool) -> list[str]:
    if width - 2 < _NARROWEST_TEXT:
        return _blocks(token["children"], width, colour)
    border = paint("┃", styles.MARKER, colour)
    lines = _blocks(token["children"], width - 2, colour)
    return [f"{border} {line}" if line else border for line in lines]


def _code(token: Token, width: int, colour: bool) -> list[str]:
    source = token["raw"].rstrip("\n").expandtabs(4)
    if width < 6:
        return _paragraph([(source, "")], width, colour)
    is_diff = token.get("attrs", {}).get("info", "").lower().startswith(("diff", "patch"))
    border, continued = paint("│", styles.FAINT, colour), paint("│ ↪", styles.FAINT, colour)
    lines = []
    for line in source.split("\n"):
        style = (
            next((s for marks, s in _DIFF_STYLES if line.startswith(marks)), "") if is_diff else ""
        )
        first, *rest = list(fold(line.rstrip(" "), width - 2, width - 4)) or [""]
        lines.append(f"{border} {paint(first, style, colour)}" if first else border)
        lines += [f"{continued} {paint(piece, style, colour)}" for piece in rest]
    return lines
