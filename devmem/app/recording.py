"""Records the queued commits. Whoever calls this holds the recording lock."""

import time
from collections.abc import Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from devmem.app.drafts.absorbing import Taken, taken_by
from devmem.app.failures import failure_text, reporting
from devmem.app.identifying import examine_and_identify
from devmem.app.inheritance import (
    carried_over,
    folded_sources,
    is_same_change,
    public_prompt,
    reprompted,
)
from devmem.app.origins import Origins
from devmem.app.outcomes import Outcome, draft_ids, in_batches, save_outcomes
from devmem.app.rounds import in_rounds
from devmem.app.static_build import examine, static_build
from devmem.app.timeline import read_timeline
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.git.history import RawCommit
from devmem.git.objects import Objects
from devmem.pipeline.fitting import is_worth_a_call
from devmem.records.build import STATIC, SUMMARY, Build
from devmem.records.change import Change
from devmem.store.note_format import NewerNoteError, UnreadableNoteError
from devmem.store.numbers import read_numbers
from devmem.store.queue import Queue, read_queue


def record_queued(workspace: Workspace, deadline: float) -> None:
    if not workspace.place.numbers.exists():
        read_timeline(workspace)  # numbers any builds that were here first
    queue = read_queue(workspace.place)
    rounds, void = in_rounds(workspace, queue)
    save_outcomes(workspace, [Outcome(commit) for commit in void])
    failures = []

    def record(origins: Origins, objects: Objects, commit: RawCommit) -> Outcome | None:
        try:
            return _record_new(workspace, objects, commit, queue, origins)
        except Exception as error:  # one bad commit must not hold up the rest
            failures.append(f"Could not record {commit.id[:7]}: {failure_text(error)}")
            return None

    for commits in rounds:
        origins = Origins(workspace, (old for olds in queue.to_record.values() for old in olds))
        due = (each for each in commits if time.monotonic() < deadline)
        in_batches(workspace, due, partial(record, origins))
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
            return Outcome(commit.id, is_withdrawn=True)
        if data and not (force or is_new_prompt):
            may_call = model and data.author == STATIC and not data.derived_from
            is_due = may_call and is_worth_a_call(examine(workspace, objects, commit)[1])
            return Outcome(commit.id, None, is_due)
        if stored and data and data.author != STATIC and not (force or data.derived_from):
            return Outcome(commit.id, reprompted(stored, prompt), former_prompt=data.prompt)
        _, change, like = examine_and_identify(workspace, objects, commit)
        wants_model = model and is_worth_a_call(change)
        if data:
            # Once its branch is merged, where that began can no longer be told.
            known = data if data.forks and not like.forks else like
            like = replace(known, revision=data.revision + 1, rewrites=data.rewrites)
        drafts = [] if data else taken_by(workspace, objects, commit, change)
        former, sources = data.prompt if data else "", draft_ids(drafts)
        known_prompt = former if data else public_prompt(workspace, _prompts([], drafts), sources)
        build = static_build(workspace, change, prompt or known_prompt, like)
        return Outcome(
            commit.id, build, wants_model, sources=sources, drafts=drafts, former_prompt=former
        )

    return in_batches(workspace, commits, record)


def _record_new(
    workspace: Workspace, objects: Objects, commit: RawCommit, queue: Queue, origins: Origins
) -> Outcome:
    if _has_build(workspace, objects, commit.id):
        return Outcome(commit.id)
    # Read first: a job that ends now must be seen here, or its result below.
    open_jobs = read_queue(workspace.place).to_enrich
    snapshot, change, like = examine_and_identify(workspace, objects, commit)
    replaced = queue.to_record[commit.id]
    earlier = _latest_builds(workspace, objects, replaced)
    if not earlier:
        origin = origins.of(like, queue.left_behind.get(commit.id))
        earlier, replaced = _latest_builds(workspace, objects, origin.commits), [*origin.replaced]
    if change.message.to_remember or any(_had_trailer(each) for each in earlier):
        _remember(workspace, objects, change, replaced, is_fold=len(earlier) > 1)
    like = replace(like, rewrites=max((each.data.rewrites + 1 for each in earlier), default=0))
    found = (each.data.commit for each in earlier)
    drafts = taken_by(workspace, objects, commit, change)
    sources = tuple(
        dict.fromkeys([*queue.to_record[commit.id], *replaced, *found, *draft_ids(drafts)])
    )
    prompt = public_prompt(workspace, _prompts(earlier, drafts), [*sources, commit.id])
    build = static_build(workspace, change, prompt, like)
    wants_model = workspace.settings.provider != "none" and is_worth_a_call(change)
    folded = folded_sources(workspace, earlier)
    outcome = Outcome(commit.id, build, wants_model, (*replaced,), "", folded, sources, drafts)
    if not is_same_change(build, earlier):
        return outcome
    if earlier[0].data.withdrawn:
        return replace(outcome, build=like.tombstone(), wants_model=False)
    build, same_as = carried_over(workspace, snapshot, change, build, earlier[0]), earlier[0].data
    wants_model &= same_as.commit in open_jobs and build.data.author == STATIC
    return replace(outcome, build=build, wants_model=wants_model, same_as=same_as.commit)


def _prompts(earlier: Iterable[Build], drafts: Iterable[Taken]) -> list[str]:
    return [*(each.data.prompt for each in earlier), *(each.draft.prompt for each in drafts)]


def _had_trailer(build: Build) -> bool:
    return "remember:" in build.sections.get(SUMMARY, "").lower()


def _remember(
    workspace: Workspace, objects: Objects, change: Change, amended: list[str], *, is_fold: bool
) -> None:
    from devmem.app.memory.trailers import remember_trailers  # most commits have no use for it

    with reporting(workspace.place, "remembering"):
        remember_trailers(workspace.repository, objects, change, amended, is_fold=is_fold)


def _has_build(workspace: Workspace, objects: Objects, commit: str) -> bool:
    """Under `notes.rewriteRef`, git leaves a rewritten commit a note that is not its own."""
    try:
        stored = workspace.builds.find(objects, commit)
    except UnreadableNoteError as error:
        return isinstance(error, NewerNoteError)
    return stored is not None and not stored.data.derived_from


def _latest_builds(workspace: Workspace, objects: Objects, commits: Sequence[str]) -> list[Build]:
    """A rebase names a commit, and an amend within it a later version. Only that one counts."""
    numbers = read_numbers(workspace.place) if len(commits) > 1 else {}
    latest: dict[int | str, Build] = {}
    for build in filter(None, (workspace.builds.find_readable(objects, each) for each in commits)):
        number = numbers.get(build.data.commit, build.data.commit)
        latest[number] = max(latest.get(number, build), build, key=lambda each: each.data.rewrites)
    return list(latest.values())
