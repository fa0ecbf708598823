"""Finds a value that is known to be secret wherever else it stands."""

import re
from collections.abc import Collection, Iterator, Mapping

from devmem.redact import values
from devmem.redact.finding import Finding

_SHORTEST = 6
# Past this many values, one walk over the text is cheaper than a search for each.
_MANY = 200


def find_repeats(text: str, labels: Mapping[str, str]) -> Iterator[Finding]:
    """`labels` maps each value to its label."""
    wanted = {
        piece: label
        for value, label in labels.items()
        for piece in _pieces(value)
        if values.is_distinctive(piece)
    }
    for start, value in (_walk if len(wanted) > _MANY else _search)(text, wanted):
        end = start + len(value)
        before = text[max(0, start - 2) : start]
        is_escape = before.startswith("\\") and len(before) == 2
        neighbours = ("" if is_escape else before[-1:]) + text[end : end + 1]
        # A short value may be part of a longer word by chance.
        if len(value) >= 16 or not re.search(r"[A-Za-z\d]", neighbours):
            yield Finding(start, end, wanted[value])


def _pieces(value: str) -> list[str]:
    """A key of many lines may be wrapped or quoted otherwise elsewhere."""
    if "\n" in value or "\\n" in value:
        lines = re.findall(r"[\w+/=]{16,}", value.replace("\\n", "\n"))
        return lines or [value]
    return [value]


def _search(text: str, wanted: Collection[str]) -> Iterator[tuple[int, str]]:
    for value in wanted:
        start = text.find(value)
        while start >= 0:
            yield start, value
            start = text.find(value, start + len(value))


def _walk(text: str, wanted: Collection[str]) -> Iterator[tuple[int, str]]:
    lengths: dict[str, set[int]] = {}
    for value in wanted:
        lengths.setdefault(value[:_SHORTEST], set()).add(len(value))
    for start in range(len(text)):
        for length in lengths.get(text[start : start + _SHORTEST], ()):
            if (value := text[start : start + length]) in wanted:
                yield start, value
