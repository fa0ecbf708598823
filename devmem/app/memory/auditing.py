"""What is wrong with the memories and with other agents' files. No secret is ever quoted."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from devmem.app.memory.library import Library
from devmem.app.memory.refreshing import refresh
from devmem.records.memory import Entry, Source
from devmem.redact.finding import MASK
from devmem.render.memory_text import cut, flags
from devmem.search.memory_index import Remarks

_UNTOUCHED_DAYS = 180
_NAMED_FILE = re.compile(r"`((?:[\w.-]+/)+[\w.-]+\.[A-Za-z]{1,5})`")


class Finding(Struct, frozen=True):
    source: str
    what: str


class Audit(Struct, frozen=True):
    secrets: list[Finding]
    malformed: list[Finding]
    duplicates: list[Finding]
    stale: list[Finding]
    poor: list[Finding]


def audit(library: Library) -> Audit:
    space = library.space
    refresh(space, library.index, find_sources=True)
    entries = [each for each in library.index.entries() if library.standing(each) == "current"]
    remarks = library.index.remarks() | ({} if space.is_harvesting() else _unharvested(library))
    files = [(space.cite(path), each) for path, each in remarks.items()]
    stale = (each for each in library.show(entries) if each.stale)
    return Audit(
        secrets=[
            Finding(f"{file}:{line}", f"{label}: {MASK}")
            for file, each in files
            for line, label in each.secrets
        ],
        malformed=[Finding(file, text) for file, each in files for text in each.problems],
        duplicates=list(_duplicates(library, entries)),
        stale=[
            *(Finding(each.source, "; ".join(flags(each))) for each in stale),
            *_outdated(library, entries),
            *_untouched(library, [each.source for each in remarks.values() if each.source]),
        ],
        poor=[Finding(file, text) for file, each in files for text in each.quality],
    )


def _unharvested(library: Library) -> dict[str, Remarks]:
    """Secrets are worth finding in files that the user does not want searched, too."""
    from devmem.app.memory.atoms import remarks_on
    from devmem.harvest.atoms import read_source
    from devmem.harvest.sources import find_sources

    sources = find_sources(library.space.repository, library.space.is_excluded)
    return {source.path: remarks_on(source, read_source(source)) for source in sources}


def _duplicates(library: Library, entries: list[Entry]) -> Iterator[Finding]:
    copies = defaultdict(list)
    for entry in entries:
        copies[entry.digest].append(entry)
    by_files = defaultdict(list)
    for group in copies.values():
        if len(group) > 1:
            by_files[tuple(sorted(library.space.cite(each.file) for each in group))].append(
                group[0]
            )
    for (first, *others), shared in by_files.items():
        what = (
            f"{len(shared):,} passages are"
            if shared[1:]
            else f'"{cut(shared[0].memory.text, 60)}" is'
        )
        yield Finding(first, f"{what} also in {', '.join(others)}")


def _outdated(library: Library, entries: list[Entry]) -> Iterator[Finding]:
    """A file that git once had and no longer has. One that it never had may be an example."""
    repository = library.space.repository
    if repository is None:
        return
    missing = [
        (entry, path)
        for entry in entries
        if entry.memory.scope != "global"
        for path in _NAMED_FILE.findall(entry.memory.text)
        if ".." not in path and not (repository.root / path).exists()
    ]
    specs = [f":(literal){path}" for path in {path for _, path in missing[:200]}]
    removals = ("log", "--diff-filter=D", "--no-renames", "--format=", "--name-only", "-z", "--")
    removed = (repository.git.ask(*removals, *specs) or "").split("\0") if specs else []
    for entry, path in missing:
        if path in removed:
            yield Finding(library.cite(entry), f"names {path}, which is gone")


def _untouched(library: Library, sources: list[Source]) -> Iterator[Finding]:
    for source in sources:
        file = Path(source.path)
        days = (library.now - file.stat().st_mtime) / 86_400 if file.exists() else 0
        if source.kind == "memory" and days > _UNTOUCHED_DAYS:
            yield Finding(library.space.cite(source.path), f"untouched for {days:,.0f} days")
