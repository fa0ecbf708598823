"""From one commit to its static build."""

from collections.abc import Sequence

from msgspec.structs import replace

from devmem.analysis.change import read_change, with_neighbours
from devmem.analysis.snapshot import Snapshot
from devmem.app.indexing import precedents_of
from devmem.app.workspace import Workspace
from devmem.git.history import RawCommit, default_branch
from devmem.git.objects import Objects
from devmem.git.trees import patch_id
from devmem.pipeline.compose import Edition, compose
from devmem.pipeline.results import analyse
from devmem.records.build import Build
from devmem.records.change import Change
from devmem.render.build_page import with_heading


def examine(workspace: Workspace, objects: Objects, commit: RawCommit) -> tuple[Snapshot, Change]:
    snapshot = Snapshot(workspace.repository, objects, commit.id, workspace.exclusions)
    change = with_neighbours(snapshot, read_change(snapshot, commit))
    if len(commit.parents) == 1:
        found = precedents_of(workspace, change, commit.parents[0], snapshot.entries)
        change = replace(change, precedents=found)
    return snapshot, change


def preview(change: Change) -> Build:
    """A build that is only shown, and so needs nothing that finds it again."""
    return compose(change, analyse(change, ""), Edition(share_findings=True))


def static_build(
    workspace: Workspace, commit: RawCommit, change: Change, prompt: str, revision: int = 1
) -> Build:
    own, branch = _patch_ids(workspace, commit, change)
    edition = Edition(
        prompt=prompt,
        share_findings=workspace.settings.share_findings,
        revision=revision,
        patch_id=own,
        branch_patch_id=branch,
    )
    return compose(change, analyse(change, prompt), edition)


def store(workspace: Workspace, builds: Sequence[Build]) -> None:
    """Needs the builds lock."""
    workspace.builds.save([with_heading(build) for build in builds])


def _patch_ids(workspace: Workspace, commit: RawCommit, change: Change) -> tuple[str, str]:
    """Of the commit, and of its branch up to it: what a squash of that branch would have."""
    if change.history_is_cut:
        return "", ""
    repository, parent = workspace.repository, next(iter(commit.parents), None)
    own = patch_id(repository, parent, commit.id)
    trunk = default_branch(repository)
    base = repository.git.ask("merge-base", trunk, commit.id) if trunk else None
    if base is None or base == commit.id:
        return own, ""
    return own, own if base == parent else patch_id(repository, base, commit.id)
