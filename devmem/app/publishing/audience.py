"""Finds out which commits, tags and notes the team already has."""

from msgspec import Struct

from devmem.app.sharing import remote_ends
from devmem.app.squashes import follow_up
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.base.locks import lock
from devmem.git.history import release_tags
from devmem.git.notes_ref import note_blobs, notes_tip
from devmem.git.remote import RemoteError, remote_names
from devmem.records.build import Tag
from devmem.sharing.exchange import Exchange

_PATIENCE_SECONDS = 60


class Audience(Struct, frozen=True):
    remote: str | None
    tips: list[str]
    """It has these commits and their ancestors."""
    tags: dict[str, Tag]
    notes: dict[str, str | None]
    """Blobs by commit."""
    remarks: list[str]


def find_audience(workspace: Workspace) -> Audience:
    """Fetches notes first: a fresh clone has none, and an old one may not know of a withdrawal."""
    repository, ends = workspace.repository, remote_ends(workspace)
    if ends is None:
        return _without_remote(workspace)
    remote, tags, remarks = ends[0], release_tags(repository), []
    tracking = remote.tracking_branches()
    try:
        with lock(workspace.place.sharing_lock):
            Exchange(workspace.place).run(*ends, "nothing")
            refs = remote.list_refs()
            # Only a branch's new commits can show which of its old ones it has kept.
            if moved := [ref for ref, tip in tracking.items() if refs.get(ref, tip) != tip]:
                remote.fetch_branches(moved)
        tips = list(refs.values())
    except RemoteError as error:
        refs, tips = {}, list(tracking.values())
        remarks.append(f"{error} The site goes by the last fetch, and names no release.")
    follow_up(workspace, _PATIENCE_SECONDS)
    pushed_tags = {
        commit: tag
        for commit, tag in tags.items()
        if commit in (refs.get(f"refs/tags/{tag[0]}"), refs.get(f"refs/tags/{tag[0]}^{{}}"))
    }
    notes = _notes_at(workspace, repository.resolve(remote.notes_ref))
    return Audience(remote.name, tips, pushed_tags, notes, remarks)


def _without_remote(workspace: Workspace) -> Audience:
    """With no remote at all, this repository is the one that people share."""
    repository, settings = workspace.repository, workspace.settings
    if names := remote_names(repository):
        raise DevmemError(
            f"There is no remote {settings.remote!r} to tell what the team shares. "
            f"Name one: `devmem config set remote {names[0]}`."
        )
    notes = _notes_at(workspace, notes_tip(repository) if settings.share else None)
    remark = (
        "This repository has no remote, so all that is committed on this branch counts as shared."
    )
    tips = list(filter(None, [repository.head()]))
    return Audience(None, tips, release_tags(repository), notes, [remark])


def _notes_at(workspace: Workspace, tip: str | None) -> dict[str, str | None]:
    return note_blobs(workspace.repository, tip) if tip else {}
