"""Mermaid flowcharts. Ids are generated and labels are escaped, so no name can break one."""

import re
from collections.abc import Sequence

from devmem.base.text import one_line
from devmem.records.graph import Link, LinkState, Node, Role

_NODE = r' *(n\d+)([\[({]+)"([^"]*)"([\])}]+)'
_LINK = r' *(n\d+) (\S+?)(?:\|"([^"]*)"\|)? (n\d+)'
_ARROWS: dict[LinkState, str] = {
    "added": "==>",
    "removed": "--x",
    "kept": "-->",
    "mentions": "-.->",
}
_SHAPES: dict[Role, tuple[str, str]] = {
    "touched": ("[", "]"),
    "other": ("(", ")"),
    "external": ("{{", "}}"),
}


def flowchart(nodes: Sequence[Node], links: Sequence[Link]) -> str:
    ids = {node.name: f"n{number}" for number, node in enumerate(nodes, 1)}
    lines = [ids[node.name] + f'"{_label(node.label)}"'.join(_SHAPES[node.role]) for node in nodes]
    for link in links:
        label = f'|"{_label(link.label)}"|' if link.label else ""
        lines.append(f"{ids[link.source]} {_ARROWS[link.state]}{label} {ids[link.target]}")
    return "\n  ".join(["flowchart LR", *lines])


def read_flowchart(source: str) -> tuple[list[Node], list[Link]] | None:
    """None for one that `flowchart` did not write."""
    first, *lines = source.strip().split("\n")
    roles = {shape: role for role, shape in _SHAPES.items()}
    states = {arrow: state for state, arrow in _ARROWS.items()}
    nodes, links = dict[str, Node](), list[Link]()
    for line in lines:
        node, link = re.fullmatch(_NODE, line), re.fullmatch(_LINK, line)
        if node and (role := roles.get((node[2], node[4]))):
            nodes[node[1]] = Node(node[1], _unescaped(node[3]), role)
        elif link and link[2] in states and {link[1], link[4]} <= nodes.keys():
            links.append(Link(link[1], link[4], states[link[2]], _unescaped(link[3] or "")))
        else:
            return None
    return (list(nodes.values()), links) if first == "flowchart LR" and nodes else None


def _unescaped(label: str) -> str:
    from html import unescape  # slow to import, and writing has no use for it

    return one_line(unescape(re.sub(r"#\d{1,7};", r"&\g<0>", label)), 80)


def _label(text: str) -> str:
    safe = re.sub(r"[^\w ./@(),+-]", lambda match: f"#{ord(match[0])};", one_line(text, 80))
    return safe or "?"
