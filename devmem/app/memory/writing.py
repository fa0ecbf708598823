"""Stores, revises and removes memory files."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from devmem.app.memory.library import Library, consult
from devmem.app.memory.refreshing import UNSETTLED, Shelved, linked_folder, reindex
from devmem.app.memory.space import Space
from devmem.base.errors import DevmemError
from devmem.base.files import read_text, write_atomic
from devmem.base.locks import lock
from devmem.memory.file_format import file_text, parse_file
from devmem.memory.keys import digest_of, folded
from devmem.records.memory import Entry, Memory, MemoryScope
from devmem.store.view_folder import ViewFolder

T = TypeVar("T")


def editing(space: Space, scopes: Iterable[MemoryScope], job: Callable[[Library], T]) -> T:
    """With those scopes locked, so that what `job` looks up is still so when it writes."""
    locks = {_prepared_lock(space, scope) for scope in scopes}
    with ExitStack() as held:
        for file in sorted(locks):
            held.enter_context(lock(file))
        return consult(space, job)


def save(library: Library, memory: Memory, replaces: Entry | None = None) -> Entry:
    """The text that it replaces is kept first, as a revision."""
    space, scope = library.space, memory.scope
    file = Path(replaces.file) if replaces else space.folders()[scope] / f"{memory.key}.md"
    text = file_text(_dated(memory, replaces), (read_text(file) or "") if replaces else "")
    if (read := parse_file(text.encode(), memory.key, scope)).memory is None:
        raise DevmemError(
            f"Nothing was stored: {space.cite(str(file))} would then be a file that "
            f"{read.problems[0]}. Edit it by hand."
        )
    written = {file: Shelved(scope)}
    removed: list[str] = []
    if replaces and replaces.digest != digest_of(memory.text):
        space.writable_shelf(scope)
        earlier = (space.revisions(scope) or space.home) / f"{memory.key}@{replaces.digest[:6]}.md"
        revision = replace(replaces.memory, anchors=(), updated=_now("microseconds"))
        write_atomic(earlier, file_text(revision), mode=0o600, durable=True)
        written[earlier] = Shelved(scope, "revision")
        back = (e for e in revisions_of(library, replaces) if e.digest == digest_of(memory.text))
        removed = [each.file for each in back]
    target = file.resolve() if scope != "team" else file  # my own may be links to my dotfiles
    write_atomic(target, text, mode=0o666 if scope == "team" else 0o600, durable=True)
    for path in removed:
        Path(path).unlink(missing_ok=True)
    changed = {str(path): (UNSETTLED, place) for path, place in written.items()}
    reindex(space, library.index, {**changed}, removed)
    return library.index.entries(file=str(file))[0]


def remove(library: Library, entries: Iterable[Entry]) -> None:
    space, files = library.space, [entry.file for entry in entries]
    for file in files:
        Path(file).unlink(missing_ok=True)
    reindex(space, library.index, {}, files)
    # Other work trees' indexes hold the text too, and some will never be opened again.
    is_personal = any(Path(file).is_relative_to(space.home) for file in files)
    for folder in space.cache.parent.glob("*") if is_personal else ():
        if folder != space.cache:
            shutil.rmtree(folder, ignore_errors=True)


def revisions_of(library: Library, entry: Entry) -> list[Entry]:
    """Newest first."""
    every = library.index.entries(kind="revision", scope=entry.memory.scope)
    own = (each for each in every if folded(each.memory.key) == folded(entry.memory.key))
    return sorted(own, key=lambda each: -each.time)


def _dated(memory: Memory, replaces: Entry | None) -> Memory:
    """A team file has no time in it, so that two branches that add the same text agree."""
    if memory.scope == "team":
        return replace(memory, updated=_now()[:10]) if memory.type == "status" else memory
    if replaces:
        return replace(memory, updated=_now())
    return replace(memory, created=memory.created or _now())


def _now(precision: str = "seconds") -> str:
    return datetime.now(UTC).isoformat(timespec=precision)


def _prepared_lock(space: Space, scope: MemoryScope) -> Path:
    if scope != "team":
        return space.writable_shelf(scope) / "memory.lock"
    views = ViewFolder(space.require_repository("team memory"))
    if link := linked_folder(space.folders()["team"]):
        raise DevmemError(f"{link} is a symbolic link, which devmem does not follow.")
    views.prepare()
    # In the work tree, the one place that an agent's sandbox is sure to let it write.
    if (file := views.path / "memory.lock").is_symlink():
        raise DevmemError(f"{file} is a symbolic link, which devmem does not follow.")
    return file
