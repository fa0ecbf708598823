"""Which lines differ between two versions of a file."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

_CONTEXT = 2
_PATCH_LINE_LENGTH = 400


class Hunk(Struct, frozen=True):
    """Zero-based line indexes."""

    old: range
    new: range


def find_hunks(old: bytes, new: bytes) -> list[Hunk]:
    if old == new:
        return []
    if not old or not new:
        return [Hunk(range(_count_lines(old)), range(_count_lines(new)))]
    # Costs more to import than all of devmem, and new files do without it.
    from pygit2 import Patch
    from pygit2.enums import DiffOption

    flags = DiffOption.FORCE_TEXT | DiffOption.INDENT_HEURISTIC
    patch = Patch.create_from(old, new, flag=flags, context_lines=0)
    return [
        Hunk(_span(hunk.old_start, hunk.old_lines), _span(hunk.new_start, hunk.new_lines))
        for hunk in patch.hunks
    ]


def patch_lines(hunks: Sequence[Hunk], old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    """A unified diff's lines. `old` and `new` are the redacted texts, which number alike."""
    shown = -1
    for hunk, following in zip(hunks, [*hunks[1:], None], strict=False):
        start = max(hunk.new.start - _CONTEXT, shown, 0)
        if start != shown:
            yield f"@@ line {start + 1}"
        shown = min(hunk.new.stop + _CONTEXT, following.new.start if following else len(new))
        for sign, lines in (
            (" ", new[start : hunk.new.start]),
            ("-", old[hunk.old.start : hunk.old.stop]),
            ("+", new[hunk.new.start : hunk.new.stop]),
            (" ", new[hunk.new.stop : shown]),
        ):
            yield from (sign + line[:_PATCH_LINE_LENGTH] for line in lines)


def _span(start: int, count: int) -> range:
    # An empty side is given as the line before it.
    return range(start - 1, start - 1 + count) if count else range(start, start)


def _count_lines(content: bytes) -> int:
    return content.count(b"\n") + bool(content and not content.endswith(b"\n"))
