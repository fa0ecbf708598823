"""How a piece of code came to be."""

from typing import Literal

from msgspec import Struct

Happening = Literal["added", "changed", "moved", "deprecated", "removed"]


class Milestone(Struct, frozen=True):
    commit: str
    change: Happening
    path: str
    """As it was in that commit."""
    lines: tuple[int, int] | None = None
    """First and last, in that commit's version of the file. None for a file or a removal."""


class Story(Struct, frozen=True):
    subject: str
    """`src/a.py:12`, `src/a.py`, or a symbol's qualified name."""
    path: str
    """Where it is now, or last was."""
    milestones: tuple[Milestone, ...]
    """Newest first."""
    omitted: int = 0
    """Lesser changes that were left out."""
    remarks: tuple[str, ...] = ()
    """What limits the answer, such as a shallow clone."""
