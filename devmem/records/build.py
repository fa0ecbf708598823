"""A build: the record of one commit. docs/formats.md describes how it is stored."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

FORMAT = 1
STATIC = "static"

ABBREVIATED = 12

PROMPT = "Original Prompt"
SUMMARY = "Summary"
SECURITY = "Security & Vulnerability Check"
SECTIONS = (
    PROMPT,
    SUMMARY,
    "Files Changed",
    "Architecture",
    "Risks & Tradeoffs",
    SECURITY,
    "Test & Validation Plan",
    "Regeneration Prompt",
)

FileStatus = Literal["added", "modified", "deleted", "renamed"]
ChangelogGroup = Literal[
    "Breaking",
    "Security",
    "Added",
    "Changed",
    "Deprecated",
    "Removed",
    "Fixed",
    "Performance",
    "Dependencies",
    "Documentation",
    "Internal",
]
BrainSection = Literal["stack", "layout", "key_files", "features", "known_issues"]
Tag = tuple[str, str]
"""A release's name and date."""


class FileEntry(Struct, frozen=True, array_like=True, omit_defaults=True):
    status: FileStatus
    path: str
    old_path: str = ""


class SymbolEntry(Struct, frozen=True, array_like=True):
    change: Literal["added", "changed", "removed"]
    path: str
    name: str


class ChangelogEntry(Struct, frozen=True, array_like=True):
    group: ChangelogGroup
    text: str


class BrainEntry(Struct, frozen=True, omit_defaults=True):
    section: BrainSection
    text: str
    path: str = ""
    """The entry lapses when this file is gone."""
    symbol: str = ""
    """The entry lapses when a later build removes this symbol."""
    remove: bool = False
    """Withdraws the earlier entry with the same text."""


class Fork(Struct, frozen=True, array_like=True):
    """A branch from `base` up to this commit: what a squash of it would be known by."""

    base: Annotated[str, Meta(pattern=r"^[0-9a-f]{40,64}\Z")]
    patch_id: str
    lines_id: str


class BuildData(Struct, frozen=True, omit_defaults=True):
    """The data block of a note."""

    format: int
    commit: str
    revision: int
    author: str
    """`static`, or the model's name."""
    withdrawn: bool = False
    title: str = ""
    summary: str = ""
    prompt: str = ""
    date: str = ""
    by: str = ""
    """The commit's author."""
    files: tuple[FileEntry, ...] = ()
    more_files: int = 0
    symbols: tuple[SymbolEntry, ...] = ()
    more_symbols: int = 0
    changelog: tuple[ChangelogEntry, ...] = ()
    brain: tuple[BrainEntry, ...] = ()
    reverts: str = ""
    patch_id: str = ""
    branch_patch_id: str = ""
    message_id: str = ""
    lines_id: str = ""
    """The patch id without context lines, which survives a change next to this one."""
    forks: tuple[Fork, ...] = ()
    behind: tuple[str, ...] = ()
    """The nearest earlier commits of its branch, abbreviated."""
    committed: int = 0
    """Tells a backport from its original, in a clone that has only the note."""
    rewrites: int = 0
    derived_from: str = ""
    """Set in the note that each clone makes for a server's squash: a digest of its sources."""

    @property
    def identity(self) -> dict[str, Any]:
        """The fields that find it again, which every later revision keeps."""
        ids = ("patch_id", "lines_id", "message_id", "branch_patch_id")
        place = ("forks", "behind", "committed", "rewrites")
        return {name: getattr(self, name) for name in (*ids, *place)}

    def is_copy_of(self, other: "BuildData") -> bool:
        """The same message and changed lines, whatever stands around those."""
        return self.message_id == other.message_id and (
            self.patch_id == other.patch_id != "" or self.lines_id == other.lines_id != ""
        )

    def tombstone(self) -> "Build":
        data = BuildData(FORMAT, self.commit, self.revision + 1, STATIC, True, **self.identity)
        return Build(data, {})

    @property
    def rank(self) -> tuple[bool, bool, bool, int]:
        """Of two notes on one commit the higher stays, and at a tie the higher blob id."""
        return self.withdrawn, not self.derived_from, self.author != STATIC, self.revision


class Build(Struct, frozen=True):
    data: BuildData
    sections: dict[str, str]
    """Markdown by heading. Holds only what may be published."""
    overlay: dict[str, str] = {}
    """Private sections, shown in place of those with the same heading."""
    is_fetched: bool = False
    """Another clone wrote the note, and it has passed no review."""
    folded: tuple["Build", ...] = ()
    """Private, like the overlay: the builds of the commits that were folded into this one."""
    captured: tuple[str, ...] = ()
    """Private too: the prompts taken from agents that the note does not have."""
    is_draft: bool = False

    @property
    def whole_prompt(self) -> str:
        """For this clone's eyes only."""
        return "\n\n".join(filter(None, [self.data.prompt, *self.captured]))
