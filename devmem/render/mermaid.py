"""Mermaid flowcharts. Ids are generated and labels are escaped, so no name can break one."""

import re
from collections.abc import Sequence

from devmem.base.text import one_line
from devmem.records.graph import Link, Node

_ARROWS = {"added": "==>", "removed": "--x", "kept": "-->", "mentions": "-.->"}
_SHAPES = {"touched": '["{}"]', "other": '("{}")', "external": '{{{{"{}"}}}}'}


def flowchart(nodes: Sequence[Node], links: Sequence[Link]) -> str:
    ids = {node.name: f"n{number}" for number, node in enumerate(nodes, 1)}
    lines = [ids[node.name] + _SHAPES[node.role].format(_label(node.label)) for node in nodes]
    for link in links:
        label = f'|"{_label(link.label)}"|' if link.label else ""
        lines.append(f"{ids[link.source]} {_ARROWS[link.state]}{label} {ids[link.target]}")
    return "\n  ".join(["flowchart LR", *lines])


def _label(text: str) -> str:
    safe = re.sub(r"[^\w ./@(),+-]", lambda match: f"#{ord(match[0])};", one_line(text, 80))
    return safe or "?"
