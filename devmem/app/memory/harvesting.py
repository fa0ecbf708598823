"""Other agents' files in the index, and the index itself."""

import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from devmem.app.memory.library import Library, consult
from devmem.app.memory.refreshing import refresh
from devmem.app.memory.space import Space
from devmem.records.memory import Source


class SourceRow(Struct, frozen=True):
    path: str
    agent: str
    kind: str
    scope: str
    size: int
    atoms: int
    problem: str | None


class Harvested(Struct, frozen=True):
    sources: int
    atoms: int
    read: list[str]
    """Sources that are new or have changed."""
    removed: list[str]
    problems: list[str]


def harvest(space: Space) -> Harvested:
    """From now on, every use of memory keeps the atoms up to date."""
    if not space.is_harvesting():
        from devmem.app.configuring import change_settings  # slow to import, and needed once

        change_settings(None, "global", {"harvest": True})

    def run(library: Library) -> Harvested:
        before = {path for path, each in library.index.remarks().items() if each.source}
        changes, rows = refresh(space, library.index, find_sources=True), list_sources(library)
        paths = {row.path for row in rows}
        return Harvested(
            sources=len(rows),
            atoms=sum(row.atoms for row in rows),
            read=[each for each in map(space.cite, changes.read) if each in paths],
            removed=[space.cite(path) for path in changes.removed if path in before],
            problems=[f"{r.path}: {r.problem}" for r in rows if r.problem] + library.problems(),
        )

    return consult(space, run, refreshed=False)


def list_sources(library: Library) -> list[SourceRow]:
    counts = Counter(e.file for e in library.index.entries(kind="atom") if library.exists(e))
    return [
        _row(library.space, remarks.source, counts[path], next(iter(remarks.problems), None))
        for path, remarks in library.index.remarks().items()
        if remarks.source
    ]


def preview_sources(space: Space) -> list[SourceRow]:
    """Reads them now, and writes nothing."""
    from devmem.harvest.atoms import read_source
    from devmem.harvest.sources import find_sources

    sources = sorted(find_sources(space.repository, space.is_excluded), key=lambda s: s.path)
    readings = zip(sources, map(read_source, sources), strict=True)
    return [_row(space, source, len(read.atoms), read.problem or None) for source, read in readings]


def clear_index(space: Space) -> None:
    """Of every work tree. Memories, tombstones and reviews are not in it."""
    with suppress(FileNotFoundError):
        shutil.rmtree(space.cache.parent)


def _row(space: Space, source: Source, atoms: int, problem: str | None) -> SourceRow:
    size = 0
    with suppress(OSError):
        size = Path(source.path).stat().st_size
    path = space.cite(source.path)
    return SourceRow(path, source.agent, source.kind, source.scope, size, atoms, problem)
