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
    roots: tuple[str, ...] = ()
    """For a file with notes on many projects: the work trees of this one."""


class Atom(Struct, frozen=True):
    """One redacted passage of a source, which can be understood alone."""

    text: str
    lines: tuple[int, int]
    heading: str = ""
    """The headings above it, joined by ` > `."""
    type: str = "fact"
    applies_to: tuple[str, ...] = ()
    """Globs or a folder, if its rule holds only there."""


class Entry(Struct, frozen=True, array_like=True):
    """What the index holds: a memory, an earlier text of one, or an atom in a memory's form."""

    kind: Literal["memory", "revision", "atom"]
    memory: Memory
    digest: str
    """Of its text, whatever the spacing."""
    file: str
    time: float
    """When it was last said; for a revision, when it was replaced."""
    agent: str = ""
    lines: tuple[int, int] | None = None
    heading: str = ""
    applies_to: tuple[str, ...] = ()

    @property
    def has_chosen_key(self) -> bool:
        """One that we made only repeats the text's first words."""
        return self.kind != "atom" and not self.memory.key.endswith(f"-{self.digest[:6]}")

    @property
    def id(self) -> str:
        return (
            f"{self.memory.key}@{self.digest[:6]}" if self.kind == "revision" else self.memory.key
        )


Standing = Literal["current", "shadowed", "superseded", "expired", "forgotten"]


class Shown(Struct, frozen=True):
    """An entry with all that must be said beside it."""

    entry: Entry
    standing: Standing
    source: str
    """Its file, from the repository's root or from `~`, and an atom's lines."""
    anchors: tuple[AnchorState, ...] = ()
    score: float = 0

    @property
    def stale(self) -> list[AnchorState]:
        return [state for state in self.anchors if state.change]


class Relation(Struct, frozen=True):
    id: str
    type: Literal["supersedes", "derived_from", "contradicts"]
    one: Entry
    other: Entry
    status: Literal["confirmed", "suggested", "choose", "keep-both", "dismiss"] = "confirmed"
    reason: str = ""
