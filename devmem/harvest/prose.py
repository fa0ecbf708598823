"""Sentences, and text without its markup."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import accumulate

from msgspec import Struct

MAX_LENGTH = 600

_MARKUP = re.compile(
    r"(?P<code>`[^`]*`)"
    r"|\[?!\[[^\[\]]*\]\([^()]*\)(?:\]\([^()]*\))?|\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]"
    r"|\[(?P<label>[^\[\]]+)\]\((?:mdc:)?(?P<target>[^()\s]*)\)"
    r"|(?<![\w/*])\*\*(?=[^\s/*])|(?<=[^\s/*])\*\*(?![/*])"
    r"|</?(?:a|b|br|details|div|em|h\d|i|img|kbd|p|strong|sub|summary|sup)(?: [^<>]*)?/?>"
)
_SENTENCE_END = re.compile(
    r"`[^`]*`|(?P<end>[。！？]|[.!?](?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<! \d\.)(?<!^\d\.)"
    r"[*\"')]{0,3} ++(?![a-z]))"
)


class Passage(Struct, frozen=True):
    text: str
    first: int
    last: int


def plain(markdown: str) -> str:
    has_markup = "*" in markdown or "[" in markdown or "<" in markdown
    return " ".join((_MARKUP.sub(_unmarked, markdown) if has_markup else markdown).split())


def sentences(rows: list[str], first: int) -> list[Passage]:
    """Of the lines from `first` on, still with their markup."""
    text = " ".join(rows)
    row_ends = list(accumulate(len(row) + 1 for row in rows))
    found, start = [], 0
    for end in (*(each.end() for each in _SENTENCE_END.finditer(text) if each["end"]), len(text)):
        while start < end:
            stop = end
            if end - start > 2 * MAX_LENGTH:
                stop = text.rfind(" ", start, start + MAX_LENGTH) + 1 or start + MAX_LENGTH
            if sentence := text[start:stop].rstrip():
                lines = (first + bisect(row_ends, at) for at in (start, start + len(sentence) - 1))
                found.append(Passage(sentence, *lines))
            start = stop
    return found


def joined(parts: list[Passage], separator: str = " ") -> Passage:
    return Passage(separator.join(part.text for part in parts), parts[0].first, parts[-1].last)


def packed(parts: Iterable[Passage], separator: str = " ") -> Iterator[Passage]:
    """Neighbours joined, as far as the length of an atom allows."""
    held: list[Passage] = []
    length = 0
    for part in parts:
        if held and length + len(part.text) > MAX_LENGTH:
            yield joined(held, separator)
            held, length = [], 0
        held.append(part)
        length += len(part.text) + len(separator)
    if held:
        yield joined(held, separator)


def _unmarked(markup: re.Match[str]) -> str:
    label, target = markup["label"], markup["target"]
    if not label:
        return markup["code"] or (" " if markup[0].startswith("<br") else "")
    label = plain(label)
    if target.startswith("#"):
        return label
    return target if target.endswith(label.strip("`")) else f"{label} ({target})"
