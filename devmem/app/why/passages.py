"""The pieces of prose that a commit brought: in its message, changelog, docs and comments."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Literal

from msgspec import Struct

from devmem.analysis.message import parse_message
from devmem.app.why.comments import comment_rows
from devmem.app.why.edits import Edit
from devmem.pipeline.reasons import is_reworded

Origin = Literal["message", "changelog", "merge", "docs", "comment"]
QUOTE_LENGTH = 600
_MOST_PER_FILE = 200
_LONGEST_LEAD_IN = 10
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?][)\"']? |\n")
_ITEM = re.compile(r"\s*(?:[-*+]|\d{1,2}[.)])\s+(?=\S)")
# Headings, rules, directives, tables, footnotes, check lists and front matter.
_FURNITURE = re.compile(
    r"\s*(?:#{1,6} |([-=~^*_+`#])\1{2,}\s*$|\.\. |\||\[[^\]]+\](?::| - | ?http)|[-*] \[[ xX]\]"
    r"|</?\w+[^>]*>\s*$|[\"']?[@\w/-]+[\"']?: *(?:major|minor|patch)$"
    r"|(?:Unreleased|Released \S+)$)"
)
_UNSPOKEN = re.compile(
    r"(?ms)<!--.*?(?:-->|\Z)|^#? ?Conflicts:\n(?:#?[ \t]+[^\n]*\n?|#?\n)*"
    r"|^updated-dependencies:.*?(?:^\.{3}$|\Z)|^(?i:thank(?:s| you)|cc)\b[^\n.]{0,60}\.?$"
)
_BECAUSE = re.compile(r"\b(?:because|since|so that|otherwise|to avoid|to prevent)\b")
_CODE = re.compile(r"(?:[{}]|\);|\w\(.*\))\s*$|^\s*(?:\$ |(?:\w+ )?[\w.]+ :?= )")
_DIRECTIVE = re.compile(
    r":\w|>>>|(?:noqa|type:|pragma|eslint|nolint|pylint|go:|\+build|prettier-|biome-|deno-)"
    r"|.*(?:copyright|spdx-|licen[sc]e|\bAS IS\b)",
    re.IGNORECASE,
)


class Passage(Struct, frozen=True):
    """Not redacted yet. Only its white space differs from what was written."""

    origin: Origin
    text: str
    path: str = ""
    lines: tuple[int, int] = (0, 0)
    is_item: bool = False
    """One of a list, and so about only a part of the commit."""
    is_follow_up: bool = False
    """In a squash, the body of a commit after the first, which often only answers a review."""


class _Block(Struct):
    first: int
    last: int
    texts: list[str]
    marker: str
    """Of a list item."""

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.texts).split())


def message_passages(body: str, origin: Origin) -> list[Passage]:
    """Each paragraph or item, with those that follow it as far as there is room."""
    rows = _UNSPOKEN.sub("", body).split("\n")
    blocks = [block for block in islice(_blocks(rows), _MOST_PER_FILE) if not _is_code(block)]
    passages, titles = [], 0
    for index, block in enumerate(blocks):
        text = block.text
        titles += block.marker == "*" and blocks[0].marker == "*"
        for before, following in pairwise(blocks[index:]):
            is_apart = any(row.strip() for row in rows[before.last : following.first - 1])
            is_full = len(text) + len(following.text) > QUOTE_LENGTH < 2 * len(text)
            # A server's squash puts a star before the title of each commit.
            is_title = following.marker == "*" and not (text.endswith(":") or "\n* " in text)
            if is_apart or is_full or is_title or block.marker == "*":
                break
            text += "\n" + f"{following.marker} {following.text}".lstrip()
        if "\n" in text:
            text = f"{block.marker} {text}".lstrip()
        if not (block.marker == "*" and parse_message(text).type and not _BECAUSE.search(text)):
            is_item = block.marker == "*"
            is_follow_up = titles > 1 and not is_item
            passages.append(Passage(origin, text, is_item=is_item, is_follow_up=is_follow_up))
    return passages


def file_passages(edit: Edit) -> list[Passage]:
    """Those that the commit wrote, and did not merely touch up or move."""
    origin: Origin = "comment"
    if edit.kind in ("changelog", "docs"):
        origin = "changelog" if edit.kind == "changelog" else "docs"
    if not edit.added:
        return []
    # Changelogs are long, and grow in one place.
    start = _paragraph_start(edit.lines, min(edit.added)) if origin == "changelog" else 0
    rows = edit.lines[start : max(edit.added) + 20]
    passages, key_lines = [], edit.key_lines()
    for block in _blocks(list(comment_rows(rows)) if origin == "comment" else rows, start):
        span = range(block.first, block.last + 1)
        if 2 * len(edit.added.intersection(span)) < len(span) or not key_lines.isdisjoint(span):
            continue
        text = block.text
        written = " ".join(edit.lines[number - 1] for number in span if number in edit.added)
        if is_reworded(written, edit.removed_near(span)) or re.match("@(?!deprecated)", text):
            continue
        if origin == "changelog" or not (_DIRECTIVE.match(text) or _is_code(block)):
            lines = (block.first, block.last)
            passages.append(Passage(origin, text, edit.path, lines, bool(block.marker)))
    return passages[:_MOST_PER_FILE]


def without_lead_in(text: str) -> str:
    """Without last words such as "This input:", which announce what is not quoted."""
    text = text.rstrip()
    while text.endswith(":"):
        start = max((found.end() for found in _SENTENCE_END.finditer(text)), default=0)
        last = text[start:]
        if _BECAUSE.search(last) or len(last.split()) > _LONGEST_LEAD_IN:
            return f"{text.rstrip(': ')} …"
        text = text[:start].rstrip()
    return text


def _is_code(block: _Block) -> bool:
    # Javadoc's `{@link Other}` ends as code does.
    code = [row for row in block.texts if "{@" not in row and _CODE.search(row[-200:])]
    return 2 * len(code) > len(block.texts)


def _paragraph_start(rows: Sequence[str], line: int) -> int:
    index = line - 1
    while index and rows[index].strip() and not _ITEM.match(rows[index]):
        index -= 1
    return index


def _blocks(rows: Sequence[str], offset: int = 0) -> Iterator[_Block]:
    """Paragraphs and list items, without headings and fenced code."""
    block, is_fenced = None, False
    for number, row in enumerate(rows, offset + 1):
        is_fence = row.lstrip().startswith("```")
        is_fenced ^= is_fence
        is_gap = is_fence or is_fenced or not row.strip() or _FURNITURE.match(row)
        marker = None if is_gap else _ITEM.match(row)
        if block and (is_gap or marker):
            is_heading = len(block.texts) == 1 and re.fullmatch(r"([-=~^])\1{2,}\s*", row)
            if not is_heading:
                yield block
            block = None
        if not is_gap:
            block = block or _Block(number, number, [], marker[0].strip() if marker else "")
            block.texts.append(row[marker.end() :] if marker else row)
            block.last = number
    if block:
        yield block
