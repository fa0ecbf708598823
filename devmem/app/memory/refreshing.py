"""Makes the index match the files on disk, before every use. No process has to watch them."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from devmem.app.memory.space import Space
from devmem.base.settings import TEAM_FILE
from devmem.base.stamps import stamp_of
from devmem.base.text import to_text
from devmem.records.memory import MemoryScope, Source
from devmem.search.database import fact, set_fact
from devmem.search.memory_index import Indexed, MemoryIndex

_LOOK_AGAIN_SECONDS = 600


class Shelved(Struct, frozen=True):
    """What a memory's file is, by where it lies."""

    scope: MemoryScope
    kind: Literal["memory", "revision"] = "memory"


Files = dict[str, tuple[int, Shelved | Source]]


class Changes(Struct, frozen=True):
    read: list[str]
    removed: list[str]


def refresh(
    space: Space, index: MemoryIndex, *, find_sources: bool = False, team_only: bool = False
) -> Changes:
    """`team_only` leaves atoms as they are, since finding them needs settings that are sound."""
    # Before the listing, or a file that another process adds in between would count as removed.
    known = index.stamps()
    files, now = memory_files(space), time.time_ns()
    for source in _known_sources(index) if team_only else _sources(space, index, find_sources):
        with suppress(OSError):
            files.append((source, {source.path: stamp_of(Path(source.path).stat(), now)}))
    changed = {
        path: (stamp, what)
        for what, stamps in files
        for path, stamp in stamps.items()
        if stamp != known.get(path) or not stamp
    }
    removed = sorted(set(known).difference(*(stamps for _, stamps in files)))
    # Another process may have stored this project's first personal memory since we started.
    if removed and not space.project and space.find_project():
        return refresh(space, index, find_sources=find_sources, team_only=team_only)
    return reindex(space, index, changed, removed)


def reindex(space: Space, index: MemoryIndex, changed: Files, removed: list[str]) -> Changes:
    read: Mapping[str, Indexed | None] = {}
    hashes = {path: index.file(path)[1] for path in changed}
    if changed:
        from devmem.app.memory.reading import read_files

        read = read_files(space, changed, hashes)
    if read or removed:
        index.update({**read, **dict.fromkeys(removed)}, hashes)
    return Changes(
        [path for path, file in read.items() if file and file.entries is not None], removed
    )


def memory_files(space: Space) -> list[tuple[Shelved | Source, dict[str, int]]]:
    """Each folder's stamps, by path."""
    now, found = time.time_ns(), list[tuple[Shelved | Source, dict[str, int]]]()
    for scope, current in space.folders().items():
        if scope == "team" and (link := linked_folder(current)):
            found.append((Shelved(scope), {str(link): stamp_of(link.lstat(), now)}))
            continue
        found.append((Shelved(scope), _listing(current, now)))
        found.append((Shelved(scope, "revision"), _listing(space.revisions(scope), now)))
    return found


def is_passed_over(lowered_name: str) -> bool:
    return lowered_name[0] == "." or lowered_name == "readme.md"


def linked_folder(team: Path) -> Path | None:
    """A clone may hold a link in its place, which must lead no read or write elsewhere."""
    return next((folder for folder in (team.parent, team) if folder.is_symlink()), None)


def _listing(folder: Path | None, now: int) -> dict[str, int]:
    stamps = {}
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder or "") as found:
        for file in found:
            name = file.name.lower()
            if (name.endswith(".md") or file.is_dir()) and not is_passed_over(name):
                # The index cannot hold a name that is not UTF-8.
                path = file.path if name.isascii() else to_text(os.fsencode(file.path))
                try:  # noqa: SIM105 (suppress costs as much as the stat)
                    stamps[path] = stamp_of(file.stat(follow_symlinks=False), now)
                except FileNotFoundError:
                    pass
    return stamps


def _sources(space: Space, index: MemoryIndex, insist: bool) -> list[Source]:
    """Known files are checked on every use. New ones are looked for every few minutes."""
    if not space.is_harvesting():
        if _known_sources(index):
            set_fact(index.connection, "sources", "[]")
        return []
    repository, watched = space.repository, [space.home / "config.json"]
    if repository:
        watched += [repository.common_dir / "devmem/config.json", repository.root / TEAM_FILE]
        watched += [repository.git_dir / "HEAD", repository.git_dir / "logs/HEAD"]
    times = [file.stat().st_mtime_ns for file in watched if file.exists()]
    occasion = f"{time.time() // _LOOK_AGAIN_SECONDS} {times}"
    if not insist and fact(index.connection, "looked") == occasion:
        return _known_sources(index)
    from devmem.harvest.sources import find_sources

    sources = find_sources(repository, space.is_excluded)
    set_fact(index.connection, "sources", msgspec.json.encode(sources).decode())
    set_fact(index.connection, "looked", occasion)
    return sources


def _known_sources(index: MemoryIndex) -> list[Source]:
    return msgspec.json.decode(fact(index.connection, "sources") or "[]", type=list[Source])
