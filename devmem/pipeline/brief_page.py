"""Lays out a pull-request description, within a page however long the range is."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from devmem.analysis.kinds import is_peripheral
from devmem.pipeline.reasons import is_reworded
from devmem.pipeline.results import Results
from devmem.records.brief import Story
from devmem.records.change import Change, Event, Verb
from devmem.records.memory import Shown
from devmem.render.memory_text import flags
from devmem.render.signatures import signature_difference
from devmem.render.templates import render

_DETAILED_FILES = 10
_NAMED_FILES = 8
_SIGNATURES, _SIGNATURE_LENGTH = 2, 110


def brief_page(
    story: Story,
    change: Change,
    results: Results,
    memories: Sequence[Shown],
    *,
    with_findings: bool,
) -> str:
    ranked = sorted(results.summary.events.items(), key=lambda item: is_peripheral(item[0]))
    deeds = {path: _deeds(verbs) for path, verbs in ranked[:_DETAILED_FILES]}
    # Tests and dependencies have lines of their own.
    others = [
        file
        for file in change.files
        if file.path not in deeds
        and file.kind != "test"
        and not (file.dependencies or file.version)
    ]
    others.sort(key=lambda file: (file.kind != "source", -file.added - file.removed))
    named = others if len(others) <= _NAMED_FILES else []
    security = replace(results.security, unchecked=())
    risks = tuple(dict.fromkeys(results.architecture.risks))
    architecture = replace(results.architecture, risks=risks)
    quoted = set(re.findall(r"\w+", " ".join(each.text for each in story.quotations)))
    listed = {each.entry.id for each in memories}
    unlisted = tuple(each for each in change.stale_memories if each.key not in listed)
    page = render(
        "views/brief.md",
        story=story,
        change=replace(change, stale_memories=unlisted),
        memories=[(each.entry.memory, _doubts(each, change)) for each in memories],
        results=replace(results, security=security, architecture=architecture),
        reasons=[each for each in results.summary.reasons if not is_reworded(each.text, quoted)],
        deeds=deeds,
        statuses={file.path: file.status for file in change.files},
        named_files=named,
        other_folders=Counter(
            f"{PurePosixPath(file.path).parent}/" for file in others[len(named) :]
        ).most_common(),
        has_findings=with_findings and bool(security.flagged or security.secret_files),
    )
    return page + "\n"


def _doubts(shown: Shown, change: Change) -> list[str]:
    """The work tree, which the flags go by, may be on another branch than the change."""
    made = (each.anchor for each in change.stale_memories if each.key == shown.entry.id)
    return flags(shown) or [f"stale: this changes {anchor}" for anchor in made]


def _deeds(verbs: dict[Verb, list[Event]]) -> dict[Verb, list[Event]]:
    """What is worth telling of one file. A signature that is not spelt out is just a change."""
    redeclared = verbs.get("redeclared", [])
    spelt = [event for event in redeclared if _is_told_briefly(event)][:_SIGNATURES]
    changed = [event for event in redeclared if event not in spelt] + verbs.get("changed", [])
    deeds = dict(verbs)
    deeds["redeclared"], deeds["changed"], deeds["documented"] = spelt, changed, []
    return {verb: events for verb, events in deeds.items() if events} or verbs


def _is_told_briefly(event: Event) -> bool:
    before, after = (event.before or event.symbol).signature, event.symbol.signature
    return before != after and len(signature_difference(before, after)) <= _SIGNATURE_LENGTH
