"""Tools for looking after memory: its state, its relations and its conflicts."""

from typing import Annotated

from pydantic import Field

from devmem.app.memory import graph
from devmem.app.memory.counting import memory_status
from devmem.app.memory.harvesting import list_sources
from devmem.app.memory.library import Library, consult
from devmem.base.dates import moment
from devmem.base.text import counted, one_line
from devmem.mcp.answers import answer, listing
from devmem.mcp.arguments import Confirm, Key, Limit, Offset, Project, space_of
from devmem.mcp.citing import link_block, memory_block
from devmem.mcp.memories import PREVIEW
from devmem.store.personal import Resolution


def status(offset: Offset = 0, project: Project = "") -> str:
    """Say which repository is in use, count its memories, stale ones and open conflicts, and list
    the sources: other agents' memory and instruction files that are searched."""
    space = space_of(project)
    state, sources = consult(space, lambda each: (memory_status(each), list_sources(each)))
    scopes = ", ".join(f"{count:,} {scope}" for scope, count in state.memories.items())
    harvest = f"{counted(state.atoms, 'atom')} from {counted(state.sources, 'source')}"
    lines = [
        f"Repository: {one_line(str(space.root or 'none, so only global memory'), 600)}",
        f"Memories: {scopes}; {state.hidden:,} hidden, {state.stale:,} stale",
        f"Relations: {state.relations:,}; open conflicts: {state.conflicts:,}",
        f"Harvest: {harvest if state.is_harvesting else 'off; `devmem memory sync` turns it on'}",
    ]
    rows = (
        [f"source {x.path}", x.agent, x.scope, x.kind, counted(x.atoms, "atom"), x.problem]
        for x in sources
    )
    blocks = ["\n".join(lines), *(one_line(" · ".join(filter(None, row)), 600) for row in rows)]
    return listing(blocks, "", state.problems, offset=offset)


def conflicts(
    all: Annotated[bool, Field(description="Those that were settled too.")] = False,
    limit: Limit = 20,
    offset: Offset = 0,
    project: Project = "",
) -> str:
    """List pairs of memories that seem to contradict, each with the id that `resolve` takes."""
    links = consult(space_of(project), lambda library: graph.conflicts(library, reviewed=all))
    return listing([*map(link_block, links)], "No conflicts.", offset=offset, limit=limit)


def resolve(
    id: Annotated[str, Field(description="The conflict, as `conflicts` lists it.")],
    resolution: Resolution,
    winner: Annotated[str, Field(description="For choose, the key of the one that holds.")] = "",
    confirm: Confirm = False,
    project: Project = "",
) -> str:
    """Settle a conflict, for this user only. `choose` hides the other memory, `keep-both` says
    that both hold, and `dismiss` that they do not conflict."""
    link = consult(
        space_of(project),
        lambda library: graph.resolve(library, id, resolution, winner, dry_run=not confirm),
    )
    block = link_block(link)
    return answer([f"Settled:\n{block}"] if confirm else [f"Would settle:\n{block}", PREVIEW])


def relations(
    key: Key = "",
    orphans: Annotated[bool, Field(description="Instead, memories related to no other.")] = False,
    limit: Limit = 20,
    offset: Offset = 0,
    project: Project = "",
) -> str:
    """List what supersedes, copies or contradicts what: around one memory, with its earlier
    texts, or among all."""

    def blocks(library: Library) -> list[str]:
        if orphans:
            return [*map(memory_block, graph.orphans(library, "memory"))]
        entries = [library.require(key)] if key else None
        return [*map(link_block, graph.relations_of(library, entries))]

    nothing = "No orphans." if orphans else "No relations."
    return listing(consult(space_of(project), blocks), nothing, offset=offset, limit=limit)


def recap(
    since: Annotated[str, Field(description="Such as 24h, 7d, 2w or 2027-01-31.")] = "7d",
    limit: Limit = 30,
    offset: Offset = 0,
    project: Project = "",
) -> str:
    """Say what is new in memory: conflicts, stale memories, what was superseded, and additions."""
    start = moment(since, "since")
    news = consult(space_of(project), lambda library: graph.recap(library, start))
    groups = {
        "Conflict": map(link_block, news.conflicts),
        "Stale": map(memory_block, news.stale),
        "Superseded": map(link_block, news.superseded),
        "New": map(memory_block, news.new),
    }
    blocks = [f"{name}: {block}" for name, group in groups.items() for block in group]
    return listing(blocks, "Nothing new.", offset=offset, limit=limit)
