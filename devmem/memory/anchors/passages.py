"""Text as words and marks, the same however it is wrapped, spaced or quoted. It needs no parser."""

import re
from collections.abc import Sequence
from itertools import accumulate

from devmem.memory.anchors.fingerprints import Fingerprint, code_digest, witness_digest

Span = tuple[int, int]

_TOKEN = re.compile(r"\\\w|\w+|[^\w\s,;\\]")
_OPENS_WRAPPING = re.compile(r"(?:[=:>]|\b(?:return|import|assert|yield|in))\s*\($")
_COMMENT_MARKS = {
    "#": "yml yaml toml ini cfg conf sh bash zsh fish ps1 pl r ex exs tf mk makefile dockerfile",
    "//": "kt kts swift scala dart zig proto gradle jsonc scss less m mm",
    "--": "sql lua hs",
}
_MARK_BY_SUFFIX = {name: mark for mark, names in _COMMENT_MARKS.items() for name in names.split()}


def without_comment_lines(path: str, lines: Sequence[str]) -> list[str]:
    """Only whole lines, because without a parser a mark further on may be inside a string."""
    mark = _MARK_BY_SUFFIX.get(re.split("[./]", path)[-1].lower())
    return [
        "" if mark and line.lstrip().startswith(mark) and line[:2] != "#!" else line
        for line in lines
    ]


class Passages:
    def __init__(self, lines: Sequence[str], *, has_comments: bool) -> None:
        self._has_comments = has_comments
        rows = (_TOKEN.findall(line.replace("'", '"')) for line in _unwrapped(lines))
        self._rows = {number: " ".join(row) + " " for number, row in enumerate(rows, 1) if row}
        self.text = "".join(self._rows.values())
        offsets = [0, *accumulate(map(len, self._rows.values()))]
        self._starts = dict(zip(offsets[:-1], self._rows, strict=True))
        self._ends = dict(zip(offsets[1:], self._rows, strict=True))

    def fingerprint(self, span: Span) -> Fingerprint | None:
        """None if the lines say nothing."""
        offsets = [at for at, number in self._starts.items() if span[0] <= number <= span[1]]
        if not offsets:
            return None
        start, end = offsets[0], offsets[-1] + len(self._rows[self._starts[offsets[-1]]])
        code, length = code_digest(self.text[start:end]), end - start
        copies = len(self._occurrences(code, length))
        return Fingerprint(code, self._neighbours(start, end), length, copies, self._has_comments)

    def find(self, wanted: Fingerprint, near: int) -> Span | None:
        length = wanted.length
        found = self._occurrences(wanted.code, length)
        at_home = [at for at in found if self._neighbours(at, at + length) == wanted.witness]
        # If one of several copies is gone, and none has our neighbours, it was ours.
        likely = at_home or (found if len(found) >= wanted.copies else [])
        spans = [(self._starts[at], self._ends[at + length]) for at in likely]
        return min(spans, key=lambda span: abs(span[0] - near), default=None)

    def _occurrences(self, code: str, length: int) -> list[int]:
        return [
            at
            for at in self._starts
            if at + length in self._ends and code_digest(self.text[at : at + length]) == code
        ]

    def _neighbours(self, start: int, end: int) -> str:
        return witness_digest(f"{self.text[max(start - 40, 0) : start]}\n{self.text[end:][:20]}")


def _unwrapped(lines: Sequence[str]) -> list[str]:
    """Without the brackets that a formatter puts around a long value."""
    plain = [line.strip() for line in lines]
    opened: dict[int, int] = {}
    for index, line in enumerate(plain):
        if not line:
            continue
        indent = len(lines[index]) - len(lines[index].lstrip())
        opener = opened.pop(indent, None)
        if opener is not None and line in (")", ");", "),", "):"):
            plain[opener], plain[index] = plain[opener][:-1], line[1:]
        elif _OPENS_WRAPPING.search(line[-20:]):
            opened[indent] = index
    return plain
