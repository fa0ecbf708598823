"""Puts other people's text into markdown so that it stays text, and stays readable raw."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from devmem.base.text import printable

_CODE_SPAN = r"(?P<span>(?<![`\\])(?P<ticks>`{1,2})(?!`)[^`\n]{1,300}(?P=ticks)(?!`))"
_SPECIAL = re.compile(
    _CODE_SPAN + r"|[`<]|\\(?=[^\w\s]|_|$)|(?<=\S)\*|\*(?!\s)|(?<![^\W_])_|_(?![^\W_])"
    r"|\](?=[(\[:])|&(?=#?\w+;)|~(?=~)"
)
# What would start a rule, a heading or a quote: at the start of a line, or after its bullets.
_BLOCK_START = re.compile(
    r"^(\s*+(?:(?=[-= ]++$)|(?:(?:[-+*]|\d+[.)])\s+)*+))(#(?=#*(?:\s|$))|>|[-=](?=[-= ]*+$))"
)
_BULLET = re.compile(r" *(?:[-+*]|\d+[.)]) ")
# A longer row of tildes underlines a title, or the place of an error.
_OPENING_FENCE = re.compile(r" *(`{3,}+(?!.*`)|~~~(?=\w*$))")
_FENCED = r"(?ms:^(?P<fence>`{3,})\n(?P<code>.*?)\n(?P=fence)$)"
_WRITTEN = rf"{_FENCED}|{_CODE_SPAN}|\\(?P<escaped>[^\w\s]|_)"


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
    lines = printable(value).expandtabs(4).split("\n")
    blocks = []
    for kind, run in groupby(zip(_kinds(lines), lines, strict=True), key=lambda each: each[0]):
        if kind == "code":
            blocks.append(fence("\n".join(line for _, line in run), ""))
        elif kind == "prose":
            blocks.append("\n".join(_escape(line) for _, line in run))
    return "\n".join(f"> {line}".rstrip() for line in "\n\n".join(blocks).split("\n"))


def plain(markdown: str) -> str:
    """The text that `quote` or `text` was given, without the fences around its code."""
    unquoted = re.sub(r"(?m)^> ?", "", markdown)
    return re.sub(_WRITTEN, lambda found: found[found.lastgroup or 0], unquoted)


def _kinds(lines: list[str]) -> Iterator[Literal["prose", "code", "gap"]]:
    """Unlike in markdown, indented code needs no blank line before it: people leave none."""
    opener, in_list = "", False
    for line in lines:
        if opener:
            if opener in line and not line.strip(f" {opener}"):
                opener = ""
            yield "code" if opener else "gap"
        elif found := _OPENING_FENCE.match(line):
            opener, in_list = found[1], False
            yield "gap"
        elif not line.strip():
            in_list = False
            yield "gap"
        elif line.startswith("    ") and not in_list:
            yield "code"
        else:
            in_list = in_list or bool(_BULLET.match(line))
            yield "prose"


def _escape(line: str) -> str:
    escaped = _SPECIAL.sub(lambda found: found["span"] or f"\\{found[0]}", line)
    return _BLOCK_START.sub(r"\1\\\2", escaped)


def _longest_ticks(value: str) -> int:
    return max(map(len, re.findall("`+", value)), default=0)
