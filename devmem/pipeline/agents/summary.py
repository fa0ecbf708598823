"""Summary: why the commit was made, and what it did to symbols and dependencies."""

from collections import Counter
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from devmem.analysis.manifests.compare import net_changes
from devmem.base.text import counted, one_line
from devmem.pipeline.grounding import Ground
from devmem.pipeline.reasons import Reason, gist, stated_reasons
from devmem.records.change import Change, Event, Verb
from devmem.records.project import DependencyChange

_SMALL_EDIT_LINES = 6
_IMPLIED = ("locked", "indirect")


class Answer(Struct, frozen=True):
    account: str
    inferred_reason: str = ""


class Summary(Struct, frozen=True):
    reasons: tuple[Reason, ...]
    events: dict[str, dict[Verb, list[Event]]]
    """By path, weightiest first."""
    dependencies: tuple[DependencyChange, ...]
    locked: tuple[DependencyChange, ...]
    small_edit: str
    """The changed lines themselves, where they are shorter than any account of them."""
    account: str = ""
    inferred_reason: str = ""


def analyse(change: Change) -> Summary:
    events: dict[str, dict[Verb, list[Event]]] = {}
    for event in sorted(change.events, key=_rank):
        events.setdefault(event.path, {}).setdefault(event.verb, []).append(event)
    every = [each for file in change.files for each in file.dependencies]
    declared = net_changes(each for each in every if each.group not in _IMPLIED)
    names = {each.name for each in declared}
    return Summary(
        reasons=stated_reasons(change),
        events=events,
        dependencies=declared,
        locked=net_changes(
            each for each in every if each.name not in names and each.group in _IMPLIED
        ),
        small_edit=_small_edit(change),
    )


def enrich(static: Summary, answer: Answer, ground: Ground) -> Summary:
    inferred = "" if static.reasons else ground.prose(answer.inferred_reason, 400)
    return replace(static, account=ground.prose(answer.account), inferred_reason=inferred)


def headline(change: Change, summary: Summary) -> str:
    """The summary as a line of plain text."""
    if summary.account:
        return one_line(summary.account, 1000)
    if reason := gist(summary.reasons):
        return one_line(reason, 300)
    verbs = Counter(event.verb for event in change.events)
    parts = []
    for verb in sorted(verbs, key=get_args(Verb).index):
        names = [event.symbol.name for event in change.events if event.verb == verb]
        more = f" and {len(names) - 3} more" if len(names) > 3 else ""
        label = "changed the signature of" if verb == "redeclared" else verb
        parts.append(f"{label} {', '.join(names[:3])}{more}")
    if not parts:
        paths = [file.path for file in change.files]
        parts = [
            f"changed {', '.join(paths) if 0 < len(paths) < 4 else counted(len(paths), 'file')}"
        ]
    text = "; ".join(parts)
    return one_line(f"{text[0].upper()}{text[1:]}.", 300)


def _rank(event: Event) -> tuple[int, bool, int]:
    return get_args(Verb).index(event.verb), not event.api, -event.members


def _small_edit(change: Change) -> str:
    files = [file for file in change.own_files if file.kind not in ("changelog", "lock")]
    main = [file for file in files if file.kind == "source"] or files
    if len(main) != 1 or main[0].status != "modified":
        return ""
    file = main[0]
    if file.dependencies or file.version or file.whitespace_only or file.secrets:
        return ""
    lines = [line for line in file.patch.split("\n") if line[:1] in "+-" and line[1:].strip()]
    if len(lines) > _SMALL_EDIT_LINES or any(len(line) > 160 for line in lines):
        return ""
    indent = min((len(line) - len(line[1:].lstrip()) for line in lines), default=0)
    return "\n".join(f"{line[0]} {line[indent:]}" for line in lines)
