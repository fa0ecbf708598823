"""Where the lines that a commit wrote were in its parent."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from os.path import commonprefix
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from devmem.git.blame import Ownership
from devmem.git.gateway import GitError
from devmem.git.patches import Edit, FilePatch, diff
from devmem.search.lineage.formatting import Passage, is_reformatted, squeeze
from devmem.search.lineage.past import Past, split_lines

_TELLING_LENGTH = 30
_NEIGHBOURS = 3
_EDITED, _LONG_EDITED_ELSEWHERE, _EDITED_ELSEWHERE = 0.55, 0.7, 0.8
_MOST_CANDIDATES = 5

How = Literal["reformatted", "changed", "moved"]


class Origin(Struct, frozen=True):
    how: How
    path: str
    lines: Sequence[int]


class Origins:
    def __init__(self, past: Past, owner: Ownership) -> None:
        self._past, self._owner = past, owner
        self.parent = owner.previous[0] if owner.previous else f"{owner.commit}^"
        self._old_path = owner.previous[1] if owner.previous else ""
        self._is_ignored = owner.commit in past.ignored
        self._removed: dict[str, list[tuple[int, Passage]]] = {}
        self._edits = [(edit, Passage(edit.old), Passage(edit.new)) for edit in self._own_edits()]

    def _own_edits(self) -> Iterator[Edit]:
        commit, path = self._owner.commit, self._owner.path
        if not self._owner.previous:
            yield Edit(1, [], 1, split_lines(self._past.text(commit, path) or ""))
            return
        ends = f"{self.parent}:{self._old_path}", f"{commit}:{path}"
        for patch in diff(self._past.repository, *ends):
            yield from patch.edits()

    def of(self, line: int) -> Origin | None:
        """None for a line that is new."""
        shift = 0
        for edit, old, new in self._edits:
            if line < edit.new_start:
                break
            if line < edit.new_start + len(edit.new):
                return self._within(edit, old, new, line - edit.new_start)
            shift += len(edit.old) - len(edit.new)
        return Origin("reformatted", self._old_path, [line + shift]) if self._edits else None

    def _within(self, edit: Edit, old: Passage, new: Passage, index: int) -> Origin | None:
        def here(how: How, rows: Sequence[int]) -> Origin:
            return Origin(how, self._old_path, [edit.old_start + row for row in rows])

        if rows := old.find(new, index):
            return here("reformatted", rows)
        opposite = [index * len(edit.old) // len(edit.new)] if edit.old else []
        if opposite and is_reformatted(edit.old, edit.new):
            return here("reformatted", opposite)
        score, row = _closest(edit.new[index], edit.old, index)
        if score < _EDITED_ELSEWHERE and (moved := self._moved(new, index)):
            is_undisturbed = moved.path == self._old_path and self._has_same_surroundings(
                moved, edit.new_start + index
            )
            return replace(moved, how="reformatted") if is_undisturbed else moved
        is_swap = bool(opposite) and (self._is_ignored or len(edit.old) == len(edit.new) <= 2)
        # Where code was reordered, its hunk holds strangers that share only their boilerplate.
        is_doubtful = score < _LONG_EDITED_ELSEWHERE and not is_swap
        if is_doubtful and (elsewhere := self._moved_and_edited(new, index)):
            return elsewhere
        if score >= _EDITED:
            return here("changed", [row])
        return here("changed", opposite) if is_swap else None

    def _has_same_surroundings(self, origin: Origin, line: int) -> bool:
        """Then it only seems to have moved, or went with its whole block. Order did not change."""
        old = split_lines(self._past.text(self.parent, origin.path) or "")
        new = split_lines(self._past.text(self._owner.commit, self._owner.path) or "")
        starts = zip((old, new), (origin.lines[0] - 1, line - 1), strict=True)
        sides = [
            (squeeze("".join(text[max(at - 9, 0) : at])), squeeze("".join(text[at : at + 9])))
            for text, at in starts
        ]
        key, reach = squeeze(new[line - 1]), _TELLING_LENGTH // 2
        (before, after), (new_before, new_after) = sides
        return new_before[-reach:] + new_after[: len(key) + reach] in before + after

    @cached_property
    def _other_patches(self) -> list[FilePatch]:
        """What the commit did to other files, the nearest first."""
        past, commit = self._past, self._owner.commit
        if not self._owner.previous and not past.repository.resolve(self.parent):
            return []
        try:
            patches = diff(past.repository, self.parent, commit, renames=True)
        except GitError as error:
            past.tolerate(error)
            return []
        others = (each for each in patches if each.old_path not in (None, self._old_path))
        home = self._owner.path
        return sorted(others, key=lambda each: -len(commonprefix([each.old_path or "", home])))

    def _removals(self, line: str) -> Iterator[tuple[str, int, Passage]]:
        """What the commit took out of this file, then out of others with the line's words."""
        yield from ((self._old_path, edit.old_start, old) for edit, old, _ in self._edits)
        words = re.findall(r"\w+", line)
        for patch in self._other_patches if words else ():
            if 3 * sum(word in patch.hunks for word in words) >= 2 * len(words):
                path = patch.old_path or ""
                if path not in self._removed:
                    self._removed[path] = [
                        (edit.old_start, Passage(edit.old)) for edit in patch.edits() if edit.old
                    ]
                yield from ((path, start, old) for start, old in self._removed[path])

    def _moved(self, new: Passage, index: int) -> Origin | None:
        """A short line counts only if its neighbours came along."""
        best, longest = None, _TELLING_LENGTH - 1
        for path, start, old in self._removals(new.lines[index]):
            if rows := old.find(new, index):
                shared = (row for row in _beside(new, index) if old.find(new, row))
                if (length := sum(len(new.keys[row]) for row in shared)) > longest:
                    best, longest = Origin("moved", path, [start + row for row in rows]), length
                    if path == self._old_path:
                        break
        return best

    def _moved_and_edited(self, new: Passage, index: int) -> Origin | None:
        if len(new.keys[index]) < _TELLING_LENGTH:
            return None
        is_long = len(new.keys[index]) >= 2 * _TELLING_LENGTH
        line, best = new.lines[index], None
        highest = _LONG_EDITED_ELSEWHERE if is_long else _EDITED_ELSEWHERE
        for path, start, old in self._removals(line):
            if (
                is_long
                or path == self._old_path
                or any(old.find(new, row) for row in _beside(new, index))
            ):
                score, row = _closest(line, old.lines, 0, least_shared=0.5)
                if score > highest:
                    best, highest = Origin("changed", path, [start + row]), score
        return best


