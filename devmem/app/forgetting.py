"""Takes withdrawn builds out of places that nothing else refreshes, such as idle work trees."""

from devmem.app.views import refresh_views
from devmem.app.workspace import Workspace
from devmem.base.files import read_text, write_atomic
from devmem.git.notes_ref import COPIES, remote_of_copy
from devmem.git.remote import remote_names
from devmem.git.repository import discover
from devmem.store.view_folder import FOLDER


def forget_withdrawn(workspace: Workspace) -> None:
    place = workspace.place
    erasure, done = read_text(place.erasure), place.index / "forgotten"
    if not erasure or erasure == read_text(done):
        return
    roots = [root for root in workspace.repository.worktree_roots() if (root / FOLDER).is_dir()]
    living = [Workspace(discover(root)) for root in roots]
    for each in living:
        refresh_views(each)
    # What was last written to a work tree that has since been removed.
    keys = {each.views.key for each in living}
    for file in place.index.glob("worktree-*.views.json"):
        if file.name.removesuffix(".views.json") not in keys:
            file.unlink(missing_ok=True)
    for file in place.edits.glob("worktree-*/*.json"):
        if file.parent.name not in keys:
            file.unlink(missing_ok=True)
    # A renamed or removed remote's notes would never be fetched again, nor collected.
    repository = workspace.repository
    names = remote_names(repository)
    for ref in repository.refs(COPIES):
        if remote_of_copy(ref) not in names:
            repository.git.run("update-ref", "-d", ref)
    write_atomic(done, erasure)
