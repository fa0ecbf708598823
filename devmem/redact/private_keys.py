"""Finds the body of a private key, whole or cut off, as a file or as string literals."""

import re
from collections.abc import Iterator

from devmem.redact.finding import MASK, Finding

_MARKER = r"-{4,5} ?(BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
# Between two lines of a key: quotes, escapes, operators, comment signs and armour headers.
_GLUE = (
    r"""(?:\\{1,2}[nr]|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}"""
    r"""|b?["'`]|(?:\+|//)(?=[\s"'])|[\s,.\\#*>]|-(?!---)){0,400}+"""
)
_LINE = rf"{_GLUE}({MASK}|[A-Za-z\d+/=][\w+/=-]*?(?=----|[^\w+/=-]|\Z))"
_FULL_LINE = 16


def find_private_keys(text: str) -> Iterator[Finding]:
    if "PRIVATE KEY" not in text:
        return
    covered = 0
    for marker in re.finditer(_MARKER, text):
        if marker[1] == "BEGIN":
            lines = _lines_after(text, marker.end())
        else:
            lines = _lines_before(text, covered, marker.start())
        covered = lines[-1][1] if lines and marker[1] == "BEGIN" else marker.end()
        if lines := [(start, end) for start, end in lines if text[start:end] != MASK]:
            yield Finding(lines[0][0], lines[-1][1], "private key", tuple(lines))


def _lines_after(text: str, position: int) -> list[tuple[int, int]]:
    lines: list[tuple[int, int]] = []
    line, end = re.compile(_LINE), re.compile(_GLUE + "-{4,5} ?END ")
    sure = 0
    # Short lines count only at the end: of a closed block, or alone after a full line.
    while len(lines) < sure + 4 and (match := line.match(text, position)):
        lines.append(match.span(1))
        position = match.end()
        if end.match(text, position):
            return lines
        is_tail = text[position : position + 1] in "\r\n\\\"'" and not match[1].isalpha()
        if len(match[1]) >= _FULL_LINE or (is_tail and len(lines) == sure + 1):
            sure = len(lines)
    return lines[:sure]


def _lines_before(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The body of a key whose beginning was cut off."""
    lines: list[tuple[int, int]] = []
    for match in reversed(list(re.compile(r"(?:\\n)?([\w+/=]+)").finditer(text, start, end))):
        if end - match.end() > 40 or (lines and len(match[1]) < 40):
            break
        lines.append(match.span(1))
        end = match.start()
    return lines[::-1] if any(stop - begin >= 40 for begin, stop in lines) else []
