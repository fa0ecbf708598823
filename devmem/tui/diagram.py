"""Redraws a build's Mermaid chart as one small tree for each file, which fits a narrow pane."""

import re
from collections import defaultdict
from html import unescape

from devmem.base.text import printable
from devmem.render.markdown import fence

_CHART = re.compile(r"^```mermaid\nflowchart LR\n(.*?)\n```$", re.MULTILINE | re.DOTALL)
_NODE = re.compile(r' *(n\d+)(\[|\(|\{\{)"([^"]*)"[\])}]+')
_LINK = re.compile(r' *(n\d+) (==>|--x|-->|-\.->)(?:\|"([^"]*)"\|)? (n\d+)')
_SHAPES = {"[": "■", "(": "□", "{{": "◇"}
_ARROWS = {
    "-->": ("──▶", ""),
    "==>": ("━━▶", "new import"),
    "--x": ("──×", "dropped import"),
    "-.->": ("╌╌▶", ""),
}
_LEGEND = "■ touched  □ untouched  ◇ outside package"


def with_diagrams_drawn(markdown: str) -> str:
    """A chart that devmem did not write stays as it is."""
    return _CHART.sub(lambda chart: _drawn(chart[1].split("\n")) or chart[0], markdown)


def _drawn(lines: list[str]) -> str | None:
    names: dict[str, str] = {}
    targets = defaultdict(list)
    for line in lines:
        if node := _NODE.fullmatch(line):
            names[node[1]] = f"{_SHAPES[node[2]]} {_unescaped(node[3])}"
        elif (link := _LINK.fullmatch(line)) and {link[1], link[4]} <= names.keys():
            arrow, meaning = _ARROWS[link[2]]
            label = _unescaped(link[3] or "")
            note = f"names {label}".strip() if link[2] == "-.->" else label or meaning
            targets[link[1]].append((link[4], arrow, note and f"  ({note})"))
        else:
            return None
    reached = {target for links in targets.values() for target, _, _ in links}
    drawing = []
    for name in (each for each in names if each in targets or each not in reached):
        drawing.append(names[name])
        for number, (target, arrow, note) in enumerate(targets[name], 1):
            corner = "╰" if number == len(targets[name]) else "├"
            drawing.append(f"{corner}{arrow} {names[target]}{note}")
    return fence("\n".join([*drawing, "", _LEGEND]))


def _unescaped(label: str) -> str:
    return printable(unescape(re.sub(r"#\d{1,7};", r"&\g<0>", label)))
