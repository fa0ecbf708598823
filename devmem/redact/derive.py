"""Turns a scanner rule into gates, one of which every match of the rule must pass."""

import re
from itertools import groupby

from devmem.redact.patterns import Choice, Node, Repeat, Sequence, parse
from devmem.redact.prefilter import Gate

_MOST_LITERALS = 12
_LONG_ENOUGH = 12
# A repeat that goes on longer than this counts as a match, which bounds the work at each hit.
_REACH = 400
_ALWAYS = Gate(literals=((b"", b""),))


def derive_gates(pattern: str, path: str = "") -> list[Gate]:
    try:
        re.compile(path)
    except re.error:
        path = ""
    try:
        return _gates(parse(pattern), path)
    except ValueError:
        return [_ALWAYS]


def _gates(nodes: Sequence, path: str) -> list[Gate]:
    if len(nodes) == 1 and isinstance(nodes[0], Choice):
        return [gate for option in nodes[0].options for gate in _gates(option, path)]
    starts = [_prefixes(nodes[index:], {b""})[0] for index in range(len(nodes))]
    anchor = max(range(len(nodes)), key=lambda index: _rarity(starts[index]))
    runs = [
        (node.least, node.body[0])
        for node in nodes
        if isinstance(node, Repeat) and len(node.body) == 1 and isinstance(node.body[0], bytes)
    ]
    length, alphabet = max(runs, key=lambda run: run[0] / (len(run[1]) + 64), default=(0, b""))
    gate = Gate(
        literals=tuple((_longest_word(literal), literal) for literal in sorted(starts[anchor])),
        run_alphabet=alphabet,
        run_length=length,
        ahead=_source(nodes[anchor:]),
        behind=_source(_mirror(nodes[:anchor])),
        is_costly=sum(_overruns(node, wider_than=200) for node in nodes) > 1,
        path=path,
    )
    return [gate]


def _prefixes(nodes: Sequence, found: set[bytes]) -> tuple[set[bytes], bool]:
    """`found`, extended by what the nodes must start with, and whether that is all of them."""
    for node in nodes:
        if min(map(len, found)) >= _LONG_ENOUGH:
            return found, False
        if isinstance(node, str):
            continue
        if isinstance(node, bytes):
            branches = [({start + bytes([b]) for start in found for b in node.lower()}, True)]
        elif isinstance(node, Choice):
            branches = [_prefixes(option, found) for option in node.options]
        elif (node.least, node.most) == (0, 1):
            branches = [(found, True), _prefixes(node.body, found)]
        else:
            longer, whole = _prefixes(node.body * min(node.least, _LONG_ENOUGH + 1), found)
            branches = [(longer, whole and node.least == node.most <= _LONG_ENOUGH)]
        longer = {start for starts, _ in branches for start in starts}
        # Each literal costs a search, so they multiply only while they are short.
        is_rare = min(map(len, found)) >= 5
        if len(longer) > (len(found) if is_rare else _MOST_LITERALS):
            return found, False
        found = longer
        if not all(whole for _, whole in branches):
            return found, False
    return found, True


def _rarity(literals: set[bytes]) -> tuple[int, int]:
    return min(6, *map(len, literals)), -len(literals)


def _longest_word(literal: bytes) -> bytes:
    return max(re.split(rb"[^\w+/-]", literal), key=len)


def _mirror(nodes: Sequence) -> Sequence:
    """Nodes that match the same text written backwards."""
    mirrored: list[Node] = []
    for node in reversed(nodes):
        if isinstance(node, Choice):
            node = Choice(tuple(map(_mirror, node.options)))
        elif isinstance(node, Repeat):
            node = node._replace(body=_mirror(node.body))
        elif isinstance(node, str):
            node = {"^": "$", "$": "^"}.get(node, node)
        mirrored.append(node)
    return tuple(mirrored)


def _overruns(node: Node, wider_than: int = 0) -> int:
    """How many repeats in the node can go on past the reach, over a set of that many bytes."""
    if isinstance(node, Choice):
        return max(sum(_overruns(n, wider_than) for n in option) for option in node.options)
    if isinstance(node, Repeat):
        width = max((len(n) for n in node.body if isinstance(n, bytes)), default=1)
        inner = sum(_overruns(n, wider_than) for n in node.body)
        return inner + (node.most - node.least > _REACH and width > wider_than)
    return 0


def _source(nodes: Sequence) -> str:
    """A Python pattern. A repeat that overruns jumps to the end, where the rest is waived."""
    source = ""
    for node in reversed(nodes):
        source = _node_source(node) + (rf"(?:\Z|{source})" if _overruns(node) else source)
    return source


def _node_source(node: Node) -> str:
    if isinstance(node, str):
        return node
    if isinstance(node, bytes):
        spans = [list(run) for _, run in groupby(enumerate(node), lambda at: at[1] - at[0])]
        ends = [sorted({span[0][1], span[-1][1]}) for span in spans]
        return "[" + "".join("-".join(re.escape(chr(b)) for b in end) for end in ends) + "]"
    if isinstance(node, Choice):
        return f"(?:{'|'.join(map(_source, node.options))})"
    waiver = r"\Z|" if any(map(_overruns, node.body)) else ""
    body = f"(?:{waiver}{_source(node.body)})"
    if node.most - node.least <= _REACH:
        return f"{body}{{{node.least},{node.most}}}"
    most = node.least + _REACH
    return f"(?:{body}{{{most}}}(?s:.*+)|{body}{{{node.least},{most}}})"
