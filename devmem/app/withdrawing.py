"""Withdraws a build: a tombstone takes the place of its note, here and wherever it is fetched."""

from msgspec import Struct

from devmem.app.drafts.listing import discard
from devmem.app.identifying import examine_and_identify
from devmem.app.sharing import remote_ends
from devmem.app.squashes import follow_up
from devmem.app.static_build import store
from devmem.app.workspace import Workspace
from devmem.base.locks import lock
from devmem.git.history import read_commits
from devmem.git.notes_ref import COPIES, note_blobs, remote_of_copy
from devmem.git.objects import Objects
from devmem.git.remote import remote_names
from devmem.records.build import FORMAT, STATIC, BuildData
from devmem.sharing.relatives import relatives
from devmem.store.catalog import read_catalog
from devmem.store.journal import log
from devmem.store.queue import edit_queue


class Withdrawal(Struct, frozen=True):
    commit: str
    related: list[str]
    """Earlier versions, copies and folded commits, whose builds say the same."""
    same_prompt: list[str]
    """Other commits that have one of their prompts. Their builds stay."""
    is_done: bool
    remote: str | None
    copy_of_remote: str | None
    """Our ref for the remote's notes, if those hold one of these builds."""
    other_remotes: list[str]
    """Those that had one of them when we last looked."""


def plan_withdrawal(workspace: Workspace, commit: str) -> Withdrawal:
    repository, place = workspace.repository, workspace.place
    builds = read_catalog(repository, place).builds()
    with Objects(repository) as objects:
        own = _known(workspace, objects, commit)
    related = relatives(place, builds, [own])
    going = {commit, *related}
    prompts = {builds[each].prompt for each in going if each in builds} - {""}
    captured = workspace.builds.prompts
    prompts.update(prompt for each in going for prompt in captured.of(each))
    erased = captured.ancestors(going)
    # A note that is derived is made again without what was withdrawn.
    same_prompt = [
        each
        for each, data in builds.items()
        if each not in going and not data.derived_from
        if any(p in data.prompt for p in prompts) or prompts & set(captured.of(each, but=erased))
    ]
    ends, copies = remote_ends(workspace), repository.refs(COPIES)
    remote, copy = (ends[1].name, ends[1].notes_ref) if ends else (None, None)
    holding = [ref for ref, tip in copies.items() if note_blobs(repository, tip).keys() & going]
    names = set(map(remote_of_copy, holding))
    return Withdrawal(
        commit=commit,
        related=related,
        same_prompt=same_prompt,
        is_done=own.withdrawn and not related,
        remote=remote,
        copy_of_remote=copy if copy in holding else None,
        other_remotes=[name for name in remote_names(repository) if name in names - {remote}],
    )


def withdraw(workspace: Workspace, plan: Withdrawal) -> None:
    place, commits = workspace.place, [plan.commit, *plan.related]
    place.dir.mkdir(exist_ok=True)
    with Objects(workspace.repository) as objects, lock(place.builds_lock):
        store(workspace, [_known(workspace, objects, each).tombstone() for each in commits])
        workspace.builds.erase(commits)
    discard(workspace, *commits)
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
        return examine_and_identify(workspace, objects, raw)[2]
    return BuildData(FORMAT, commit, 1, STATIC)
