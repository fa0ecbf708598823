"""Looks at the indexes without using them, since any use replaces a damaged one."""

import sqlite3
from contextlib import closing
from pathlib import Path

from devmem.app.docs.local import LocalBackend
from devmem.app.docs.place import docs_folder
from devmem.app.memory.space import Space
from devmem.app.workspace import Workspace
from devmem.base.locks import try_lock
from devmem.records.docs import EVERYWHERE

_PATIENCE_SECONDS = 2
_FAULTS = {
    sqlite3.SQLITE_CORRUPT: "corrupt",
    sqlite3.SQLITE_NOTADB: "corrupt",
    sqlite3.SQLITE_BUSY: "locked by another process",
}


def faulty_indexes(workspace: Workspace) -> dict[Path, str]:
    """Each with what is wrong with it."""
    history, memory = workspace.place.history_index, Space(workspace.repository).index_file
    faults = {}
    if history.exists() and (fault := _fault(history)):
        with try_lock(workspace.place.indexing_lock) as is_idle:
            if is_idle or fault == "corrupt":  # else it is the worker, at its job
                faults[history] = f"The history index {history} is {fault}."
    if memory.exists() and (fault := _fault(memory)):
        faults[memory] = f"The memory index {memory} is {fault}."
    return faults


def damaged_docs(workspace: Workspace) -> list[str]:
    """Each with its remedy. These are not indexes: only their sources can make them again."""
    space = Space(workspace.repository)
    backend = LocalBackend(docs_folder(space))
    for source in backend.sources([*filter(None, [space.project]), EVERYWHERE]):
        backend.pages(source)
    return backend.problems()


def _fault(index: Path) -> str | None:
    try:
        with closing(sqlite3.connect(index, _PATIENCE_SECONDS, isolation_level=None)) as connection:
            if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                return "corrupt"
            connection.execute("BEGIN IMMEDIATE")
    except sqlite3.DatabaseError as error:
        return _FAULTS.get(error.sqlite_errorcode & 255)
    return None
