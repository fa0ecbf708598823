"""Tools that answer questions. A tool's docstring is its description."""

from typing import Annotated, Literal

from pydantic import Field

from devmem.app.finding import Search, find
from devmem.app.memory.graph import relations_of
from devmem.app.memory.library import consult
from devmem.app.memory.querying import Wanted
from devmem.app.why.explaining import explain
from devmem.base.text import counted, one_line
from devmem.mcp.answers import listing
from devmem.mcp.arguments import (
    OUTSIDE,
    History,
    Limit,
    Offset,
    Project,
    Scope,
    folder_of,
    space_of,
    workspace_of,
)
from devmem.mcp.citing import event_block, link_block, memory_block, result_block
from devmem.records.memory import Shown
from devmem.search.terms import terms

_MOST_RESULTS = 200


def search(
    query: Annotated[str, Field(description="Words, names or an error message. No operators.")],
    limit: Limit = 5,
    kinds: Literal["all", "memory", "commits", "docs"] = "all",
    scope: Scope = None,
    path: Annotated[str, Field(description="Only commits that touch this file or folder.")] = "",
    since: Annotated[str, Field(description="Only commits from 2024, 2024-03 or a day on.")] = "",
    include_history: History = False,
    expand_relations: Annotated[bool, Field(description="Add related memories.")] = False,
    offset: Offset = 0,
    project: Project = "",
) -> str:
    """Search the project's memories (decisions, constraints, pitfalls, other agents' notes), its
    commits (messages, paths, changed lines) and indexed documentation, best first. Use it before
    deciding something that may have been decided or tried already. It mainly matches words."""
    space = space_of(project)
    is_outside = kinds == "all" and not (space.repository or path or since)
    everything = ("memory", "docs") if is_outside else ("memory", "docs", "commits")
    wish = Search(
        text=query,
        limit=min(limit, _MOST_RESULTS),
        kinds=everything if kinds == "all" else (kinds,),
        wanted=Wanted(scope, history=include_history),
        paths=[path] if path else [],
        since=since,
    )
    found, wanted = find(space, wish, folder_of(project)), frozenset(terms(query))
    blocks = [result_block(each, wanted) for each in found.results]
    entries = [each.entry for each in found.results if isinstance(each, Shown)]
    if expand_relations and entries:
        links = consult(space, lambda library: relations_of(library, entries))
        blocks += [link_block(each) for each in links if each.relation.status != "dismiss"]
    remarks = [*[OUTSIDE] * is_outside, *found.remarks, *found.problems]
    if limit > _MOST_RESULTS == len(found.results):
        remarks.insert(0, f"A search stops at {_MOST_RESULTS} results. Narrow it to see others.")
    return listing(blocks, f"No {found.searched} matches.", remarks, offset=offset)


def why(
    target: Annotated[
        str, Field(description="PATH, PATH:LINE, PATH:LINE-LINE, a symbol, a commit or a question.")
    ],
    limit: Limit = 8,
    offset: Offset = 0,
    project: Project = "",
) -> str:
    """Say how some code came to be: the memories about it, and the commits that added, changed,
    moved or removed it, each with its recorded reason. Use it before changing or deleting code
    that looks odd."""
    told = explain(workspace_of(project), [target], folder_of(project), min(limit, _MOST_RESULTS))
    remarks = list(told.remarks)
    if omitted := sum(account.omitted for account in told.accounts):
        remarks.insert(0, f"{counted(omitted, 'other change')} not shown. Raise `limit` for more.")
    blocks = [*map(memory_block, told.memories), *map(event_block, told.events)]
    return listing(blocks, f"No commit explains {one_line(target, 80)!r}.", remarks, offset=offset)
