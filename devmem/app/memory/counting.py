"""How much is remembered, and how much of that needs attention."""

from collections import Counter

from msgspec import Struct

from devmem.app.memory.graph import all_relations
from devmem.app.memory.harvesting import list_sources
from devmem.app.memory.library import Library


class MemoryStatus(Struct, frozen=True):
    memories: dict[str, int]
    """Current ones, by scope."""
    hidden: int
    stale: int
    is_harvesting: bool
    sources: int
    atoms: int
    relations: int
    conflicts: int
    problems: list[str]
    index: str


def memory_status(library: Library) -> MemoryStatus:
    shown = library.show(library.index.entries(kind="memory"))
    current = [each for each in shown if each.standing == "current"]
    scopes = Counter(each.entry.memory.scope for each in current)
    sources, relations = list_sources(library), all_relations(library)
    return MemoryStatus(
        memories={scope: scopes[scope] for scope in ("team", "project", "global")},
        hidden=len(shown) - len(current),
        stale=sum(bool(each.stale) for each in current),
        is_harvesting=library.space.is_harvesting(),
        sources=len(sources),
        atoms=sum(row.atoms for row in sources),
        relations=len(relations),
        conflicts=sum(each.status == "suggested" for each in relations),
        problems=library.problems(),
        index=library.space.cite(str(library.space.cache)),
    )
