"""The brain, the recent changelog and a timeline table, within a token budget."""

import re
from collections.abc import Collection, Sequence

from devmem.base.text import estimate_tokens
from devmem.records.build import BuildData
from devmem.render.templates import render

_HEADING = re.compile(r"(#{1,6}) ")
_SHORTEST_ROW_TOKENS = 12


def context_page(
    brain: str,
    changelog: str,
    builds: Sequence[tuple[int, BuildData]],
    *,
    edited_lines: Collection[str],
    budget: int | None,
) -> str:
    """`builds` are numbered, newest first. What a person wrote is the last to be cut."""
    rows = builds[: budget // _SHORTEST_ROW_TOKENS + 1] if budget else builds
    whole = {
        "brain": brain.strip(),
        "changelog": changelog.strip(),
        "timeline": render("views/timeline.md", rows=rows),
    }
    page = _page(whole, (), budget)
    if budget is None or estimate_tokens(page) <= budget:
        return page
    left = budget - estimate_tokens(
        _page({**dict.fromkeys(whole, ""), "timeline": "|"}, whole, budget)
    )
    needs = {name: estimate_tokens(text) + 1 for name, text in whole.items()}
    parts = {}
    for name, share in (("brain", 0.6), ("changelog", 0.55), ("timeline", 1)):
        others = sum(need for other, need in needs.items() if other != name and other not in parts)
        room = max(int(left * share), left - others)
        parts[name] = _trim(whole[name], room, edited_lines, evenly=name == "brain")
        left -= estimate_tokens(parts[name])
    return _page(parts, [name for name in whole if parts[name] != whole[name]], budget)


def _page(parts: dict[str, str], cut: Collection[str], budget: int | None) -> str:
    return render("views/context.md", **parts, cut=cut, budget=budget) + "\n"


def _trim(text: str, tokens: int, precious: Collection[str], *, evenly: bool) -> str:
    """Drops lines from the end, or `evenly` from the end of each section, and bare headings."""
    if estimate_tokens(text) <= tokens:
        return text
    lines = text.split("\n")
    candidates = []
    trail: dict[int, int] = {}
    position = 0
    for index, line in enumerate(lines):
        if heading := _HEADING.match(line):
            level = len(heading[1])
            trail = {above: at for above, at in trail.items() if above < level} | {level: index}
            position = 0
        elif line:
            position += 1
            rank = -1 if line in precious else position if evenly else index
            candidates.append((rank, index, {index, *trail.values()}))
    kept: set[int] = set()
    for rank, _, needed in sorted(candidates, key=lambda candidate: candidate[:2]):
        cost = sum(estimate_tokens(lines[index] + "\n\n") for index in needed - kept)
        if cost <= tokens:
            kept |= needed
            tokens -= cost
        elif rank >= 0 and not evenly:
            break
    spaced = (
        "\n" * (not lines[index - 1] or bool(_HEADING.match(lines[index]))) + lines[index]
        for index in sorted(kept)
    )
    return "\n".join(spaced).strip()
