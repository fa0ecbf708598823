"""Recognising the same text under another layout."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

_LAYOUT = str.maketrans("", "", " \t\r\n\f\"'`,;\\")
_LAYOUT_AND_BRACKETS = _LAYOUT | str.maketrans("", "", "()")
_LONE_PARAMETER = re.compile(r"\((\w+)\)(?==>)")
_TOKEN = re.compile(r"\w+|[^\w\s\"'`,;\\]")
_MOST_OCCURRENCES = 50


def squeeze(text: str) -> str:
    """Without anything that a formatter may add or drop."""
    return text.translate(_LAYOUT_AND_BRACKETS)


def is_reformatted(old: Sequence[str], new: Sequence[str]) -> bool:
    before, after = "".join(old), "".join(new)
    if len(old) != len(new) or _open_brackets(before) != _open_brackets(after):
        return squeeze(before) == squeeze(after)
    # Brackets come and go with wrapping. On lines that stay as they were, they mean something.
    before, after = (
        _LONE_PARAMETER.sub(r"\1", each.translate(_LAYOUT)) for each in (before, after)
    )
    return before == after


def _open_brackets(text: str) -> int:
    return text.count("(") - text.count(")")


def weigh(old: Sequence[str], new: Sequence[str]) -> int:
    """How many tokens came and went. Zero for reformatting."""
    if is_reformatted(old, new):
        return 0
    before, after = (Counter(_TOKEN.findall("\n".join(side))) for side in (old, new))
    return max(1, (before - after).total() + (after - before).total())


def likeness(one: str, other: str) -> float:
    """The share of their words that two texts have in common."""
    these, those = (Counter(re.findall(r"\w+", text)) for text in (one, other))
    return 2 * (these & those).total() / (these.total() + those.total() or 1)


class Passage:
    """Lines as one squeezed string, which stays the same however they are wrapped."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        self.keys = [squeeze(line) for line in lines]
        self._text = "".join(self.keys)
        self._starts = [0, *accumulate(map(len, self.keys))]
        self._breaks = set(self._starts)

    def find(self, other: "Passage", index: int) -> range | None:
        """The lines here that say what line `index` of `other` says."""
        key, start = other.keys[index], other._starts[index]
        found, at = [], self._text.find(key) if key else -1
        for _ in range(_MOST_OCCURRENCES):
            if at < 0:
                break
            if self._agrees(other, at, start, len(key)):
                found.append(at)
            at = self._text.find(key, at + 1)
        if not found:
            return None
        return self._rows(min(found, key=lambda each: abs(each - start)), len(key))

    def _agrees(self, other: "Passage", here: int, there: int, length: int) -> bool:
        """Whether the match extends both ways to where both passages break a line."""
        shift, first, last = there - here, here, here + length
        while not (first in self._breaks and first + shift in other._breaks):
            first -= 1
            if min(first, first + shift) < 0 or self._text[first] != other._text[first + shift]:
                return False
        while not (last in self._breaks and last + shift in other._breaks):
            if self._text[last : last + 1] != other._text[last + shift : last + shift + 1]:
                return False
            last += 1
        mine, theirs = self._rows(first, last - first), other._rows(first + shift, last - first)
        is_rewrapped = len(mine) > 1 or len(theirs) > 1
        return is_rewrapped or is_reformatted([self.lines[mine[0]]], [other.lines[theirs[0]]])

    def _rows(self, at: int, length: int) -> range:
        return range(
            bisect_right(self._starts, at) - 1, bisect_right(self._starts, at + length - 1)
        )
