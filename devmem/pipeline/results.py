"""Runs the seven agents on a change, without a model and then with a model's answers."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, convert
from msgspec.structs import replace

from devmem.pipeline.agents import (
    architecture,
    brain,
    changelog,
    regeneration,
    security,
    summary,
    validation,
)
from devmem.pipeline.grounding import Ground
from devmem.records.build import BrainEntry, ChangelogEntry
from devmem.records.change import Change

# Each has `Answer` and `enrich`, a field below, and a template in prompts/.
AGENTS = {
    "summary": summary,
    "architecture": architecture,
    "regeneration": regeneration,
    "validation": validation,
    "security": security,
    "brain": brain,
    "changelog": changelog,
}


class Results(Struct, frozen=True):
    summary: summary.Summary
    architecture: architecture.Architecture
    regeneration: regeneration.Regeneration
    validation: validation.Validation
    security: security.Security
    brain: tuple[BrainEntry, ...]
    changelog: tuple[ChangelogEntry, ...]


def analyse(change: Change, prompt: str) -> Results:
    summarised, validated = summary.analyse(change), validation.analyse(change)
    entries = changelog.analyse(change)
    return Results(
        summary=summarised,
        architecture=architecture.analyse(change),
        regeneration=regeneration.analyse(change, prompt, summarised, validated),
        validation=validated,
        security=security.analyse(change),
        brain=brain.analyse(change, entries),
        changelog=entries,
    )


def enrich(results: Results, answers: Mapping[str, Any], ground: Ground) -> Results:
    enriched = {
        name: agent.enrich(getattr(results, name), convert(answers[name], agent.Answer), ground)
        for name, agent in AGENTS.items()
        if name in answers
    }
    return replace(results, **enriched)
