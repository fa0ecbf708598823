"""Tools that read, add, forget and promote memories."""

from typing import Annotated, Literal

from pydantic import Field

from devmem.app.memory import curating, library, remembering
from devmem.app.memory.querying import Wanted, list_entries
from devmem.app.memory.space import Space
from devmem.base.errors import DevmemError
from devmem.mcp.answers import answer, document, listing
from devmem.mcp.arguments import (
    OUTSIDE,
    Confirm,
    History,
    Key,
    Limit,
    Offset,
    Project,
    Scope,
    space_of,
    workspace_of,
)
from devmem.mcp.citing import memory_block, memory_heading
from devmem.memory.keys import split_tags
from devmem.records.memory import TYPES, Memory, MemoryScope, Shown

PREVIEW = "This is a preview: nothing was changed. If the user agrees, call with confirm=true."
_Type = Annotated[
    str, Field(json_schema_extra={"enum": [*TYPES]}, pattern=f"^({'|'.join(TYPES)})$")
]


def recall(key: Key, scope: Scope = None, offset: Offset = 0, project: Project = "") -> str:
    """Give one memory in full, by its key. To find one by its words, use `search`."""
    shown = library.recall(space_of(project), key, scope)
    return document(memory_heading(shown), shown.entry.memory.text, offset)


def memories(
    query: Annotated[str, Field(description="Any part of a key or a text.")] = "",
    scope: Scope = None,
    include_history: History = False,
    limit: Limit = 30,
    offset: Offset = 0,
    project: Project = "",
) -> str:
    """List the team's, this project's and the user's global memories, by key."""
    wanted, kind = Wanted(scope, history=include_history), None if include_history else "memory"
    space = space_of(project)
    found = library.consult(space, lambda each: list_entries(each, wanted, query, kind))
    hidden = [f"{found.hidden:,} superseded or expired; include_history lists them."]
    remarks = _outside(space, scope) + hidden * bool(found.hidden) + found.problems
    own = [each for each in found.shown if each.entry.kind != "atom"]
    return listing(own, "No memories.", remarks, offset=offset, limit=limit, as_block=memory_block)


def remember(
    text: Annotated[str, Field(description="One short fact that stands alone, with its reason.")],
    key: Annotated[str, Field(description="Its name. Give a known one to revise that text.")] = "",
    type: _Type | None = None,
    scope: Annotated[
        Literal["project", "global"] | None,
        Field(description="project by default; global for all projects, and outside a repository."),
    ] = None,
    anchor: Annotated[
        str, Field(description="The code that it is about: PATH, PATH:LINE-LINE or PATH::SYMBOL.")
    ] = "",
    tags: tuple[str, ...] = (),
    project: Project = "",
) -> str:
    """Keep a lasting decision, constraint, pitfall or preference for later sessions and other
    agents. Not for secrets, progress notes, or what the code says already. It stays personal to
    the user until it is promoted."""
    space = space_of(project)
    chosen: MemoryScope = scope or ("project" if space.repository else "global")
    anchors = remembering.anchors_at(space, [anchor] if anchor else [], chosen)
    wish = Memory(key, text, chosen, type or "", split_tags(list(tags)), anchors)
    done = remembering.remember(space, wish, spares_team=True)
    is_teams = done.shown.entry.memory.scope == "team"
    outcome = "The team has it already" if is_teams else done.action.capitalize()
    return answer(
        [f"{outcome}:\n{memory_block(done.shown)}"], [*_outside(space, scope), *done.remarks]
    )


def forget(key: Key, scope: Scope = None, confirm: Confirm = False, project: Project = "") -> str:
    """Delete a memory with its earlier texts, or hide a passage of another agent's file. Use it
    when the user says that one is wrong. A team memory's file leaves the work tree."""
    space = space_of(project)
    shown = library.recall(space, key, scope)
    if not confirm:
        return answer([f"Would forget:\n{memory_block(shown)}", PREVIEW])
    curating.forget(space, shown.entry)
    stays = [
        f"The {each.entry.memory.scope} scope has a memory with this key too, which stays."
        for each in _under(space, shown.entry.id, None)
    ]
    return answer([f"Forgot [{shown.entry.id}] ({shown.source})."], stays)


def promote(
    key: Key,
    new_key: Annotated[str, Field(description="Its key in the team, if not the same.")] = "",
    scope: Scope = None,
    confirm: Confirm = False,
    project: Project = "",
) -> str:
    """Make a personal memory the team's: a file in .devmemory/memory/ for the user to commit,
    which everyone with the repository can then read. Use it only when the user asks to share."""
    space = Space(workspace_of(project).repository)
    shown = library.recall(space, key, scope)
    for taken in _under(space, new_key or shown.entry.id, "team"):
        if taken.entry.digest != shown.entry.digest:
            raise DevmemError(f"The team has another text as {taken.entry.id}. Give a `new_key`.")
    promoted = curating.promote(space, shown.entry, "team", new_key, dry_run=not confirm)
    if not confirm:
        return answer([f"Would give to the team:\n{memory_block(promoted)}", PREVIEW])
    return answer([f"Promoted:\n{memory_block(promoted)}", "Committing its file shares it."])


def _outside(space: Space, scope: str | None) -> list[str]:
    """A desktop client starts the server anywhere, and its agent may not know that."""
    return [] if space.repository or scope == "global" else [OUTSIDE]


def _under(space: Space, key: str, scope: MemoryScope | None) -> list[Shown]:
    return library.consult(space, lambda each: each.show(each.named(key, scope)))
