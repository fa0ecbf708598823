"""What is said beside a memory, in the same words everywhere."""

from devmem.base.text import one_line
from devmem.records.memory import AnchorState, Relation, Shown

_VERBS = {"supersedes": "supersedes", "derived_from": "is a copy of", "contradicts": "against"}


def staleness(state: AnchorState) -> str:
    if state.commit:
        # The commit that first changed it, which need not be the one that removed it.
        said = f"changed in {state.commit[:7]}" + ", and is gone" * (state.change == "removed")
    else:
        said = "is gone" if state.change == "removed" else "changed"
        said += ", not committed yet" * state.is_uncommitted
    return one_line(f"stale: {state.now} {said}", 300)


def flags(shown: Shown) -> list[str]:
    """Why it may not hold. A memory is never shown without these."""
    if not shown.anchors and shown.standing == "current":
        return []
    return [*map(staleness, shown.stale), *[shown.standing] * (shown.standing != "current")]


def verb_of(relation: Relation) -> str:
    return "was chosen over" if relation.status == "choose" else _VERBS[relation.type]


def cut(text: str, length: int) -> str:
    line = one_line(text[: 8 * length], 8 * length)
    return line if len(line) <= length else line[: length - 1] + "…"
