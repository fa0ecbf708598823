"""What is said beside a memory, in the same words everywhere."""

from devmem.base.text import one_line
from devmem.records.memory import AnchorState, Relation, Shown

_VERBS = {"supersedes": "supersedes", "derived_from": "is a copy of", "contradicts": "against"}


def staleness(state: AnchorState) -> str:
    happened = "was removed" if state.change == "removed" else "changed"
    if state.commit:
        cause = f" in {state.commit[:7]}"
    else:
        cause = ", not committed yet" if state.is_uncommitted else ""
    return one_line(f"stale: {state.now} {happened}{cause}", 300)


def flags(shown: Shown) -> list[str]:
    """Why it may not hold. A memory is never shown without these."""
    return [*map(staleness, shown.stale), *[shown.standing] * (shown.standing != "current")]


def verb_of(relation: Relation) -> str:
    return "was chosen over" if relation.status == "choose" else _VERBS[relation.type]


def cut(text: str, length: int) -> str:
    line = one_line(text[: 8 * length], 8 * length)
    return line if len(line) <= length else line[: length - 1] + "…"
