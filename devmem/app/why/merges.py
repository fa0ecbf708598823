"""Which merge brought a commit in, even where nothing has been indexed."""

import sqlite3
from collections.abc import Sequence

from devmem.app.indexing import use_index
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.search.history.planning import plan


def merges_behind(workspace: Workspace, commits: Sequence[str]) -> dict[str, str]:
    head = workspace.repository.require_head()
    select = "SELECT id, merge FROM documents WHERE id = ? AND merge != ''"

    def look_up(connection: sqlite3.Connection) -> dict[str, str]:
        # Planning reads only the shape of the history, and only once.
        plan(connection, workspace.repository, head)
        return dict(row for commit in commits for row in connection.execute(select, [commit]))

    try:
        workspace.place.dir.mkdir(exist_ok=True)
        return use_index(workspace, look_up)
    except (OSError, sqlite3.Error, DevmemError):  # a read-only clone still gets its answer
        return {}
