"""The fields of a build by which it is found again after a rewrite or a squash."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from msgspec.structs import replace

from devmem.analysis.snapshot import Snapshot
from devmem.app.static_build import examine
from devmem.app.workspace import Workspace
from devmem.git.forks import fork_points
from devmem.git.history import RawCommit, ancestry
from devmem.git.objects import Objects
from devmem.git.patch_ids import LINES_ONLY, WITH_CONTEXT, patch_id
from devmem.git.repository import Repository
from devmem.records.build import ABBREVIATED, FORMAT, STATIC, BuildData, Fork
from devmem.records.change import Change

# More than the parent, so that a branch is still traced past a few commits with no build.
_BEHIND = 4


def examine_and_identify(
    workspace: Workspace, objects: Objects, commit: RawCommit
) -> tuple[Snapshot, Change, BuildData]:
    """The last is a first revision with only those fields. Git works them out meanwhile."""
    with ThreadPoolExecutor(2) as pool:
        identity = pool.submit(_identify, pool, workspace.repository, commit)
        snapshot, change = examine(workspace, objects, commit)
        return snapshot, change, replace(identity.result(), message_id=change.message_id)


def _identify(pool: ThreadPoolExecutor, repository: Repository, commit: RawCommit) -> BuildData:
    data = BuildData(FORMAT, commit.id, 1, STATIC)
    if commit.id in repository.shallow_boundary:
        return data

    def ids_since(base: str | None) -> list[str]:
        of = partial(patch_id, repository, base, commit.id)
        lines_id = pool.submit(of, LINES_ONLY)
        return [of(WITH_CONTEXT), lines_id.result()]

    parent = next(iter(commit.parents), None)
    own = ids_since(parent)
    bases = fork_points(repository, commit.id, parent) if parent else []
    forks = tuple(Fork(base, *(own if base == parent else ids_since(base))) for base in bases)
    behind: list[str] = []
    if bases and bases[0] != parent:
        branch = list(ancestry(repository, commit.id, f"^{bases[0]}"))[1:]
        behind = [each for n, each in enumerate(branch) if n < _BEHIND or each in commit.parents]
    return replace(
        data,
        patch_id=own[0],
        lines_id=own[1],
        branch_patch_id=forks[0].patch_id if forks else "",
        forks=forks,
        behind=tuple(each[:ABBREVIATED] for each in behind),
        committed=commit.committed,
    )
