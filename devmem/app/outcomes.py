"""What recording a commit gave, and how that is stored."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec import Struct

from devmem.app.drafts.absorbing import Taken, settle
from devmem.app.static_build import store
from devmem.app.workspace import Workspace
from devmem.base.locks import lock
from devmem.git.history import RawCommit
from devmem.git.objects import Objects
from devmem.records.build import Build
from devmem.store.folds import Fold
from devmem.store.journal import log
from devmem.store.numbers import assign_numbers, read_numbers
from devmem.store.queue import ModelJob, edit_queue

_SAVE_EVERY_SECONDS = 0.5


class Outcome(Struct, frozen=True):
    commit: str
    build: Build | None = None
    """None if there is nothing new to store."""
    wants_model: bool = False
    replaces: tuple[str, ...] = ()
    same_as: str = ""
    folded: tuple[str, ...] | None = None
    """None leaves what is known of that as it is."""
    sources: tuple[str, ...] = ()
    """The commits that it was made from, with or without a build."""
    drafts: Sequence[Taken] = ()
    is_withdrawn: bool = False
    former_prompt: str = ""
    """That of the build which this one revises."""


def draft_ids(drafts: Iterable[Taken]) -> tuple[str, ...]:
    return tuple(each.draft.id for each in drafts)


def in_batches(
    workspace: Workspace,
    commits: Iterable[RawCommit],
    record: Callable[[Objects, RawCommit], Outcome | None],
) -> list[Outcome]:
    outcomes: list[Outcome] = []
    saved, last_save = 0, time.monotonic()
    with Objects(workspace.repository) as objects:
        try:
            for commit in commits:
                outcomes += filter(None, [record(objects, commit)])
                if time.monotonic() - last_save > _SAVE_EVERY_SECONDS:
                    save_outcomes(workspace, outcomes[saved:])
                    saved, last_save = len(outcomes), time.monotonic()
        finally:
            save_outcomes(workspace, outcomes[saved:])
    return outcomes


def save_outcomes(workspace: Workspace, outcomes: list[Outcome]) -> None:
    """In an order that loses nothing, wherever we are killed: jobs, numbers, notes, queue."""
    place, repository = workspace.place, workspace.repository
    if not outcomes:
        return
    builds = [outcome.build for outcome in outcomes if outcome.build]
    with lock(place.builds_lock):
        with edit_queue(place) as queue:
            for outcome in (outcome for outcome in outcomes if outcome.wants_model):
                where = (str(repository.root), str(repository.git_dir))
                queue.to_enrich[outcome.commit] = ModelJob(*where, outcome.same_as)
                queue.retry_at = 0
        numbers = assign_numbers(place, _predecessors(outcomes, read_numbers(place)))
        folds = {each.commit: Fold(each.folded) for each in outcomes if each.folded is not None}
        workspace.builds.folds.update(folds)
        for outcome in outcomes:
            workspace.builds.prompts.descend(outcome.commit, outcome.sources)
        if builds:
            store(workspace, builds)
        settle(workspace, {each.commit: each.drafts for each in outcomes})
    for build in builds:
        log(place, f"Recorded {build.data.commit[:7]} as build {numbers[build.data.commit]}")
    with edit_queue(place) as queue:
        for outcome in outcomes:
            queue.to_record.pop(outcome.commit, None)
            queue.left_behind.pop(outcome.commit, None)
            for draft in draft_ids(each for each in outcome.drafts if each.is_whole):
                queue.to_enrich.pop(draft, None)


def _predecessors(outcomes: list[Outcome], numbers: Mapping[str, int]) -> dict[str, str | None]:
    """A commit has the number of one that it replaces, else of a draft that it has all of."""
    found = {}
    for outcome in (outcome for outcome in outcomes if outcome.build):
        drafts = draft_ids(x for x in outcome.drafts if x.is_whole and not x.draft.taken_by)
        olds = (*outcome.replaces, *drafts)
        found[outcome.commit] = next((old for old in olds if old in numbers), None)
    return found
