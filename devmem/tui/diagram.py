"""Redraws a build's Mermaid chart as one small tree for each file, which fits a narrow pane."""

import re
from collections import defaultdict

from devmem.render.markdown import fence
from devmem.render.mermaid import read_flowchart

_CHART = re.compile(r"^```mermaid\n(.*?)\n```$", re.MULTILINE | re.DOTALL)
_SHAPES = {"touched": "■", "other": "□", "external": "◇"}
_ARROWS = {
    "kept": ("──▶", ""),
    "added": ("━━▶", "new import"),
    "removed": ("──×", "dropped import"),
    "mentions": ("╌╌▶", ""),
}
_LEGEND = "■ touched  □ untouched  ◇ outside package"


def with_diagrams_drawn(markdown: str) -> str:
    """A chart that devmem did not write stays as it is."""
    return _CHART.sub(lambda chart: _drawn(chart[1]) or chart[0], markdown)


def _drawn(source: str) -> str | None:
    if (chart := read_flowchart(source)) is None:
        return None
    nodes, links = chart
    names = {node.name: f"{_SHAPES[node.role]} {node.label}" for node in nodes}
    targets = defaultdict(list)
    for link in links:
        arrow, meaning = _ARROWS[link.state]
        note = f"names {link.label}".strip() if link.state == "mentions" else link.label or meaning
        targets[link.source].append((link.target, arrow, note and f"  ({note})"))
    reached = {link.target for link in links}
    drawing = []
    for name in (each for each in names if each in targets or each not in reached):
        drawing.append(names[name])
        for number, (target, arrow, note) in enumerate(targets[name], 1):
            corner = "╰" if number == len(targets[name]) else "├"
            drawing.append(f"{corner}{arrow} {names[target]}{note}")
    return fence("\n".join([*drawing, "", _LEGEND]))
