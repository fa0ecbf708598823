"""Regeneration: a prompt with which a coding agent could make the same change again."""

import re

from msgspec import Struct
from msgspec.structs import replace

from devmem.analysis.code.languages import is_parsed
from devmem.pipeline.agents.summary import Summary
from devmem.pipeline.agents.validation import Validation
from devmem.pipeline.grounding import Ground
from devmem.pipeline.reasons import gist
from devmem.records.change import Change, Event
from devmem.records.project import DependencyChange

_MAX_STEPS = 16


class Answer(Struct, frozen=True):
    prompt: str = ""


class Regeneration(Struct, frozen=True):
    goal: str
    why: str
    steps: dict[str, list[Event]]
    """By path. A file whose symbols are unknown has none."""
    more_steps: int
    dependencies: tuple[DependencyChange, ...]
    tests: tuple[str, ...]
    prompt: str = ""
    """The model's, which stands in for all of the above."""


def analyse(change: Change, prompt: str, summary: Summary, validation: Validation) -> Regeneration:
    events = [event for event in change.events if event.verb != "documented" and not change.merge]
    chosen = set(
        sorted(events, key=lambda event: (not event.api, event.verb == "changed"))[:_MAX_STEPS]
    )
    steps: dict[str, list[Event]] = {}
    for event in events:
        if event in chosen:
            steps.setdefault(event.path, []).append(event)
    for file in change.own_files:
        is_idle = file.whitespace_only or file.comments_only
        is_told = file.symbols or is_idle or (events and is_parsed(file.path))
        if file.kind == "source" and not is_told and len(steps) < 8:
            steps[file.path] = []
    return Regeneration(
        goal=_goal(prompt or change.message.description),
        why=gist(summary.reasons),
        steps=steps,
        more_steps=len(events) - len(chosen),
        dependencies=summary.dependencies if steps else (),
        tests=(*validation.tests["added"], *validation.tests["changed"]),
    )


def _goal(text: str) -> str:
    """Joined prompts are a paragraph each, and often lack a full stop."""
    *earlier, last = (each.strip() for each in re.split(r"\n\s*\n", text.strip()))
    return " ".join([*(each if each[-1] in ".!?:;…" else f"{each}." for each in earlier), last])


def enrich(static: Regeneration, answer: Answer, ground: Ground) -> Regeneration:
    return replace(static, prompt=ground.prose(answer.prompt, 3000))
