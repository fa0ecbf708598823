"""Architecture: how the touched modules connect, and the risks that follow from facts."""

from collections.abc import Iterable, Iterator
from os.path import commonprefix

from msgspec import Struct
from msgspec.structs import replace

from devmem.analysis.kinds import is_peripheral
from devmem.pipeline.grounding import Ground
from devmem.pipeline.risks import Risk, find_risks
from devmem.records.change import Change, FileChange, ImportEdge
from devmem.records.graph import Link, Node

_MAX_MODULES = 8
_MAX_LINKS = 12
_MAX_USERS = 4
_LONGEST_LABEL = 64
_LABELS = {"added": "new import", "removed": "import dropped"}


class Answer(Struct, frozen=True):
    data_flow: str = ""
    tradeoffs: tuple[str, ...] = ()


class Architecture(Struct, frozen=True):
    modules: tuple[str, ...]
    nodes: tuple[Node, ...]
    links: tuple[Link, ...]
    is_partial: bool
    risks: tuple[Risk, ...]
    data_flow: str = ""
    tradeoffs: tuple[str, ...] = ()


def analyse(change: Change) -> Architecture:
    modules = [file for file in change.own_files if file.kind == "source" and _acts_anew(file)]
    heaviest = sorted(modules, key=lambda file: -file.added - file.removed)[:_MAX_MODULES]
    by_ends: dict[tuple[str, str], Link] = {}
    for link in _links(change, heaviest):
        by_ends.setdefault((link.source, link.target), link)
    links = list(by_ends.values())
    drawn = links[:_MAX_LINKS]
    return Architecture(
        modules=tuple(file.path for file in modules),
        nodes=_nodes(change, heaviest, drawn),
        links=tuple(drawn),
        is_partial=len(modules) > len(heaviest) or len(links) > len(drawn),
        risks=find_risks(change),
    )


def enrich(static: Architecture, answer: Answer, ground: Ground) -> Architecture:
    return replace(
        static, data_flow=ground.prose(answer.data_flow), tradeoffs=ground.items(answer.tradeoffs)
    )


def _acts_anew(file: FileChange) -> bool:
    documented_only = file.symbols and all(each.aspect == "docs" for each in file.symbols)
    rewired = any(edge.state in _LABELS for edge in file.imports)
    return rewired or not (file.whitespace_only or file.comments_only or documented_only)


def _links(change: Change, modules: list[FileChange]) -> Iterator[Link]:
    """Most telling first."""
    touched = {file.path for file in modules}
    edges = [(file, edge) for file in modules for edge in file.imports]
    inside = [(file, edge) for file, edge in edges if edge.internal]
    for each in change.stale_imports[:_MAX_USERS]:
        yield Link(each.importer, each.path, "mentions", "imports the old path")
    yield from _rewired(inside)
    yield from (
        Link(file.path, edge.target, "kept") for file, edge in inside if edge.state == "used"
    )
    # An import that the change does not use is drawn only where it keeps a module from floating.
    joined = {
        end for file, edge in inside if edge.state != "kept" for end in (file.path, edge.target)
    }
    for file, edge in inside:
        if edge.target in touched and not joined >= {file.path, edge.target}:
            joined |= {file.path, edge.target}
            yield Link(file.path, edge.target, "kept")
    users: dict[tuple[str, str], list[str]] = {}
    for mention in change.mentions:
        is_product = mention.kind == "source" and not is_peripheral(mention.path)
        if mention.linked and is_product and mention.defined_in in touched:
            users.setdefault((mention.path, mention.defined_in), []).append(mention.name)
    for pair in sorted(users, key=lambda pair: -len(users[pair]))[:_MAX_USERS]:
        names = [name.rpartition(".")[2] for name in users[pair]]
        yield Link(*pair, "mentions", ", ".join(names[:2]))
    yield from _rewired((file, edge) for file, edge in edges if not edge.internal)


def _rewired(edges: Iterable[tuple[FileChange, ImportEdge]]) -> Iterator[Link]:
    for file, edge in edges:
        if edge.state == "added" or edge.state == "removed":
            label = _LABELS[edge.state] if file.status in ("modified", "renamed") else ""
            yield Link(file.path, edge.target, edge.state, label)


def _nodes(change: Change, modules: list[FileChange], links: list[Link]) -> tuple[Node, ...]:
    statuses = {file.path: file.status for file in change.files}
    external = {edge.target for file in modules for edge in file.imports if not edge.internal}
    ends = [name for link in links for name in (link.source, link.target)]
    names = list(dict.fromkeys([*(file.path for file in modules), *ends]))
    paths = [name.rstrip("/") for name in names if name in statuses or name not in external]
    shared = commonprefix(paths).rpartition("/")[0]
    nodes = []
    for name in names:
        label = name.removeprefix(f"{shared}/") if shared else name
        if len(label) > _LONGEST_LABEL:  # the end of a path says most
            label = f"...{label[-_LONGEST_LABEL:]}"
        if name in statuses:
            status = statuses[name]
            nodes.append(Node(name, f"{label} ({status})", "touched"))
        elif name in external:
            nodes.append(Node(name, name, "external"))
        else:
            nodes.append(Node(name, label, "other"))
    return tuple(nodes)
