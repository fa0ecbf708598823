"""A person's edits to a generated document, in a form that applies to its later versions."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

# Generated lines keep what changes by itself (counts, numbers, hashes) in parentheses.
_VOLATILE = re.compile(r" \([^()]*\)")
_CITATION = re.compile(r"\b[0-9a-f]{7}(?=(?: and [\d,]+ more)?\)$)")
_CHAPTER = 2

Successors = Mapping[str, str | None]
"""By short commit id: the commit that has its build number here, or None if none has."""


class Edit(Struct, frozen=True):
    heading: str
    after: str
    """The generated line above it, or empty at the top."""
    ends: int
    """The level of the section that it ends, 0 for the document, or -1 if it ends none."""
    removed: tuple[str, ...]
    added: tuple[str, ...]
    chapter: str = ""
    landmark: str = ""
    """A commit cited in that chapter. By it, "Unreleased" is found again under a version's name."""


def to_lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")]


def find_edits(generated: str, edited: str) -> list[Edit]:
    # Blank lines are no landmarks, so only the person's side keeps them.
    old = [line for line in to_lines(generated) if line]
    new = to_lines(edited)
    kept = [index for index, line in enumerate(new) if line]
    edits = []
    for start, stop, new_start, new_stop in _differences(old, [new[index] for index in kept]):
        first = kept[new_start - 1] + 1 if new_start else 0
        last = kept[new_stop] if new_stop < len(kept) else len(new)
        chapter = _chapter_of(old, start if stop > start else start - 1)
        cited = (
            _cited(line) for line in old[chapter or 0 : _section_end(old, chapter or 0, _CHAPTER)]
        )
        edits.append(
            Edit(
                heading=next((line for line in reversed(old[:start]) if _level(line)), ""),
                after=old[start - 1] if start else "",
                ends=(_level(old[stop]) or -1) if stop < len(old) else 0,
                removed=tuple(old[start:stop]),
                added=tuple(new[first:last]) if new_stop > new_start else (),
                chapter="" if chapter is None else old[chapter],
                landmark=next(filter(None, cited), ""),
            )
        )
    return edits


def apply_edits(
    generated: str, edits: Sequence[Edit], successors: Successors
) -> tuple[str, list[Edit]]:
    """The edited document, and the edits that show in it."""
    lines = to_lines(generated)
    insertions: dict[int, list[str]] = {}
    dropped: set[int] = set()
    shown = []
    for stored in edits:
        cited = [_cited(line) for line in stored.removed]
        if cited and all(successors.get(commit, "") is None for commit in cited):
            continue  # it rewords a build of another branch
        edit, chapter = _rebased(stored, lines, successors)
        section = _find(lines, edit.heading, chapter)
        hits = []
        for line in edit.removed:
            if (index := _find(lines, line, section or chapter, dropped)) is not None:
                hits.append(index)
                dropped.add(index)
        if edit.added:
            position = hits[0] if hits else _position(lines, edit, section)
            insertions.setdefault(position, []).extend(edit.added)
        if edit.added or hits:
            shown.append(stored)
    result: list[str] = []
    for index, line in enumerate([*lines, ""]):
        added = insertions.get(index, [])
        result += added[1:] if added[:1] == [""] == result[-1:] else added
        if index not in dropped and (line or result[-1:] != [""]):
            result.append(line)
    return "\n".join(result).rstrip() + "\n", shown


def _differences(old: list[str], new: list[str]) -> Iterator[tuple[int, int, int, int]]:
    from difflib import SequenceMatcher

    for tag, start, stop, new_start, new_stop in SequenceMatcher(
        None, old, new, False
    ).get_opcodes():
        if tag == "replace" and stop - start == new_stop - new_start:
            # Neighbours that were each reworded may part ways later.
            pairs = zip(range(start, stop), range(new_start, new_stop), strict=True)
            yield from ((i, i + 1, j, j + 1) for i, j in pairs)
        elif tag != "equal":
            yield start, stop, new_start, new_stop


def _rebased(edit: Edit, lines: Sequence[str], successors: Successors) -> tuple[Edit, int]:
    """The edit under today's commit ids and chapter name, and where that chapter starts."""
    landmark = successors.get(edit.landmark) or edit.landmark
    at = next((i for i, line in enumerate(lines) if landmark and _cited(line) == landmark), None)
    chapter = None if at is None else _chapter_of(lines, at)

    def current(line: str) -> str:
        if chapter is not None and line == edit.chapter:
            return lines[chapter]
        return _CITATION.sub(lambda commit: successors.get(commit[0]) or commit[0], line)

    return replace(
        edit,
        heading=current(edit.heading),
        after=current(edit.after),
        removed=tuple(map(current, edit.removed)),
        added=tuple(line if line == edit.chapter else current(line) for line in edit.added),
    ), chapter or 0


def _position(lines: Sequence[str], edit: Edit, section: int | None) -> int:
    if not edit.after:
        return 0
    anchor = _find(lines, edit.after, section or 0)
    if anchor is not None and (edit.ends < 0 or edit.ends > _level(edit.after) > 0):
        return anchor + 1
    start = section if anchor is None else anchor
    if start is None or edit.ends == 0:
        return len(lines)
    end = _section_end(lines, start, edit.ends if edit.ends > 0 else 6)
    return end - (end < len(lines) and not lines[end - 1])


def _find(lines: Sequence[str], wanted: str, start: int, taken: Collection[int] = ()) -> int | None:
    """The same line; else the one that a model reworded; else one with other counts."""
    order = [i for i in (*range(start, len(lines)), *range(start)) if i not in taken]
    for key in (str, _cited, lambda line: _VOLATILE.sub("", line)):
        sought = key(wanted)
        if sought and (found := [i for i in order if key(lines[i]) == sought]):
            # A commit may have several entries, and then none of them is known to be this one.
            return found[0] if key is not _cited or len(found) == 1 else None
    return None


def _cited(line: str) -> str:
    found = _CITATION.search(line[-30:]) if line.endswith(")") else None
    return found[0] if found else ""


def _chapter_of(lines: Sequence[str], index: int) -> int | None:
    return next((i for i in range(index, -1, -1) if _level(lines[i]) == _CHAPTER), None)


def _section_end(lines: Sequence[str], start: int, level: int) -> int:
    following = (i for i in range(start + 1, len(lines)) if 0 < _level(lines[i]) <= level)
    return next(following, len(lines))


def _level(line: str) -> int:
    marks, space, _ = line.partition(" ")
    return len(marks) if space and set(marks) == {"#"} else 0
