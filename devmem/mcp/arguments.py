"""Arguments that several tools take, and the place that `project` names."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from devmem.app.catch_up import catch_up
from devmem.app.memory.space import Space, open_space
from devmem.app.workspace import Workspace, open_workspace
from devmem.records.memory import MemoryScope

OUTSIDE = "Outside a repository there is only global memory. Give one's path as `project`."
Project = Annotated[
    str, Field(description="Absolute path of the repository, if not where the server started.")
]
Key = Annotated[str, Field(description="A memory's key, or SCOPE/KEY as it is cited.")]
Scope = Annotated[MemoryScope | None, Field(description="Only memories of this scope.")]
Limit = Annotated[int, Field(ge=1, description="At most this many results.")]
Offset = Annotated[int, Field(ge=0, description="Where to go on, as a cut answer says.")]
History = Annotated[bool, Field(description="Superseded and expired memories too.")]
Confirm = Annotated[bool, Field(description="True to do it. Otherwise only a preview is given.")]


def folder_of(project: str) -> Path:
    return Path(project).expanduser().resolve()


def space_of(project: str) -> Space:
    """Opened for each call, like the workspace, so that it sees what has changed since the last."""
    return open_space(folder_of(project) if project else None)


def workspace_of(project: str) -> Workspace:
    return open_workspace(folder_of(project))


def current_workspace(project: str) -> Workspace:
    workspace = workspace_of(project)
    catch_up(workspace)
    return workspace
