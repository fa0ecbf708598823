"""All that is remembered here, as it stands now: what is current, hidden or stale."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from functools import cached_property
from typing import TypeVar

from devmem.app.memory.refreshing import (
    Shelved,
    is_passed_over,
    linked_folder,
    refresh,
    reindex,
)
from devmem.app.memory.space import Space
from devmem.base.errors import DevmemError
from devmem.base.stamps import stamp_of
from devmem.memory.ageing import is_expired
from devmem.memory.keys import folded
from devmem.records.memory import SCOPES, Entry, MemoryScope, Shown, Standing
from devmem.search.database import with_index
from devmem.search.memory_index import SCHEMA, MemoryIndex
from devmem.store.personal import Review, read_reviews

T = TypeVar("T")
_VERSION = "3"


class MissingMemoryError(DevmemError):
    pass


class Library:
    def __init__(self, space: Space, index: MemoryIndex) -> None:
        self.space, self.index, self.now = space, index, time.time()

    def problems(self) -> list[str]:
        """Of memory files, each naming its file."""
        return [
            f"{self.space.cite(path)} {problem}."
            for path, remarks in self.index.remarks().items()
            if remarks.source is None
            for problem in remarks.problems
        ]

    def named(self, name: str, scope: MemoryScope | None = None) -> list[Entry]:
        """By key, `SCOPE/KEY` or id, in any case. The one that wins comes first."""
        name = name.encode(errors="replace").decode()
        prefix, slash, rest = name.strip().partition("/")
        for named in (each for each in SCOPES if slash and each == prefix):
            name, scope = rest, named
        found = self.index.entries(name=folded(name.strip()), scope=scope)
        there = filter(self.exists, found)
        return sorted(there, key=lambda each: (bool(self._lapse(each)), _precedence(each, name)))

    def require(self, name: str, scope: MemoryScope | None = None) -> Entry:
        if found := self.named(name, scope):
            return found[0]
        broken = [each for each in self.problems() if folded(f"/{name}.md ") in folded(each)]
        where = f" in the {scope} scope" if scope else ""
        raise MissingMemoryError(
            broken[0] if broken else f"No memory has the key {name[:90]!r}{where}. "
            "`devmem memories` lists them."
        )  # fmt: skip

    def exists(self, entry: Entry) -> bool:
        """The index may have atoms forgotten elsewhere, and revisions that a teammate forgot."""
        if entry.kind == "revision":
            name, scope = folded(entry.memory.key), entry.memory.scope
            return bool(self.index.entries(name=name, scope=scope, kind="memory"))
        return entry.kind == "memory" or entry.digest not in self.tombstones

    def standing(self, entry: Entry) -> Standing:
        if entry.kind != "memory" and not self.exists(entry):
            return "forgotten"
        return self._lapse(entry) or ("shadowed" if entry.file in self._shadowed else "current")

    def _lapse(self, entry: Entry) -> Standing | None:
        if entry.kind == "revision" or entry.digest in self._losers:
            return "superseded"
        return "expired" if is_expired(entry, self.now) else None

    def is_wanted(self, entry: Entry, scope: MemoryScope | None, *, history: bool) -> bool:
        """Naming a scope shows its memories even where another scope's key wins."""
        standing = self.standing(entry)
        if standing == "shadowed":
            return scope is not None
        return standing == "current" or (history and standing != "forgotten")

    def show(self, entries: Sequence[Entry], scores: Iterable[float] = ()) -> list[Shown]:
        anchors = {each for entry in entries for each in entry.memory.anchors}
        states, scored = {}, iter(scores)
        if anchors and self.space.repository:
            from devmem.memory.anchors.checking import check_anchors

            states = check_anchors(self.space.repository, anchors, self.space.cache)
        return [
            Shown(
                entry,
                self.standing(entry),
                self.cite(entry),
                tuple(states[each] for each in entry.memory.anchors) if states else (),
                next(scored, 0),
            )
            for entry in entries
        ]

    def cite(self, entry: Entry) -> str:
        file = self.space.cite(entry.file)
        return f"{file}:{'-'.join(map(str, dict.fromkeys(entry.lines)))}" if entry.lines else file

    @cached_property
    def reviews(self) -> dict[str, Review]:
        return read_reviews(self.space.home)

    @cached_property
    def tombstones(self) -> set[str]:
        return self.space.tombstones()

    @cached_property
    def _losers(self) -> set[str]:
        """A choice holds where, and as long as, the chosen text is there."""
        chosen = (each.digests for each in self.reviews.values() if each.resolution == "choose")
        return {loser for winner, loser in chosen if self._is_said(winner)}

    def _is_said(self, digest: str) -> bool:
        entries = self.index.entries(digest=digest)
        return any(each.kind != "revision" and self.exists(each) for each in entries)

    @cached_property
    def _shadowed(self) -> set[str]:
        groups = (
            [e for e in self.index.entries(name=name, kind="memory") if not self._lapse(e)]
            for name in self.index.shared_names()
        )
        return {entry.file for group in groups for entry in sorted(group, key=_precedence)[1:]}


def consult(space: Space, job: Callable[[Library], T], *, refreshed: bool = True) -> T:
    """`job` may run twice, if the index turns out to be damaged."""

    def run(connection: sqlite3.Connection) -> T:
        connection.execute("PRAGMA secure_delete = ON")  # what is forgotten must leave the file
        index = MemoryIndex(connection)
        if refreshed:
            refresh(space, index)
        return job(Library(space, index))

    if space.prepare_cache():
        return with_index(space.index_file, SCHEMA, _VERSION, run)
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        connection.executescript(SCHEMA)
        return run(connection)


def recall(space: Space, key: str, scope: MemoryScope | None) -> Shown:
    """Looks at that key's files alone, so that its cost does not grow with the others."""

    def find(library: Library) -> Shown:
        for each, folder in space.folders().items():
            file = folder / f"{key}.md"
            if scope not in (None, each):
                continue
            is_listed = file.parent == folder and not is_passed_over(file.name.lower())
            if not is_listed or (each == "team" and linked_folder(folder)):
                break
            with suppress(OSError, ValueError):
                path, stamp = str(file), stamp_of(file.lstat(), time.time_ns())
                if not stamp or library.index.file(path)[0] != stamp:
                    reindex(space, library.index, {path: (stamp, Shelved(each))}, [])
                found = library.index.entries(file=path)
                is_plain = found and not library.reviews and not is_expired(found[0], library.now)
                if is_plain and len(library.named(key)) == 1:
                    return library.show(found)[0]
                break
        refresh(space, library.index)
        library = Library(space, library.index)
        return library.show([library.require(key, scope)])[0]

    return consult(space, find, refreshed=False)


def _precedence(entry: Entry, typed: str = "") -> tuple[int, bool, str]:
    return SCOPES.index(entry.memory.scope), entry.id != typed, entry.file
