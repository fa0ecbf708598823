"""The passage of a text that best shows why it matched."""

from collections.abc import Collection

from msgspec import Struct

from devmem.base.text import printable
from devmem.search.terms import TOKEN, expand

_WIDTH = 160
_LEAD = 30


class Snippet(Struct, frozen=True):
    text: str
    matches: tuple[tuple[int, int], ...]
    """Start and end offsets in `text`."""
    terms: frozenset[str] = frozenset()


def marked(text: str, wanted: Collection[str]) -> Snippet:
    spans, found = [], set[str]()
    for token in TOKEN.finditer(text):
        if shared := [term for term in expand(token[0]) if term in wanted]:
            found.update(shared)
            # In a script without spaces the token is a whole clause, so mark only the match.
            inner = [] if token[0].isascii() else [t for t in shared if t in token[0]]
            starts = ((token.start() + token[0].index(term), len(term)) for term in inner)
            spans += [(start, start + size) for start, size in starts] or [token.span()]
    return Snippet(text, _joined(sorted(spans)), frozenset(found))


def best_passage(text: str, wanted: Collection[str]) -> Snippet:
    """The stretch with the most different terms. It has no matches if `text` has none."""
    flat = " ".join(printable(text).split())
    starts = [max(start - _LEAD, 0) for start, _ in marked(flat, wanted).matches[:40]]
    windows = (marked(_window(flat, start), wanted) for start in starts or [0])
    return max(windows, key=lambda snippet: len(snippet.terms))


def _window(text: str, start: int) -> str:
    if start and (space := text.find(" ", start, start + _LEAD)) >= 0:
        start = space + 1
    end = start + _WIDTH
    if end < len(text) and (space := text.rfind(" ", end - _LEAD, end)) >= 0:
        end = space
    return "…" * bool(start) + text[start:end] + "…" * (end < len(text))


def _joined(spans: list[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    result: list[tuple[int, int]] = []
    for start, end in spans:
        if result and start <= result[-1][1]:
            start, earlier_end = result.pop()
            end = max(end, earlier_end)
        result.append((start, end))
    return tuple(result)
