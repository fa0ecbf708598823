"""Memories, their anchors, and the passages harvested from other agents' files."""

from typing import Literal

from msgspec import Struct

MemoryScope = Literal["project", "team", "global"]
SCOPES: tuple[MemoryScope, ...] = ("project", "team", "global")
"""Where scopes share a key, the earlier wins."""
TYPES = ("fact", "decision", "constraint", "preference", "status", "procedure", "pitfall")


class Anchor(Struct, frozen=True, omit_defaults=True):
    """The code that a memory is about: a file, or one symbol or some lines of it."""

    path: str
    """From the repository's root, as it was named when the anchor was set."""
    symbol: str = ""
    lines: tuple[int, int] | None = None
    fingerprint: str = ""
    """Empty in one written by hand, which then means the code as of `commit`."""
    commit: str = ""
    """HEAD when it was set. Only a hint: it may have been rewritten, or never pushed."""

    def __str__(self) -> str:
        """As `--anchor` takes it."""
        if self.lines:
            first, last = self.lines
            return f"{self.path}:{first}" + (f"-{last}" if last != first else "")
        return f"{self.path}::{self.symbol}" if self.symbol else self.path


class AnchorState(Struct, frozen=True):
    now: Anchor
    """Where the code is today, or was last seen."""
    change: Literal["changed", "removed"] | None = None
    """None while the memory is fresh."""
    commit: str | None = None
    """The commit that made it stale. None if no commit has yet, or none can be found."""
    is_uncommitted: bool = False


class Memory(Struct, frozen=True):
    key: str
    text: str
    scope: MemoryScope
    type: str = "fact"
    tags: tuple[str, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    created: str = ""
    updated: str = ""
    """ISO 8601, or empty where a file gives no date."""
    origin: str = ""
    """What it was taken from, such as `commit 9f2c1ab`. Never an absolute path."""
    repeats: int = 0
    """How often a personal memory was told again."""


class Source(Struct, frozen=True):
    """Another agent's file."""

    path: str
    """Absolute."""
    agent: str
    """`claude-code`, `codex` and so on, or `agents` for a file that several read."""
    kind: Literal["memory", "instructions", "rule"]
    scope: Literal["project", "global"]


class Atom(Struct, frozen=True):
    """One redacted passage of a source, which can be understood alone."""

    text: str
    lines: tuple[int, int]
    heading: str = ""
    """The headings above it, joined by ` > `."""
    type: str = "fact"
    applies_to: tuple[str, ...] = ()
    """Globs or a folder, if its rule holds only there."""
