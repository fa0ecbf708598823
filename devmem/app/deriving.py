"""Gives a commit what the builds of its branch say, once that branch has been found."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from devmem.app.inheritance import copied_over, joined_prompts, reprompted
from devmem.app.static_build import composed, examine, store
from devmem.app.workspace import Workspace
from devmem.base.locks import lock
from devmem.git.history import RawCommit, read_commits
from devmem.git.notes_ref import note_blob
from devmem.git.objects import Objects
from devmem.records.build import STATIC, Build
from devmem.store.journal import log
from devmem.store.numbers import assign_numbers, read_numbers


def derive(workspace: Workspace, digests: Mapping[str, str]) -> None:
    """Notes that are never published, from the sources that the folds name, with this digest."""
    repository, place, builds = workspace.repository, workspace.place, workspace.builds
    with Objects(repository) as objects:
        made = [
            _derived(workspace, objects, commit, digests[commit.id])
            for commit in read_commits(repository, digests)
        ]
        with lock(place.builds_lock):
            made = [each for each in made if _is_vacant(workspace, objects, each.data.commit)]
            numbers = read_numbers(place)
            firsts = {
                commit: next((c for c in builds.folds.sources(commit) if c in numbers), None)
                for commit in (each.data.commit for each in made)
            }
            assign_numbers(place, {commit: first for commit, first in firsts.items() if first})
            store(workspace, made)
    for commit in firsts:
        log(place, f"Found the builds of the branch that became {commit[:7]}")


def inherit_prompts(workspace: Workspace, commits: Iterable[str]) -> None:
    """Revises our own notes that have no prompt, with those of the sources that the folds name."""
    builds, revised = workspace.builds, []
    with Objects(workspace.repository) as objects, lock(workspace.place.builds_lock):
        for own in builds.living(objects, commits):
            sources = builds.living(objects, builds.folds.sources(own.data.commit))
            prompt = joined_prompts(each.data.prompt for each in sources)
            if prompt and not (own.data.prompt or own.is_fetched):
                revised.append(reprompted(own, prompt))
        store(workspace, revised)


def _is_vacant(workspace: Workspace, objects: Objects, commit: str) -> bool:
    """Its own note may have been written or fetched meanwhile."""
    if note_blob(objects, commit) is None:
        return True
    build = workspace.builds.find_readable(objects, commit)
    return bool(build and build.data.derived_from)


def _derived(workspace: Workspace, objects: Objects, commit: RawCommit, digest: str) -> Build:
    sources = workspace.builds.living(objects, workspace.builds.folds.sources(commit.id))
    _, change = examine(workspace, objects, commit)
    build = composed(workspace, change, joined_prompts(each.data.prompt for each in sources))
    by_model = [each for each in sources if each.data.author != STATIC]
    # A rebase on the server keeps the message, and the build can stay as it is.
    if [each.data.message_id for each in sources] == [change.message_id] and by_model:
        build = copied_over(build, sources[0])
    elif by_model:
        build = _with_entries(build, by_model, sources)
    return replace(build, data=replace(build.data, derived_from=digest))


def _with_entries(build: Build, by_model: Sequence[Build], sources: Sequence[Build]) -> Build:
    """So that the brain and the changelog are as a true merge of the branch would leave them."""
    data = replace(
        build.data,
        author=by_model[-1].data.author,
        summary=" ".join(dict.fromkeys(each.data.summary for each in by_model)),
        changelog=tuple(dict.fromkeys(entry for each in sources for entry in each.data.changelog)),
        brain=tuple(entry for each in sources for entry in each.data.brain),
    )
    return replace(build, data=data)
