"""Puts other people's text into markdown so that it stays text, and stays readable raw."""

import re
from collections.abc import Iterator

from devmem.base.text import printable

_CODE_SPAN = re.compile(r"(?<![`\\])(`{1,2})(?!`)([^`]{1,300})\1(?!`)")
_SPECIAL = re.compile(
    r"[`<]|\\(?=[^\w\s]|_|$)|(?<!\s)\*|\*(?!\s)|(?<![^\W_])_|_(?![^\W_])"
    r"|\](?=[(\[:])|&(?=#?\w+;)|~(?=~)"
)
_BLOCK_START = re.compile(r"^(\s*(?:(?:[-+*]|\d+[.)])\s+)*)(#(?=#*(?:\s|$))|>|[-=](?=[-= ]*$))")
_FENCE = re.compile(r"\s*(?:```|~~~)")


def text(value: str) -> str:
    """One line. Its `code spans` are kept, since nothing inside one is markup."""
    return _escape(" ".join(printable(value).split()))


def cell(value: str) -> str:
    return text(value).replace("|", r"\|")


def code(value: str) -> str:
    value = printable(value).replace("\n", " ")
    ticks = "`" * (_longest_ticks(value) + 1)
    padding = " " if "`" in value else ""
    return f"{ticks}{padding}{value}{padding}{ticks}"


def fence(value: str, language: str = "text") -> str:
    value = printable(value).strip("\n")
    ticks = "`" * max(3, _longest_ticks(value) + 1)
    return f"{ticks}{language}\n{value}\n{ticks}"


def quote(value: str) -> str:
    """A block quote that keeps the lines, lists and code of a commit message."""
    body = "\n\n".join(_blocks(printable(value).expandtabs(4).strip("\n").split("\n")))
    return "\n".join(f"> {line}".rstrip() for line in body.split("\n"))


def plain(markdown: str) -> str:
    """The text that `quote` or `text` was given."""
    return re.sub(r"(?m)^> ?|\\(?=[^\w\s]|_)", "", markdown)


def _blocks(lines: list[str]) -> Iterator[str]:
    block: list[str] = []
    fenced = False
    for line in [*lines, "```"]:
        is_fence = _FENCE.match(line) is not None and "`" not in line.strip().lstrip("`")
        if not is_fence and (fenced or line.strip()):
            block.append(line)
            continue
        if fenced or (block and all(each.startswith("    ") for each in block)):
            yield fence("\n".join(block), "")
        elif block:
            yield "\n".join(map(_escape, block))
        block, fenced = [], fenced != is_fence


def _escape(line: str) -> str:
    pieces, position = [], 0
    for span in _CODE_SPAN.finditer(line):
        pieces += [_SPECIAL.sub(r"\\\g<0>", line[position : span.start()]), span[0]]
        position = span.end()
    escaped = "".join(pieces) + _SPECIAL.sub(r"\\\g<0>", line[position:])
    if line.lstrip().startswith("* "):  # a bullet, not emphasis
        escaped = escaped.replace(r"\*", "*", line.startswith("*"))
    return _BLOCK_START.sub(r"\1\\\2", escaped)


def _longest_ticks(value: str) -> int:
    return max(map(len, re.findall("`+", value)), default=0)
