"""Takes withdrawn builds out of places that nothing else refreshes, such as idle work trees."""

from contextlib import suppress

from devmem.app.views import refresh_views
from devmem.app.workspace import Workspace
from devmem.base.files import read_text, write_atomic
from devmem.git.notes_ref import COPIES, remote_of_copy
from devmem.git.remote import remote_names
from devmem.git.repository import NoRepositoryError, discover
from devmem.store.view_folder import FOLDER


def forget_withdrawn(workspace: Workspace) -> None:
    place = workspace.place
    erasure, done = read_text(place.erasure), place.index / "forgotten"
    if not erasure or erasure == read_text(done):
        return
    refresh_every_work_tree(workspace)
    # A renamed or removed remote's notes would never be fetched again, nor collected.
    repository = workspace.repository
    names = remote_names(repository)
    for ref in repository.refs(COPIES):
        if remote_of_copy(ref) not in names:
            repository.git.run("update-ref", "-d", ref)
    write_atomic(done, erasure)


def refresh_every_work_tree(workspace: Workspace) -> None:
    place, repository, keys = workspace.place, workspace.repository, set[str]()
    # For a submodule, git lists its git directory in the place of its root.
    for root in {repository.root, *repository.worktree_roots()}:
        with suppress(NoRepositoryError):  # its link broke when the repository was moved
            if (root / FOLDER).is_dir():
                refresh_views(each := Workspace(discover(root)))
                keys.add(each.views.key)
    # What was last written to a work tree that has since been removed.
    for file in place.index.glob("worktree-*.views.json"):
        if file.name.removesuffix(".views.json") not in keys:
            file.unlink(missing_ok=True)
    for file in place.edits.glob("worktree-*/*.json"):
        if file.parent.name not in keys:
            file.unlink(missing_ok=True)
