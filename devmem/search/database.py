"""An index's file. It can be deleted at any time, and is replaced if it is damaged."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from devmem.base.errors import DevmemError

T = TypeVar("T")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
# The engine's tables.
POSTINGS = """
CREATE TABLE postings (term TEXT, segment INTEGER, entries BLOB, PRIMARY KEY (term, segment))
    WITHOUT ROWID;
CREATE TABLE statistics (value TEXT);
INSERT INTO statistics VALUES ('{"documents": 0, "segment": 0, "in_segment": 0, "lengths": {}}');
"""
FACTS = "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT);"


def with_index(path: Path, schema: str, basis: str, job: Callable[[sqlite3.Connection], T]) -> T:
    """Run `job` on the index, starting afresh if it is damaged or was made on another `basis`."""
    try:
        try:
            return _run(path, schema, basis, job)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 255 not in _DAMAGE:
                raise
        delete_index(path)
        return _run(path, schema, basis, job)
    except sqlite3.DatabaseError as error:
        raise _unusable(path, error) from error


def delete_index(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)


def read_index(path: Path, basis: str, job: Callable[[sqlite3.Connection], T]) -> T | None:
    """Without writing or waiting. None unless there is one whose basis begins with `basis`."""
    if not path.exists():
        return None
    # Even to read, SQLite makes files beside it, unless it is promised that nobody writes.
    mode = "mode=ro" if os.access(path.parent, os.W_OK) else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?{mode}", timeout=0.1, uri=True)) as index:
            return job(index) if (_basis(index) or "").startswith(basis) else None
    except sqlite3.DatabaseError as error:
        raise _unusable(path, error) from error


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def fact(connection: sqlite3.Connection, name: str) -> str | None:
    row = connection.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
    return row[0] if row else None


def set_fact(connection: sqlite3.Connection, name: str, value: str) -> None:
    connection.execute("REPLACE INTO facts VALUES (?, ?)", [name, value])


def _unusable(path: Path, error: sqlite3.DatabaseError) -> DevmemError:
    hint = " Is the disk full?" * ("I/O" in str(error))
    return DevmemError(f"Cannot use the index {path}: {error}.{hint}")


def _run(path: Path, schema: str, basis: str, job: Callable[[sqlite3.Connection], T]) -> T:
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection:
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA cache_size = -64000")
        if _basis(connection) != basis:
            _reset(connection, schema, basis)
        return job(connection)


def _basis(connection: sqlite3.Connection) -> str | None:
    exists = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'facts'").fetchone()
    return fact(connection, "basis") if exists else None


def _reset(connection: sqlite3.Connection, schema: str, basis: str) -> None:
    connection.execute("PRAGMA journal_mode = WAL")  # so that it can be read while it grows
    connection.execute("PRAGMA secure_delete = ON")  # what is now excluded must leave the file
    with transaction(connection):
        if _basis(connection) == basis:
            return
        names = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        for (name,) in connection.execute(names).fetchall():
            connection.execute(f'DROP TABLE "{name}"')
        for statement in schema.split(";"):
            connection.execute(statement)
        set_fact(connection, "basis", basis)
