"""What a commit changed. Exclusions and redaction have been applied to all of it."""

from typing import Literal

from msgspec import Struct

from devmem.records.build import FileStatus
from devmem.records.code import Comment, DangerousCall, Symbol, SymbolChange
from devmem.records.project import DependencyChange

FileKind = Literal[
    "source",
    "test",
    "manifest",
    "config",
    "ci",
    "changelog",
    "docs",
    "other",
    "lock",
    "generated",
    "secret",
    "submodule",
]


class Message(Struct, frozen=True):
    subject: str
    body: str = ""
    """Without trailers."""
    references: tuple[str, ...] = ()
    """Issue and pull-request numbers, as `#12`."""
    type: str = ""
    """Of a conventional commit."""
    scope: str = ""
    description: str = ""
    """The subject without its type and scope."""
    breaking: bool = False
    reverts: str = ""
    to_remember: tuple[str, ...] = ()
    """Its `Remember:` trailers."""


class Line(Struct, frozen=True):
    number: int
    text: str


class ImportEdge(Struct, frozen=True):
    target: str
    """A path in the repository, or an outside package's name."""
    internal: bool
    state: Literal["added", "removed", "used", "kept"]
    """`used`: it was there before, and the changed lines use it."""


class MaskedSecret(Struct, frozen=True):
    line: int
    label: str


class FileChange(Struct, frozen=True):
    path: str
    status: FileStatus
    kind: FileKind
    old_path: str = ""
    size: int = 0
    remark: str = ""
    """What happened besides lines changing, or why it was not read."""
    unread: bool = False
    added: int = 0
    removed: int = 0
    whitespace_only: bool = False
    comments_only: bool = False
    may_change_tests: bool = False
    """Lines changed below the start of the tests that a source file keeps inside it."""
    patch: str = ""
    patch_is_cut: bool = False
    added_lines: tuple[Line, ...] = ()
    removed_lines: tuple[Line, ...] = ()
    places: tuple[str, ...] = ()
    """The headings under which a document changed."""
    symbols: tuple[SymbolChange, ...] = ()
    imports: tuple[ImportEdge, ...] = ()
    new_comments: tuple[Comment, ...] = ()
    newly_broken: bool = False
    dependencies: tuple[DependencyChange, ...] = ()
    is_side_list: bool = False
    """A requirements file beside a package that declares its own needs."""
    version: tuple[str, str] | None = None
    """The project's own, before and after."""
    secrets: tuple[MaskedSecret, ...] = ()
    dangers: tuple[DangerousCall, ...] = ()


Verb = Literal[
    "added", "removed", "renamed", "moved", "deprecated", "redeclared", "changed", "documented"
]


class Event(Struct, frozen=True):
    """What happened to a symbol, seen across the whole commit."""

    verb: Verb
    path: str
    symbol: Symbol
    before: Symbol | None = None
    old_path: str = ""
    breaking: bool = False
    overload: bool = False
    members: int = 0
    """Of a type that came or went with them."""
    api: bool = False
    """It is declared public, in the product's own code."""
    is_sealed: bool = False
    """It is part of a program that nothing outside can import, whatever it declares."""


class Mention(Struct, frozen=True):
    """A file that names a symbol which the commit touched."""

    path: str
    kind: FileKind
    name: str
    defined_in: str
    linked: bool
    """It imports the defining module or its package, or is in that package."""


class StaleImport(Struct, frozen=True):
    """A file that still imports a module which the commit moved or deleted."""

    importer: str
    old_path: str
    path: str
    """Where the module is now. For a deleted one, its old path."""


class Precedent(Struct, frozen=True):
    """Something in history that bears on a change."""

    kind: Literal["reverted", "companion", "fixes"]
    subject: str
    """A path. For a companion, the one that was left out."""
    beside: str = ""
    commit: str = ""
    reason: str = ""
    times: int = 0
    out_of: int = 0


class StaleMemory(Struct, frozen=True):
    """A team memory whose code this commit changed."""

    key: str
    anchor: str


class Merge(Struct, frozen=True):
    subjects: tuple[str, ...]
    """Of the newest commits that it brings in."""
    total: int
    by_hand: tuple[str, ...]
    """Paths where it differs from what either side had."""


class Change(Struct, frozen=True):
    commit: str
    by: str
    date: str
    message: Message
    files: tuple[FileChange, ...] = ()
    excluded: int = 0
    merge: Merge | None = None
    history_is_cut: bool = False
    """A shallow clone ends here, so what the commit changed is unknown."""
    message_secrets: tuple[MaskedSecret, ...] = ()
    events: tuple[Event, ...] = ()
    """Outside tests."""
    mentions: tuple[Mention, ...] = ()
    stale_imports: tuple[StaleImport, ...] = ()
    related_tests: tuple[str, ...] = ()
    """Untouched tests that are named after a touched file, or name a touched symbol."""
    test_commands: tuple[str, ...] = ()
    message_id: str = ""
    precedents: tuple[Precedent, ...] = ()
    stale_memories: tuple[StaleMemory, ...] = ()

    def of_kind(self, *kinds: FileKind) -> list[FileChange]:
        return [file for file in self.files if file.kind in kinds]

    @property
    def own_files(self) -> list[FileChange]:
        """The files, less those that a merge only carries along."""
        return [file for file in self.files if not self.merge or file.path in self.merge.by_hand]
