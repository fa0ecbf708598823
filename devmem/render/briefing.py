"""The memories that an agent should know, within a budget."""

from collections.abc import Sequence

from msgspec import Struct

from devmem.base.text import estimate_tokens
from devmem.records import own_output as words
from devmem.records.memory import Shown
from devmem.render.memory_text import cut, flags

SMALLEST_BUDGET = 30
_SHORT, _LONG = 300, 1500


class Briefing(Struct, frozen=True):
    text: str
    keys: list[str]
    digests: list[str]
    left_out: int


def briefing(memories: Sequence[Shown], budget: int, most: int | None = None) -> Briefing:
    """`memories` come weightiest first. Each gets a short line before any gets a long one."""
    if not memories:
        head = [words.BRIEFING_TITLE, "", words.NO_MEMORIES]
    elif budget >= 5 * SMALLEST_BUDGET:
        head = [words.BRIEFING_TITLE, "", words.BRIEFING_LEAD, ""]
    else:
        head = []
    usage = ["", words.USAGE_TITLE, "", *words.USAGE]
    usage = usage if _cost(usage) <= budget / (4 if memories else 1.2) else []
    room, lines = budget - _cost([*head, *usage]), dict[int, str]()
    short = [memory_line(each, _SHORT) for each in memories[: most and 4 * most]]
    if _cost(short) > room or len(memories) > (most or len(memories)):
        room -= _cost(["", words.left_out(len(memories))])
    for index, line in enumerate(short):
        if _cost([line]) <= room and len(lines) != most:
            lines[index], room = line, room - _cost([line])
    left_out = len(memories) - len(lines)
    for index, line in lines.items() if not left_out else ():
        longer = memory_line(memories[index], _LONG)
        if (more := _cost([longer]) - _cost([line])) <= room:
            lines[index], room = longer, room - more
    rest = [*[""] * bool(lines), words.left_out(left_out)] if left_out else []
    text = "\n".join([*head, *lines.values(), *rest, *usage]) + "\n"
    told = [memories[index].entry for index in lines]
    return Briefing(text, [each.id for each in told], [each.digest for each in told], left_out)


def memory_line(shown: Shown, length: int) -> str:
    memory = shown.entry.memory
    kind = "" if memory.type == "fact" else f"{memory.type.capitalize()}: "
    places = ", ".join(str(state.now) for state in shown.anchors[:2] if not state.change)
    remarks = "".join(f" ({cut(each, 300)})" for each in [places, *flags(shown)] if each)
    if shown.entry.kind == "atom":
        under = f'Under "{cut(shown.entry.heading, 60)}": ' if shown.entry.heading else ""
        return (
            f"- {under}{cut(memory.text, length)} {words.citation('file', cut(shown.source, 200))}"
        )
    return f"- {kind}{cut(memory.text, length)}{remarks} {words.citation(memory.scope, memory.key)}"


def _cost(lines: Sequence[str]) -> int:
    return sum(estimate_tokens(f"{line}\n") for line in lines)
