"""Keeps the history index up to date."""

import math
import sqlite3
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import TypeVar
from zlib import crc32

from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.base.files import read_text
from devmem.base.globs import matcher
from devmem.base.locks import try_lock
from devmem.git.objects import Objects
from devmem.records.build import STATIC, BuildData
from devmem.records.change import Change, Precedent
from devmem.render.markdown import plain
from devmem.search.database import fact, read_index, set_fact, with_index
from devmem.search.history.planning import known_ancestry, plan
from devmem.search.history.querying import progress
from devmem.search.history.schema import SCHEMA, VERSION
from devmem.store.folds import NO_FOLD
from devmem.store.spare_index import index_files

T = TypeVar("T")
# Small at first, so that the newest commits can be found at once; then large, which is cheaper.
_FIRST_BATCH, _LARGEST_BATCH = 300, 6000


def use_index(workspace: Workspace, job: Callable[[sqlite3.Connection], T]) -> T:
    return with_index(index_files(workspace.place)[0], SCHEMA, _basis(workspace), job)


def peek_at_index(workspace: Workspace, job: Callable[[sqlite3.Connection], T]) -> T | None:
    """For a job that can do without it. Nothing is made or mended."""
    with suppress(DevmemError):
        return read_index(workspace.place.history_index, _basis(workspace), job)
    return None


def _basis(workspace: Workspace) -> str:
    """Other exclusions, a deepened clone or a withdrawn build need another index."""
    facts = (sorted(set(workspace.exclusions)), sorted(workspace.repository.shallow_boundary))
    digest = " ".join(str(crc32(repr(each).encode())) for each in facts)
    return f"{VERSION} {digest}{read_text(workspace.place.erasure) or ''}"


def is_current(connection: sqlite3.Connection, workspace: Workspace, head: str) -> bool:
    waiting, total = progress(connection)
    return (
        known_ancestry(connection, head) is not None
        and not waiting
        and fact(connection, "builds") == f"{workspace.builds.stamp()} {total}"
    )


def update_index(workspace: Workspace, *, patience: float = 0, deadline: float = math.inf) -> bool:
    """Whether it is complete now. It is not if another process is at it, or time ran out."""

    def is_done(connection: sqlite3.Connection) -> bool:
        head = workspace.repository.head()
        return head is None or is_current(connection, workspace, head)

    def advance(connection: sqlite3.Connection) -> None:
        from devmem.search.history.filling import fill  # the secret rules are slow to import

        repository, size = workspace.repository, _FIRST_BATCH
        is_excluded = matcher(workspace.exclusions)
        plan(connection, repository, repository.require_head())
        while time.monotonic() < deadline and fill(connection, repository, is_excluded, size):
            size = min(
                size * 3 if size == _FIRST_BATCH else size * 6,
                _LARGEST_BATCH if deadline == math.inf else 1000,
            )
        _index_builds(connection, workspace)

    # Looking again after letting go catches the work of whoever found the lock taken.
    while not use_index(workspace, is_done):
        with try_lock(index_files(workspace.place)[1], patience) as held:
            if not held or time.monotonic() >= deadline:
                return False
            use_index(workspace, advance)
    return True


def precedents_of(
    workspace: Workspace, change: Change, parent: str, tree: Collection[str]
) -> tuple[Precedent, ...]:
    """From what is indexed. A build never waits for a long history, nor fails for the index."""
    from devmem.search.history.filling import fill
    from devmem.search.history.precedents import find_precedents

    place, repository = workspace.place, workspace.repository

    def look(connection: sqlite3.Connection) -> tuple[Precedent, ...]:
        ancestors = plan(connection, repository, parent)
        if 0 < progress(connection)[0] <= _FIRST_BATCH:  # commits made a moment before this one
            with try_lock(place.indexing_lock, 1) as held:
                if held:
                    fill(connection, repository, matcher(workspace.exclusions), _FIRST_BATCH)
        return find_precedents(connection, repository, change, ancestors, tree)

    if place.installation.exists() or place.history_index.exists():
        with suppress(DevmemError, OSError):  # the indexing lane meets and reports the same
            return use_index(workspace, look)
    return ()


def _index_builds(connection: sqlite3.Connection, workspace: Workspace) -> None:
    from devmem.render.folded import known_by
    from devmem.search.history.filling import replace_builds
    from devmem.store.catalog import read_catalog

    stamp, folded = workspace.builds.stamp(), workspace.builds.folds.all()
    catalog = read_catalog(workspace.repository, workspace.place)
    builds, is_excluded = catalog.builds(), matcher(workspace.exclusions)
    prompted = builds.keys() & workspace.builds.prompts.all()
    captured = {commit: workspace.builds.captured(builds[commit]) for commit in prompted}

    def is_shown(data: BuildData) -> bool:
        return not any(is_excluded(file.path) for file in data.files)

    def text_of(commit: str) -> str:
        sources = workspace.builds.living(objects, folded.get(commit, NO_FOLD).sources)
        told = [f"{each.data.title}\n{known_by(each)}" for each in sources if is_shown(each.data)]
        own = [*captured.get(commit, ()), _own_words(builds[commit])]
        return "\n".join(filter(None, [*own, *map(plain, told)]))

    identities = {
        commit: "note "
        + catalog.version(commit, folded.get(commit, NO_FOLD).sources, captured.get(commit, ()))
        for commit, data in builds.items()
        if (commit in folded or captured.get(commit) or data.prompt or data.author != STATIC)
        and is_shown(data)
    }
    with Objects(workspace.repository) as objects:
        replace_builds(connection, identities, text_of)
    set_fact(connection, "builds", f"{stamp} {progress(connection)[1]}")


def _own_words(data: BuildData) -> str:
    """Without a model or a prompt, a build only arranges what its commit says."""
    entries = [each.text for each in data.changelog] + [each.text for each in data.brain]
    said = [data.summary, *entries] if data.author != STATIC else []
    return "\n".join(filter(None, [data.prompt, *said]))
