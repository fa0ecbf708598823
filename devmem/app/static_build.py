"""From one commit to its static build."""

from collections.abc import Sequence

from msgspec.structs import replace

from devmem.analysis.change import read_change, with_neighbours
from devmem.analysis.snapshot import Snapshot
from devmem.app.workspace import Workspace
from devmem.git.history import RawCommit, default_branch
from devmem.git.objects import Objects
from devmem.git.trees import patch_id
from devmem.pipeline.compose import Edition, compose
from devmem.pipeline.results import analyse
from devmem.records.build import STATIC, Build
from devmem.records.change import Change
from devmem.render.markdown import text


def examine(workspace: Workspace, objects: Objects, commit: RawCommit) -> tuple[Snapshot, Change]:
    snapshot = Snapshot(workspace.repository, objects, commit.id, workspace.settings.exclude)
    return snapshot, with_neighbours(snapshot, read_change(snapshot, commit))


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


def is_same_change(build: Build, earlier: Sequence[Build]) -> bool:
    """Whether `build` only repeats one earlier build on another base."""
    identities = [(each.data.patch_id, each.data.message_id) for each in earlier]
    return bool(build.data.patch_id) and identities == [
        (build.data.patch_id, build.data.message_id)
    ]


def carried_over(build: Build, earlier: Build) -> Build:
    """What a model wrote for the same change, moved to the new commit."""
    if earlier.data.author == STATIC:
        return build
    new = build.data
    data = replace(
        earlier.data, commit=new.commit, date=new.date, branch_patch_id=new.branch_patch_id
    )
    return replace(earlier, data=data, overlay=earlier.overlay or build.overlay)


def store(workspace: Workspace, builds: Sequence[Build]) -> None:
    """Needs the builds lock."""
    workspace.builds.save([(build, text(build.data.title)) for build in builds])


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
