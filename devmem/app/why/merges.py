"""Which merge brought a commit in, even where nothing has been indexed."""

import sqlite3
from collections.abc import Sequence

from devmem.app.indexing import use_index
from devmem.app.searching import merges_of
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.search.history.planning import plan


def merges_behind(workspace: Workspace, commits: Sequence[str]) -> dict[str, str]:
    head = workspace.repository.require_head()
    try:
        workspace.place.dir.mkdir(exist_ok=True)
        # Planning reads only the shape of the history, and only once.
        use_index(workspace, lambda connection: plan(connection, workspace.repository, head))
        return merges_of(workspace, commits)
    except (OSError, sqlite3.Error, DevmemError):  # a read-only clone still gets its answer
        return {}
