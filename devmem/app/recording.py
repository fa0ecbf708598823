"""Records the queued commits. Whoever calls this holds the recording lock."""

import time
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from devmem.app.failures import failure_text
from devmem.app.inheritance import Twins, builds_of, carried_over, is_same_change, joined_prompts
from devmem.app.static_build import examine, static_build, store
from devmem.app.timeline import read_timeline
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.base.locks import lock
from devmem.git.history import RawCommit, read_commits, unreachable
from devmem.git.notes_ref import note_blob
from devmem.git.objects import Objects
from devmem.pipeline.fitting import is_worth_a_call
from devmem.records.build import STATIC, Build
from devmem.render.prompt import with_prompt
from devmem.store.catalog import read_catalog
from devmem.store.journal import log
from devmem.store.note_format import UnreadableNoteError
from devmem.store.numbers import assign_numbers, read_numbers
from devmem.store.queue import ModelJob, edit_queue, read_queue

_SAVE_EVERY_SECONDS = 0.5


class Outcome(Struct, frozen=True):
    commit: str
    build: Build | None = None
    """None if there is nothing new to store."""
    wants_model: bool = False
    replaces: tuple[str, ...] = ()
    same_as: str = ""


def record_queued(workspace: Workspace, deadline: float) -> None:
    if not workspace.place.numbers.exists():
        read_timeline(workspace)  # numbers any builds that were here first
    queued = read_queue(workspace.place).to_record
    commits = read_commits(workspace.repository, queued)
    replaced = {old for olds in queued.values() for old in olds if old in queued}
    # Amended away before we came, or collected.
    void = unreachable(workspace.repository, replaced) | queued.keys() - {c.id for c in commits}
    _save(workspace, [Outcome(commit) for commit in void])
    twins = Twins(workspace, read_catalog(workspace.repository, workspace.place).builds().values())
    failures = []

    def record(objects: Objects, commit: RawCommit) -> Outcome | None:
        try:
            return _record_new(workspace, objects, commit, queued[commit.id], twins)
        except Exception as error:  # one bad commit must not hold up the rest
            failures.append(f"Could not record {commit.id[:7]}: {failure_text(error)}")
            return None

    due = (each for each in commits if each.id not in void and time.monotonic() < deadline)
    _in_batches(workspace, due, record)
    if failures:
        raise DevmemError(failures[-1])


def record_chosen(
    workspace: Workspace, commits: Iterable[RawCommit], prompt: str, *, force: bool, model: bool
) -> list[Outcome]:
    """Builds for commits that the user named, whoever made them."""

    def record(objects: Objects, commit: RawCommit) -> Outcome:
        try:
            stored = workspace.builds.find(objects, commit.id)
        except UnreadableNoteError as error:
            if not force:
                raise DevmemError(f"{error} `--force` replaces it.") from None
            stored = None
        data = stored.data if stored else None
        is_new_prompt = bool(prompt and (data is None or prompt != data.prompt))
        if data and data.withdrawn:
            return Outcome(commit.id)
        if stored and data and data.author != STATIC and not force:
            revised = with_prompt(
                replace(stored, data=replace(data, revision=data.revision + 1)), prompt
            )
            return Outcome(commit.id, revised if is_new_prompt else None)
        is_current = data is not None and not (force or is_new_prompt)
        if is_current and not model:
            return Outcome(commit.id)
        _, change = examine(workspace, objects, commit)
        wants_model = model and is_worth_a_call(change)
        if is_current:
            return Outcome(commit.id, None, wants_model)
        kept_prompt, revision = (data.prompt, data.revision + 1) if data else ("", 1)
        build = static_build(workspace, commit, change, prompt or kept_prompt, revision)
        return Outcome(commit.id, build, wants_model)

    return _in_batches(workspace, commits, record)


def _record_new(
    workspace: Workspace, objects: Objects, commit: RawCommit, replaces: list[str], twins: Twins
) -> Outcome:
    if note_blob(workspace.repository, commit.id):
        return Outcome(commit.id)
    # Read first: a job that ends now must be seen here, or its result below.
    open_jobs = read_queue(workspace.place).to_enrich
    _, change = examine(workspace, objects, commit)
    earlier = builds_of(workspace, objects, replaces)
    build = static_build(workspace, commit, change, joined_prompts(earlier))
    if not earlier and (origin := twins.of(build.data)):
        earlier = builds_of(workspace, objects, origin)
        replaces = list(unreachable(workspace.repository, origin))  # a copy gets its own number
        if prompt := joined_prompts(earlier):
            build = static_build(workspace, commit, change, prompt)
    wants_model = workspace.settings.provider != "none" and is_worth_a_call(change)
    if not is_same_change(build, earlier):
        return Outcome(commit.id, build, wants_model, tuple(replaces))
    build, same_as = carried_over(build, earlier[0]), earlier[0].data.commit
    wants_model &= same_as in open_jobs and build.data.author == STATIC
    return Outcome(commit.id, build, wants_model, tuple(replaces), same_as)


def _in_batches(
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
                    _save(workspace, outcomes[saved:])
                    saved, last_save = len(outcomes), time.monotonic()
        finally:
            _save(workspace, outcomes[saved:])
    return outcomes


def _save(workspace: Workspace, outcomes: list[Outcome]) -> None:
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
        if builds:
            store(workspace, builds)
    for build in builds:
        log(place, f"Recorded {build.data.commit[:7]} as build {numbers[build.data.commit]}")
    with edit_queue(place) as queue:
        for outcome in outcomes:
            queue.to_record.pop(outcome.commit, None)


def _predecessors(outcomes: list[Outcome], numbers: Mapping[str, int]) -> dict[str, str | None]:
    return {
        outcome.commit: next((old for old in outcome.replaces if old in numbers), None)
        for outcome in outcomes
        if outcome.build
    }
