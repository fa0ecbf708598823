"""Takes withdrawn builds out of the views of every work tree, which may lie idle for long."""

from devmem.app.views import refresh_views
from devmem.app.workspace import Workspace
from devmem.base.files import read_text, write_atomic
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
    write_atomic(done, erasure)
