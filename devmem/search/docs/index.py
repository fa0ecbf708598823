"""The local index of sections. One serves all projects, and a query names the sources it wants."""

import sqlite3
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from msgspec import msgpack

from devmem.base.digests import label_for
from devmem.records.docs import DocSource, Match, Page, Passage
from devmem.search import database, engine
from devmem.search.docs.fields import WEIGHTS, document_of, meaning_of
from devmem.search.meaning.vectors import drop_vectors, stored_digests

VERSION = "3"
# A page's sections have the numbers from `first` to `last`.
SCHEMA = f"""{database.POSTINGS}{database.FACTS}
CREATE TABLE sources (key TEXT PRIMARY KEY, source BLOB) WITHOUT ROWID;
CREATE TABLE pages (
    source TEXT, digest TEXT, first INTEGER, last INTEGER, PRIMARY KEY (source, digest))
    WITHOUT ROWID;
CREATE TABLE sections (number INTEGER PRIMARY KEY, digest TEXT, passage BLOB)
"""
_SECTIONS_IN_MEMORY = 20_000  # a batch takes several times the size of its text
_decode = msgpack.Decoder(Passage).decode


class DocIndex:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection, self._execute = connection, connection.execute

    def sources(self) -> list[DocSource]:
        rows = self._execute("SELECT source FROM sources")
        return [msgpack.decode(blob, type=DocSource) for (blob,) in rows]

    def update(
        self,
        source: DocSource,
        pages: Sequence[Page],
        passages_of: Callable[[Page], Iterable[Passage]],
    ) -> None:
        """Within the caller's transaction. It asks only for the pages that it lacks."""
        execute, key = self._execute, source.key
        batch, lacking = engine.Batch(self.connection, WEIGHTS), {p.digest: p for p in pages}
        for digest, first, last in self._pages([source]):
            if lacking.pop(digest, None) is None:
                for number, passage in enumerate(self.passages(first, last), first):
                    batch.remove(document_of(number, passage))
                execute("DELETE FROM sections WHERE number BETWEEN ? AND ?", [first, last])
                execute("DELETE FROM pages WHERE source = ? AND digest = ?", [key, digest])
        last = self._highest()
        for page in lacking.values():
            first = last + 1
            for passage in passages_of(page):
                last += 1
                batch.add(document_of(last, passage))
                if last % _SECTIONS_IN_MEMORY == 0:
                    batch.write()
                    batch = engine.Batch(self.connection, WEIGHTS)
                row = [last, label_for(meaning_of(passage)), msgpack.encode(passage)]
                execute("INSERT INTO sections VALUES (?, ?, ?)", row)
            execute("INSERT INTO pages VALUES (?, ?, ?, ?)", [key, page.digest, first, last])
        batch.write()
        execute("REPLACE INTO sources VALUES (?, ?)", [key, msgpack.encode(source)])

    def remove(self, source: DocSource) -> None:
        self.update(source, (), lambda page: ())
        self._execute("DELETE FROM sources WHERE key = ?", [source.key])

    def drop_unused_vectors(self) -> None:
        """Within the caller's transaction, and whether or not search by meaning is still on."""
        if stored := stored_digests(self.connection):
            drop_vectors(self.connection, stored.difference(self.digests(self.sources())))

    def matches(
        self, terms: Mapping[str, float], sources: Collection[DocSource], most: int
    ) -> list[Match]:
        allowed = bytearray(self._highest() + 1)
        for _, first, last in self._pages(sources):
            allowed[first : last + 1] = b"\1" * (last + 1 - first)
        best = list(engine.rank(self.connection, terms, allowed).scores.items())[:most]
        return [Match(each, score) for number, score in best for each in self.passages(number)]

    def passages(self, first: int, last: int | None = None) -> list[Passage]:
        select = "SELECT passage FROM sections WHERE number BETWEEN ? AND ? ORDER BY number"
        rows = self._execute(select, [first, first if last is None else last])
        return [_decode(blob) for (blob,) in rows]

    def digests(self, sources: Collection[DocSource]) -> dict[str, int]:
        """Of each text that has a meaning of its own, with the number of a section that has it."""
        select = (
            "SELECT sections.digest, number FROM pages "
            "JOIN sections ON number BETWEEN first AND last WHERE source = ?"
        )
        return dict(row for source in sources for row in self._execute(select, [source.key]))

    def _pages(self, sources: Collection[DocSource]) -> list[tuple[str, int, int]]:
        select = "SELECT digest, first, last FROM pages WHERE source = ?"
        return [row for source in sources for row in self._execute(select, [source.key])]

    def _highest(self) -> int:
        return self._execute("SELECT max(number) FROM sections").fetchone()[0] or 0
