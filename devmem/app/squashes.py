"""Gives a commit that a server squashed or rebased the builds of its branch."""

import math
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import sha256

from msgspec import Struct

from devmem.app.failures import reporting
from devmem.app.forgetting import forget_withdrawn
from devmem.app.views import refresh_views
from devmem.app.workspace import Workspace
from devmem.base.locks import lock, try_lock
from devmem.git.gateway import GitError
from devmem.git.history import ancestry
from devmem.git.notes_ref import note_blobs, notes_tip
from devmem.git.repository import is_rebasing
from devmem.records.build import BuildData
from devmem.store.catalog import Catalog, read_catalog
from devmem.store.folds import Fold
from devmem.store.place import dump, load
from devmem.store.queue import read_queue

_BATCH = 20


class _Searched(Struct, frozen=True):
    head: str
    notes: str


def follow_up(workspace: Workspace, patience: float = 0, deadline: float = math.inf) -> bool:
    """After commits or notes have come. False if another process is at it, or time ran out."""
    is_done = True
    with reporting(workspace.place, "squashes"):
        is_done = _follow_squashes(workspace, patience, deadline)
    with reporting(workspace.place, "withdrawals"):
        forget_withdrawn(workspace)
    return is_done


def _follow_squashes(workspace: Workspace, patience: float, deadline: float) -> bool:
    repository, place = workspace.repository, workspace.place
    file = place.index / f"{workspace.views.key}.squashes.json"
    while not is_rebasing(repository.git_dir):
        head, notes = repository.head(), notes_tip(repository)
        if head is None or notes is None:
            break
        now, last = _Searched(head, notes), load(file, _Searched)
        if now == last:
            break
        with try_lock(place.squashes_lock, patience) as held:
            if not held:
                return False
            last = load(file, _Searched)
            if last != now and not (last and _is_all_my_own(workspace, last, now)):
                catalog = read_catalog(repository, place)
                if not adopt(workspace, catalog, squashes_of(workspace, catalog, head), deadline):
                    return False
                with reporting(place, "views"):
                    refresh_views(workspace)
            dump(file, now)
    return True


def adopt_one(workspace: Workspace, commit: str) -> None:
    """For a commit that need not be on this branch."""
    catalog = read_catalog(workspace.repository, workspace.place)
    if sources := squashes_of(workspace, catalog, commit).get(commit):
        adopt(workspace, catalog, {commit: sources})


def squashes_of(workspace: Workspace, catalog: Catalog, head: str) -> dict[str, list[str]]:
    from devmem.sharing.squashes import find_squashes

    builds = {commit: card.data for commit, card in catalog.cards.items() if card.data}
    return find_squashes(workspace.repository, workspace.place, builds, head)


def adopt(
    workspace: Workspace,
    catalog: Catalog,
    found: Mapping[str, Sequence[str]],
    deadline: float = math.inf,
) -> bool:
    """A commit with no note of its own gets a derived one. False if time ran out."""
    folds, due, late, builds = {}, {}, [], catalog.builds()
    known, queued = workspace.builds.folds.all(), read_queue(workspace.place).to_record
    for commit, sources in found.items():
        card, fold = catalog.cards.get(commit), known.get(commit)
        data = card.data if card else None
        if commit in queued or (card and not data) or (fold and not fold.is_found):
            continue
        if data and not data.derived_from:
            # A commit that was amended has inherited all that its author wants kept.
            is_amended = len(sources) == 1 and data.rewrites
            folds[commit] = Fold(() if is_amended or data.withdrawn else (*sources,), True)
            if _missed_prompts(workspace, data, [builds.get(c) for c in folds[commit].sources]):
                late.append(commit)
            continue
        digest = sha256(" ".join(catalog.cards[c].blob for c in sources).encode()).hexdigest()[:16]
        folds[commit] = Fold((*sources,), True)
        if data.derived_from != digest if data else not builds.keys().isdisjoint(sources):
            due[commit] = digest
    with lock(workspace.place.builds_lock):
        workspace.builds.folds.update(folds)
    if late:
        from devmem.app.deriving import inherit_prompts  # the parsers are slow to import

        inherit_prompts(workspace, late)
    waiting = list(due.items())
    for start in range(0, len(waiting), _BATCH):
        from devmem.app.deriving import derive  # the parsers are slow to import

        if time.monotonic() > deadline:
            return False
        derive(workspace, dict(waiting[start : start + _BATCH]))
    return True


def _missed_prompts(workspace: Workspace, own: BuildData, sources: list[BuildData | None]) -> bool:
    """Whether it was recorded here from a teammate's commits, before their notes were fetched."""
    prompted = [each.commit for each in sources if each and each.prompt]
    is_mine = workspace.builds.was_recorded_here
    # A prompt of ours that recording did not find was given later, maybe on a private branch.
    if own.prompt or not prompted or not is_mine(own.commit) or any(map(is_mine, prompted)):
        return False
    return workspace.repository.resolve(prompted[-1]) is not None


def _is_all_my_own(workspace: Workspace, last: _Searched, now: _Searched) -> bool:
    """Recording has looked for the origin of each commit made here, so no search is needed."""
    with suppress(GitError):  # what was last searched has been collected
        new = ancestry(workspace.repository, now.head, f"^{last.head}").keys()
        changed = note_blobs(workspace.repository, now.notes, since=last.notes).keys()
        return changed <= new and all(map(workspace.builds.was_recorded_here, new))
    return False
