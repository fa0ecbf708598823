"""Locks between processes, which the system frees when their holder dies."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from devmem.base.errors import DevmemError


@contextmanager
def try_lock(path: Path, timeout: float = 0) -> Iterator[bool]:
    """Yields whether the lock was had in time.

    An empty SQLite file is a portable lock that costs a tenth of a locking library's import.
    """
    with suppress(OSError):
        if path.stat().st_size:  # SQLite refuses a file that something else has written to
            os.truncate(path, 0)
    try:
        connection = sqlite3.connect(path, timeout=min(timeout, 86_400), isolation_level=None)
    except sqlite3.Error as error:
        raise DevmemError(f"Cannot open {path}: is its folder writable?") from error
    with closing(connection):
        try:
            connection.execute("PRAGMA journal_mode=OFF")
            connection.execute("BEGIN IMMEDIATE")
            held = True
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise DevmemError(f"Cannot lock {path}: {error}.") from error
            held = False
        yield held


@contextmanager
def lock(path: Path, timeout: float = 120) -> Iterator[None]:
    with try_lock(path, timeout) as held:
        if not held:
            raise DevmemError(f"Another devmem process has held {path} for {timeout:g} s.")
        yield
