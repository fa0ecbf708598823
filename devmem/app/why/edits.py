"""Reads the few files of a commit that may hold its reason, within fixed bounds."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import compress

from msgspec import Struct

from devmem.analysis.kinds import kind_of
from devmem.base.paths import is_ours
from devmem.base.text import is_binary, to_text
from devmem.git.objects import Objects
from devmem.git.trees import SUBMODULE, SYMLINK, Delta
from devmem.records.change import FileKind

_FILE_BYTES = 1 << 20
_COMMIT_BYTES = 4 << 20
_MOST_PATHS = 2000
_MOST_OF_A_KIND = 6
_NEARBY_LINES = 40
_KEY_MARKER = re.compile(r"-{4} ?(BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY")


class Edit(Struct, frozen=True):
    """Not redacted yet. Lines count from 1. One that only moved is neither added nor removed."""

    path: str
    kind: FileKind
    lines: Sequence[str]
    added: frozenset[int]
    removed: dict[int, str]

    def key_lines(self) -> set[int]:
        """Those inside a private key, whose markers may be far from the lines that changed."""
        inside: set[int] = set()
        opening = 0
        for number, line in enumerate(self.lines, 1):
            if "PRIVATE KEY" in line and (markers := _KEY_MARKER.findall(line)):
                if opening and markers[0] == "END":
                    inside.update(range(opening + 1, number))
                opening = number if markers[-1] == "BEGIN" else 0
        return inside

    def removed_near(self, span: range) -> set[str]:
        """The words that a passage at `span` may have replaced."""
        near = range(span.start - _NEARBY_LINES, span.stop + _NEARBY_LINES)
        # Lines shift, so where there are few, all count.
        few = len(self.removed) <= 2 * _NEARBY_LINES
        texts = (text for number, text in self.removed.items() if few or number in near)
        return set(re.findall(r"\w+", " ".join(texts)))


class Edits:
    """Of one commit. Nothing is read until it is asked for."""

    def __init__(
        self, objects: Objects, deltas: Sequence[Delta], is_excluded: Callable[[str], bool]
    ) -> None:
        self._objects, self._is_excluded = objects, is_excluded
        self._deltas = {delta.path: delta for delta in deltas if not is_ours(delta.path)}
        self._kinds = {path: kind_of(path) for path in list(self._deltas)[:_MOST_PATHS]}
        self._read: dict[str, Edit | None] = {}
        self._room = _COMMIT_BYTES

    def count(self, kind: FileKind) -> int:
        return sum(each == kind for each in self._kinds.values())

    def of_kind(self, kind: FileKind) -> Iterator[Edit]:
        paths = [path for path, each in self._kinds.items() if each == kind]
        return filter(None, map(self.at, paths[:_MOST_OF_A_KIND]))

    def at(self, path: str) -> Edit | None:
        if path not in self._read:
            self._read[path] = self._load(self._deltas[path]) if path in self._deltas else None
        return self._read[path]

    def seen(self) -> list[Edit]:
        return [edit for edit in self._read.values() if edit]

    def _load(self, delta: Delta) -> Edit | None:
        texts = []
        for entry in delta.entries:
            is_closed = self._is_excluded(entry.path) or entry.mode in (SUBMODULE, SYMLINK)
            if is_closed or kind_of(entry.path) in ("secret", "generated", "lock"):
                return None
            content = self._objects.read(entry.blob, min(_FILE_BYTES, self._room))
            if content is None or is_binary(content):
                return None
            self._room -= len(content)
            texts.append(to_text(content).split("\n"))
        old, new = texts[0] if delta.old else [], texts[-1] if delta.new else []
        added, removed = _differences(old, new)
        return Edit(delta.path, kind_of(delta.path), new, frozenset(added), removed)


def _differences(old: Sequence[str], new: Sequence[str]) -> tuple[dict[int, str], dict[int, str]]:
    """The lines that only `new` has, and those that only `old` has, indentation aside."""
    before, after = list(map(str.strip, old)), list(map(str.strip, new))
    is_lone = (set(before) ^ set(after)).difference([""]).__contains__
    return (
        dict(compress(enumerate(new, 1), map(is_lone, after))),
        dict(compress(enumerate(old, 1), map(is_lone, before))),
    )
