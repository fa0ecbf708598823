"""Searches a history for the squashes of branches that have builds."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from devmem.base.text import one_line
from devmem.git.history import commits_since, reachable, read_commits
from devmem.git.patch_ids import LINES_ONLY, WITH_CONTEXT, count_changed_lines, patch_ids
from devmem.git.repository import Repository
from devmem.records.build import BuildData
from devmem.sharing.branches import Branches, Landed
from devmem.store.place import Place, dump, load

_Ids = dict[str, tuple[str, str]]


def find_squashes(
    repository: Repository, place: Place, builds: Mapping[str, BuildData], head: str
) -> dict[str, list[str]]:
    """For `head` and its ancestors, oldest first, the commits that each one squashes or copies."""
    on_branches = [commit for commit, data in builds.items() if data.forks]
    merged = reachable(repository, on_branches, [head])
    outside = [builds[commit] for commit in on_branches if commit not in merged]
    history = commits_since(repository, {fork.base for d in outside for fork in d.forks}, head)
    plain = [commit for commit, parents in history.items() if len(parents) == 1]
    branches, ids = Branches(outside), _ids(repository, place, plain)
    likely = [commit for commit in plain if branches.knows(*ids[commit])]
    commits = {each.id: each for each in read_commits(repository, likely)}
    found, earlier = {}, set[str]()
    for commit in reversed(history):
        earlier.update(history[commit])
        if raw := commits.get(commit):
            by = one_line(raw.author, 80)
            landed = Landed(*ids[commit], by, raw.message, raw.date, raw.committed)
            count_lines = partial(count_changed_lines, repository, commit)
            if sources := branches.claim(landed, earlier, count_lines):
                found[commit] = sources
    return found


def _ids(repository: Repository, place: Place, commits: list[str]) -> _Ids:
    if not commits:
        return {}
    file = place.index / "patch-ids.json"
    ids = load(file, _Ids) or {}
    if new := [commit for commit in commits if commit not in ids]:
        exact, loose = (patch_ids(repository, new, each) for each in (WITH_CONTEXT, LINES_ONLY))
        ids |= {commit: (exact.get(commit, ""), loose.get(commit, "")) for commit in new}
        with suppress(OSError):
            dump(file, ids)
    return ids