def _beside(passage: Passage, index: int) -> list[int]:
    rows = range(max(index - _NEIGHBOURS, 0), min(index + _NEIGHBOURS + 1, len(passage.keys)))
    return [row for row in rows if len(passage.keys[row]) > 4]


def _closest(
    line: str, candidates: Sequence[str], expected: int, least_shared: float = 0
) -> tuple[float, int]:
    """How alike the most similar candidate is, and its index."""
    words = set(re.findall(r"\w+", line))
    shared = [len(words.intersection(re.findall(r"\w+", each))) for each in candidates]
    rows = sorted(range(len(shared)), key=lambda row: (-shared[row], abs(row - expected)))
    rows = [row for row in rows if shared[row] >= least_shared * len(words)]
    key = squeeze(line)[:300]
    scored = (
        (_similarity(key, squeeze(candidates[row])[:300]), row) for row in rows[:_MOST_CANDIDATES]
    )
    return max(scored, key=lambda pair: pair[0], default=(0.0, 0))


def _similarity(one: str, other: str) -> float:
    # A line that was extended, or wrapped as it was edited, still holds the other.
    if min(len(one), len(other)) >= 8 and (one in other or other in one):
        return max(_EDITED, 2 * min(len(one), len(other)) / (len(one) + len(other)))
    return SequenceMatcher(None, one, other, autojunk=False).ratio() if one and other else 0.0
