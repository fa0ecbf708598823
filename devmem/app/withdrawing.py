"""Withdraws a build: a tombstone takes the place of its note, here and wherever it is fetched."""

from msgspec import Struct

from devmem.app.identifying import identify
from devmem.app.sharing import remote_ends
from devmem.app.squashes import follow_up
from devmem.app.static_build import examine, store
from devmem.app.workspace import Workspace
from devmem.base.locks import lock
from devmem.git.history import read_commits
from devmem.git.notes_ref import note_blobs
from devmem.git.objects import Objects
from devmem.records.build import FORMAT, STATIC, BuildData
from devmem.store.catalog import read_catalog
from devmem.store.journal import log
from devmem.store.numbers import read_numbers
from devmem.store.queue import edit_queue


class Withdrawal(Struct, frozen=True):
    commit: str
    related: list[str]
    """Earlier versions, copies and folded commits, whose builds say the same."""
    same_prompt: list[str]
    """Later commits that took over its prompt. Their builds stay."""
    is_done: bool
    remote: str | None
    copy_of_remote: str | None
    """Our ref for the remote's notes, if those hold one of these builds."""


def plan_withdrawal(workspace: Workspace, commit: str) -> Withdrawal:
    repository, place = workspace.repository, workspace.place
    catalog, numbers = read_catalog(repository, place), read_numbers(place)
    builds, card = catalog.builds(), catalog.cards.get(commit)
    own = card.data if card else None
    versions = [each for each in numbers if numbers[each] == numbers.get(commit)]
    related = [*versions[: versions.index(commit)]] if versions else []
    related += [
        each
        for each, data in builds.items()
        if own and own.patch_id
        and (data.patch_id, data.message_id) == (own.patch_id, own.message_id)
    ]  # fmt: skip
    related += workspace.builds.folds.sources(commit)
    related = [each for each in dict.fromkeys(related) if each in builds and each != commit]
    # A note that is derived is made again without what was withdrawn.
    same_prompt = [
        each
        for each, data in builds.items()
        if own and own.prompt and own.prompt in data.prompt
        and each not in (commit, *related) and not data.derived_from
    ]  # fmt: skip
    ends = remote_ends(workspace)
    tip = repository.resolve(ends[1].notes_ref) if ends else None
    is_published = bool(tip and note_blobs(repository, tip).keys() & {commit, *related})
    return Withdrawal(
        commit=commit,
        related=related,
        same_prompt=same_prompt,
        is_done=bool(own and own.withdrawn and not related),
        remote=ends[1].name if ends else None,
        copy_of_remote=ends[1].notes_ref if ends and is_published else None,
    )


def withdraw(workspace: Workspace, plan: Withdrawal) -> None:
    place, commits = workspace.place, [plan.commit, *plan.related]
    place.dir.mkdir(exist_ok=True)
    with Objects(workspace.repository) as objects, lock(place.builds_lock):
        store(workspace, [_known(workspace, objects, each).tombstone() for each in commits])
        workspace.builds.erase(commits)
    with edit_queue(place) as queue:
        for commit in commits:
            queue.to_enrich.pop(commit, None)
    log(place, f"Withdrew {', '.join(commit[:7] for commit in commits)}")
    follow_up(workspace, patience=60)


def _known(workspace: Workspace, objects: Objects, commit: str) -> BuildData:
    """With its identity, so that a rebase does not bring the build back."""
    build = workspace.builds.find_readable(objects, commit)
    if build and not build.data.derived_from:
        return build.data
    for raw in read_commits(workspace.repository, [commit]):
        return identify(workspace.repository, raw, examine(workspace, objects, raw)[1])
    return BuildData(FORMAT, commit, 1, STATIC)
