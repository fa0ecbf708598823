"""The index of memories and atoms: each file's entries, kept with a stamp of the file."""

import sqlite3
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from devmem.records.memory import Entry, Source
from devmem.search import database

SCHEMA = f"""{database.POSTINGS}{database.FACTS}
CREATE TABLE files (path TEXT PRIMARY KEY, stamp INTEGER, hash TEXT, remarks BLOB) WITHOUT ROWID;
CREATE TABLE entries (
    number INTEGER PRIMARY KEY, file TEXT, name TEXT, digest TEXT, kind TEXT, scope TEXT,
    type TEXT, is_anchored INTEGER, entry BLOB);
CREATE INDEX by_file ON entries (file);
CREATE INDEX by_name ON entries (name, kind);
CREATE INDEX anchored ON entries (kind) WHERE is_anchored;
CREATE INDEX by_digest ON entries (digest)
"""
_decode_entry = msgspec.msgpack.Decoder(Entry).decode


class Remarks(Struct, frozen=True, omit_defaults=True):
    """What reading a file showed, besides its entries."""

    problems: tuple[str, ...] = ()
    secrets: tuple[tuple[int, str], ...] = ()
    quality: tuple[str, ...] = ()
    source: Source | None = None


class Indexed(Struct, frozen=True):
    stamp: int
    hash: str
    entries: Mapping[str, Entry] | None = None
    """By the name to look each up by. None if only the stamp has changed."""
    remarks: Remarks = Remarks()


class MemoryIndex:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def stamps(self) -> dict[str, int]:
        return dict(self.connection.execute("SELECT path, stamp FROM files"))

    def file(self, path: str) -> tuple[int, str]:
        """Its stamp and its hash."""
        select = "SELECT stamp, hash FROM files WHERE path = ?"
        stamp, hashed = self.connection.execute(select, [path]).fetchone() or (0, "")
        return stamp, hashed

    def remarks(self) -> dict[str, Remarks]:
        rows = self.connection.execute("SELECT path, remarks FROM files WHERE remarks NOT NULL")
        return {path: msgspec.msgpack.decode(blob, type=Remarks) for path, blob in rows}

    def entries(self, **equal: str | None) -> list[Entry]:
        """Those with these values of `file`, `name`, `digest`, `kind`, `scope` and `type`."""
        return [_decode_entry(blob) for (blob,) in self.select("entry", equal)]

    def anchored(self) -> list[Entry]:
        select = "SELECT entry FROM entries WHERE is_anchored AND kind = 'memory'"
        return [_decode_entry(blob) for (blob,) in self.connection.execute(select)]

    def shared_names(self) -> list[str]:
        """Keys that more than one file has."""
        select = "SELECT name FROM entries WHERE kind = 'memory' GROUP BY name HAVING count(*) > 1"
        return [name for (name,) in self.connection.execute(select)]

    def update(self, files: Mapping[str, Indexed | None], hashes: Mapping[str, str]) -> None:
        """None removes a file. `hashes` are what the index had before the files were read."""
        from devmem.search.memory_words import Words

        execute = self.connection.execute
        with database.transaction(self.connection):
            words = Words(self)
            for path, file in files.items():
                if path in hashes and self.file(path)[1] != hashes[path]:
                    continue  # another process has read it since, and may have seen a newer text
                if file and file.entries is None:
                    row = [file.stamp, path, file.hash]
                    execute("UPDATE files SET stamp = ? WHERE path = ? AND hash = ?", row)
                    continue
                for number, blob in self.select("number, entry", {"file": path}):
                    words.remove(number, _decode_entry(blob))
                execute("DELETE FROM entries WHERE file = ?", [path])
                execute("DELETE FROM files WHERE path = ?", [path])
                if file:
                    for number, entry in self._add(path, file):
                        words.add(number, entry)
            words.write()

    def _add(self, path: str, file: Indexed) -> Iterator[tuple[int, Entry]]:
        encode = msgspec.msgpack.encode
        remarks = encode(file.remarks) if file.remarks != Remarks() else None
        row = [path, file.stamp, file.hash, remarks]
        self.connection.execute("INSERT INTO files VALUES (?, ?, ?, ?)", row)
        for name, entry in (file.entries or {}).items():
            columns = (entry.digest, entry.kind, entry.memory.scope, entry.memory.type)
            added = self.connection.execute(
                "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                [path, name, *columns, bool(entry.memory.anchors), encode(entry)],
            )
            yield added.lastrowid or 0, entry

    def select(self, columns: str, equal: Mapping[str, str | None]) -> list[Any]:
        given = {name: value for name, value in equal.items() if value is not None}
        where = " AND ".join(f"{name} = ?" for name in given) or "1"
        select = f"SELECT {columns} FROM entries WHERE {where}"
        return self.connection.execute(select, list(given.values())).fetchall()
