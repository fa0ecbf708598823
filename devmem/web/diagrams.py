"""Lays out a build's flowchart. Only numbers are taken from the result; a template draws it."""

import re
from functools import lru_cache
from math import ceil
from xml.etree.ElementTree import Element, fromstring

import mmdr
from msgspec import Struct
from msgspec.structs import replace

from devmem.render.mermaid import flowchart, read_flowchart

_SETTINGS = (
    '%%{init: {"theme": "base", "look": "classic", "htmlLabels": false, "flowchart": '
    '{"nodeSpacing": 18, "rankSpacing": 28, "padding": 8, "wrappingWidth": 2000}}}%%\n'
)
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e-?\d+)?")
_MOST_LINES, _COLUMN_PIXELS = 150, 880
_DIGITS_A_LETTER = 0.84


class Box(Struct, frozen=True):
    shape: str
    """`touched`, `other`, `external`, or `label` on an arrow."""
    text: str
    x: float
    y: float
    width: float


class Arrow(Struct, frozen=True):
    state: str
    path: str


class Diagram(Struct, frozen=True):
    frame: list[float]
    boxes: list[Box]
    arrows: list[Arrow]


@lru_cache(16)  # a page and its two images
def lay_out(source: str) -> Diagram | None:
    """None for what devmem did not write, or would take long. That stays text."""
    nodes, links = read_flowchart(source) or ([], [])
    if not 0 < len(nodes) + len(links) <= _MOST_LINES:
        return None
    labels: list[str] = []

    def stand_in(label: str) -> str:
        """Its number, as wide as the label will be in a monospace font."""
        labels.append(label)
        return f"{len(labels):0{ceil(len(label) * _DIGITS_A_LETTER)}}"

    nodes = [replace(each, label=stand_in(each.label)) for each in nodes]
    links = [replace(each, label=each.label and stand_in(each.label)) for each in links]
    try:
        svg = _narrow_svg(flowchart(nodes, links))
    except ValueError:
        return None
    boxes = [
        _box(group, labels[int(text) - 1])
        for group in svg.iterfind(".//{*}g[@transform]")
        if group.get("class", "").startswith(("node", "edgeLabel"))
        and (text := "".join(group.itertext()).strip()).isdigit()
    ]
    arrows = list(map(_arrow, svg.iterfind(".//{*}path[@data-edge]")))
    return Diagram(_numbers(svg, "viewBox"), boxes, arrows)


def _narrow_svg(source: str) -> Element:
    """Left to right, unless that is too wide for the page and top to bottom is narrower."""
    found: dict[float, Element] = {}
    for direction in ("LR", "TB"):
        svg = fromstring(mmdr.render(_SETTINGS + source.replace("LR", direction)).svg())
        found[_numbers(svg, "viewBox")[2]] = svg
        if min(found) <= _COLUMN_PIXELS:
            break
    return found[min(found)]


def _box(group: Element, text: str) -> Box:
    x, y = _numbers(group, "transform")
    if (polygon := group.find("{*}polygon")) is not None:
        return Box("external", text, x, y, max(_numbers(polygon, "points")[::2]))
    if (rectangle := group.find("{*}rect")) is not None:
        shape = "other" if rectangle.get("rx") else "touched"
        return Box(shape, text, x, y, _numbers(rectangle, "width")[0])
    return Box("label", text, x, y, 0)


def _arrow(path: Element) -> Arrow:
    marks = f"{path.get('class')} {path.get('marker-end')}"
    states = {"cross": "removed", "-thick ": "added", "dotted": "mentions"}
    state = next((state for mark, state in states.items() if mark in marks), "kept")
    return Arrow(state, path.get("d", ""))


def _numbers(element: Element, attribute: str) -> list[float]:
    return [round(float(each), 1) for each in _NUMBER.findall(element.get(attribute, ""))]
