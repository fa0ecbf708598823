"""A person's edits to a generated document, in a form that applies to its later versions."""

import re
from collections.abc import Sequence

from msgspec import Struct

# Generated lines keep what changes by itself (counts, numbers, hashes) in parentheses.
_VOLATILE = re.compile(r" \([^()]*\)")


class Edit(Struct, frozen=True):
    heading: str
    after: str
    """The generated line above it, or empty at the top."""
    ends: int
    """The level of the section that it ends, 0 for the document, or -1 if it ends none."""
    removed: tuple[str, ...]
    added: tuple[str, ...]


def to_lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")]


def find_edits(generated: str, edited: str) -> list[Edit]:
    from difflib import SequenceMatcher

    # Blank lines are no landmarks, so only the person's side keeps them.
    old = [line for line in to_lines(generated) if line]
    new = to_lines(edited)
    kept = [index for index, line in enumerate(new) if line]
    matcher = SequenceMatcher(None, old, [new[index] for index in kept], autojunk=False)
    edits = []
    for tag, start, stop, new_start, new_stop in matcher.get_opcodes():
        if tag == "equal":
            continue
        first = kept[new_start - 1] + 1 if new_start else 0
        last = kept[new_stop] if new_stop < len(kept) else len(new)
        edits.append(
            Edit(
                heading=next((line for line in reversed(old[:start]) if _level(line)), ""),
                after=old[start - 1] if start else "",
                ends=(_level(old[stop]) or -1) if stop < len(old) else 0,
                removed=tuple(old[start:stop]),
                added=tuple(new[first:last]) if new_stop > new_start else (),
            )
        )
    return edits


def apply_edits(generated: str, edits: Sequence[Edit]) -> tuple[str, list[Edit]]:
    """The edited document, and the edits that show in it."""
    lines = to_lines(generated)
    insertions: dict[int, list[str]] = {}
    dropped: set[int] = set()
    shown = []
    for edit in edits:
        section = _find(lines, edit.heading, 0)
        found = [_find(lines, line, section or 0, dropped) for line in edit.removed]
        hits = [index for index in found if index is not None]
        dropped.update(hits)
        if edit.added:
            position = hits[0] if hits else _position(lines, edit, section)
            insertions.setdefault(position, []).extend(edit.added)
        if edit.added or hits:
            shown.append(edit)
    result: list[str] = []
    for index, line in enumerate([*lines, ""]):
        added = insertions.get(index, [])
        result += added[1:] if added[:1] == [""] == result[-1:] else added
        if index not in dropped and (line or result[-1:] != [""]):
            result.append(line)
    return "\n".join(result).rstrip() + "\n", shown


def _position(lines: Sequence[str], edit: Edit, section: int | None) -> int:
    if not edit.after:
        return 0
    anchor = _find(lines, edit.after, section or 0)
    if anchor is not None and edit.ends < 0:
        return anchor + 1
    start = section if anchor is None else anchor
    if start is None or edit.ends == 0:
        return len(lines)
    deepest = edit.ends if edit.ends > 0 else 6
    following = (i for i in range(start + 1, len(lines)) if 0 < _level(lines[i]) <= deepest)
    return next(following, len(lines) + 1) - 1


def _find(
    lines: Sequence[str], wanted: str, start: int, taken: set[int] | None = None
) -> int | None:
    """The same line, else one that differs only in its volatile part. From `start` first."""
    order = [i for i in (*range(start, len(lines)), *range(start)) if i not in (taken or ())]
    stable = _VOLATILE.sub("", wanted)
    exact = next((i for i in order if wanted and lines[i] == wanted), None)
    alike = (i for i in order if stable and _VOLATILE.sub("", lines[i]) == stable)
    return exact if exact is not None else next(alike, None)


def _level(line: str) -> int:
    marks, space, _ = line.partition(" ")
    return len(marks) if space and set(marks) == {"#"} else 0
