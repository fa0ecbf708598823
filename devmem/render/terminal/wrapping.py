"""Measuring text in terminal columns, and breaking it into lines."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from devmem.base.text import printable
from devmem.render.terminal.styles import Span, plain

# Accented Latin, Cyrillic, dashes, quotes, arrows and box drawing take one column a character.
# Knowing so spares most documents the import of wcwidth.
_NEEDS_MEASURING = re.compile(
    "[^\n\x1b -~\xa0-\xac\xae-\u024f\u0400-\u045f\u2010-\u2027\u2190-\u21ff\u2500-\u25e6\u2713]"
)
_WORD_JOINTS = "/-_.,&?="


def columns(text: str) -> int:
    if _is_simple(text):
        return len(text)
    from wcwidth import width

    return width(text)


def wrap(spans: list[Span], width: int) -> list[list[Span]]:
    """Lines of at most `width` columns. A newline in the text forces a break."""
    text = plain(spans)
    if "\n" not in text and text[:1] != " " != text[-1:] and columns(text) <= width:
        return [spans] if text else []
    ends = list(accumulate(len(piece) for piece, _ in spans))
    lines = []
    offset = 0
    for part in text.rstrip(" \n").split("\n"):
        for start, end in _line_ranges(part, width):
            lines.append(_slice(spans, ends, offset + start, offset + end))
        offset += len(part) + 1
    return lines if any(lines) else []


def fold(text: str, first_width: int, width: int) -> Iterator[str]:
    """Pieces of a line of code, with every space kept."""
    ruler = _Ruler(text)
    start, room = 0, first_width
    while start < len(text):
        end = ruler.reach(start, room)
        if end < len(text):
            end = text.rfind(" ", (start + end) // 2, end) + 1 or end
        yield text[start:end]
        start, room = end, width


def bounded(line: str, width: int) -> str:
    """The last resort, for a grapheme wider than the screen or a stray mark that joins a border."""
    if _is_simple(line) or columns(text := printable(line)) <= width:
        return line
    text = text[: 4 * width]
    while columns(text + "…") > width:
        text = text[:-1]
    return text + "…"


class _Ruler:
    """Where each grapheme starts, in the text and on the screen."""

    def __init__(self, text: str) -> None:
        self.offsets: Sequence[int] = range(len(text) + 1)
        self.columns: Sequence[int] = self.offsets
        if not _is_simple(text):
            from wcwidth import iter_graphemes, width

            graphemes = list(iter_graphemes(text))
            self.offsets = list(accumulate(map(len, graphemes), initial=0))
            self.columns = list(accumulate(map(width, graphemes), initial=0))

    def reach(self, start: int, room: int) -> int:
        """The end of the most text that fits from `start`; at least one grapheme."""
        first = bisect_right(self.offsets, start) - 1
        last = bisect_right(self.columns, self.columns[first] + room) - 1
        return self.offsets[max(last, first + 1)]


def _is_simple(text: str) -> bool:
    return text.isascii() or not _NEEDS_MEASURING.search(text)


def _line_ranges(text: str, width: int) -> Iterator[tuple[int, int]]:
    ruler = _Ruler(text)
    breaks = _breaks_without_spaces(text)
    start, stop = len(text) - len(text.lstrip(" ")), len(text.rstrip(" "))
    if start >= stop:
        yield 0, 0
    while start < stop:
        end = min(ruler.reach(start, width), stop)
        if end < stop:
            best = max(text.rfind(" ", start, end + 1), breaks[bisect_right(breaks, end) - 1])
            if best <= start or _overflows_anyway(text, best + 1, end, width):
                joint = max(text.rfind(mark, (start + end) // 2, end) for mark in _WORD_JOINTS) + 1
                best = max(best, joint) if joint or best > (start + end) // 2 else end
            end = best
        yield start, start + len(text[start:end].rstrip(" "))
        start = end
        while start < stop and text[start] == " ":
            start += 1


def _overflows_anyway(text: str, word_start: int, line_end: int, width: int) -> bool:
    """A URL that is longer than a line may as well start on this one."""
    word = text[word_start : word_start + width + 1]
    return word_start < line_end and len(word) > width and " " not in word and word.isascii()


def _breaks_without_spaces(text: str) -> list[int]:
    """Where Unicode allows a break beside a wide character, as in Chinese and Japanese."""
    if _is_simple(text):
        return [0]
    from wcwidth import iter_line_breaks

    allowed = (opportunity.index for opportunity in iter_line_breaks(text))
    return [0, *(at for at in allowed if max(text[at - 1 : at + 1]) >= "\u2e80")]


def _slice(spans: list[Span], ends: list[int], start: int, end: int) -> list[Span]:
    pieces = []
    index = bisect_right(ends, start)
    while start < end:
        text, style = spans[index]
        begins = ends[index] - len(text)
        pieces.append((text[start - begins : end - begins], style))
        start = ends[index]
        index += 1
    return pieces
