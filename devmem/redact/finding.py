"""What every rule reports, and what takes its place."""

from typing import NamedTuple

# An identifier, so that masked code still parses.
MASK = "REDACTED_SECRET"


class Finding(NamedTuple):
    """A secret at `text[start:end]`. With `parts`, only those spans of it are masked."""

    start: int
    end: int
    label: str
    parts: tuple[tuple[int, int], ...] = ()
