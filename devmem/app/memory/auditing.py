"""What is wrong with the memories and with other agents' files. No secret is ever quoted."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from devmem.app.memory.library import Library
from devmem.app.memory.refreshing import refresh
from devmem.git.gateway import GitError
from devmem.git.repository import Repository
from devmem.harvest.sources import find_sources
from devmem.records.memory import Entry, Source
from devmem.redact.finding import MASK
from devmem.render.memory_text import cut, flags
from devmem.search.memory_index import Remarks

_UNTOUCHED_DAYS = 180
_MOST_PATHS, _MOST_COMMITS = 200, 10_000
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
    """It refreshes the index itself, to look for new sources too."""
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
    sources = find_sources(library.space.repository, library.space.is_excluded)
    if not sources:
        return {}
    from devmem.app.memory.atoms import remarks_on  # the reader is slow to import
    from devmem.harvest.atoms import read_source

    return {source.path: remarks_on(source, read_source(source)) for source in sources}


def _duplicates(library: Library, entries: list[Entry]) -> Iterator[Finding]:
    copies = defaultdict(list)
    for entry in entries:
        copies[entry.digest].append(entry)
    texts_by_files = defaultdict(list)
    for group in (each for each in copies.values() if len(each) > 1):
        files = tuple(sorted(library.space.cite(each.file) for each in group))
        texts_by_files[files].append(group[0].memory.text)
    for (first, *others), texts in texts_by_files.items():
        what = f"{len(texts):,} passages are" if texts[1:] else f'"{cut(texts[0], 60)}" is'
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
        if ".." not in path and not os.path.lexists(repository.root / path)
    ]
    removed = _removed(repository, list(dict.fromkeys(path for _, path in missing)))
    for entry, path in missing:
        if path in removed:
            yield Finding(library.cite(entry), f"names {path}, which is gone")


def _removed(repository: Repository, paths: list[str]) -> set[str]:
    """By recent commits alone: for a path that git never had, all history would be read."""
    commits = paths and repository.git.ask("rev-list", f"-{_MOST_COMMITS}", "HEAD", "--")
    if not commits:
        return set()
    with suppress(GitError):  # a clone may lack old trees
        listing = repository.git.run(
            "diff-tree", "--stdin", "-r", "--diff-filter=D", "--no-commit-id", "--name-only", "-z",
            "--", *paths[:_MOST_PATHS], stdin=f"{commits}\n".encode(),
        )  # fmt: skip
        return set(listing.split("\0"))
    return set()


def _untouched(library: Library, sources: list[Source]) -> Iterator[Finding]:
    for source in sources:
        file = Path(source.path)
        days = (library.now - file.stat().st_mtime) / 86_400 if file.exists() else 0
        if source.kind == "memory" and days > _UNTOUCHED_DAYS:
            yield Finding(library.space.cite(source.path), f"untouched for {days:,.0f} days")
