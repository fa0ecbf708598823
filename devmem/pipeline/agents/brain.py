"""Brain: what a commit adds to the project's description. The tree supplies the rest."""

from collections.abc import Collection, Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from devmem.analysis.kinds import is_peripheral
from devmem.base.text import one_line
from devmem.pipeline.grounding import Ground
from devmem.records.build import BrainEntry, BrainSection, BuildData, ChangelogEntry
from devmem.records.change import Change


class Edit(Struct, frozen=True):
    action: Literal["add", "remove"] = "add"
    section: BrainSection = "features"
    text: str = ""
    path: str = ""


class Answer(Struct, frozen=True):
    edits: tuple[Edit, ...] = ()


class Fact(Struct, frozen=True):
    entry: BrainEntry
    commit: str


def analyse(change: Change, entries: Iterable[ChangelogEntry]) -> tuple[BrainEntry, ...]:
    sources = [
        file
        for file in change.of_kind("source")
        if file.status != "deleted" and not is_peripheral(file.path)
    ]
    added = [event for event in change.events if event.verb == "added" and event.api]
    # "Add" starts many a message. A feature brings something new, or is announced as one.
    is_announced = change.message.type.startswith("feat") or change.of_kind("changelog")
    if not sources or not (added or is_announced or any(f.status == "added" for f in sources)):
        return ()
    anchor = max(added, key=lambda each: each.symbol.end_line - each.symbol.line, default=None)
    path = anchor.path if anchor else max(sources, key=lambda file: file.added).path
    return tuple(
        BrainEntry("features", entry.text, path, anchor.symbol.name if anchor else "")
        for entry in entries
        if entry.group == "Added"
    )


def enrich(
    static: tuple[BrainEntry, ...], answer: Answer, ground: Ground
) -> tuple[BrainEntry, ...]:
    entries = []
    for edit in answer.edits[:5]:
        text, path = one_line(ground.prose(edit.text, 240), 240), edit.path
        if text and (path in ground.paths or edit.section != "key_files"):
            path = path if path in ground.paths else ""
            entries.append(BrainEntry(edit.section, text, path, remove=edit.action == "remove"))
    reworded = any(entry.section == "features" and not entry.remove for entry in entries)
    return tuple(dict.fromkeys([*(() if reworded else static), *entries]))


def fold(builds: Iterable[BuildData], paths: Collection[str]) -> list[Fact]:
    """What still holds, newest first, given builds from oldest to newest and today's paths."""
    facts: dict[tuple[str, str], Fact] = {}
    for build in builds:
        renamed = {file.old_path: file.path for file in build.files if file.old_path}
        removed = {(each.path, each.name) for each in build.symbols if each.change == "removed"}
        for key, fact in list(facts.items()) if renamed or removed or build.reverts else ():
            entry = fact.entry
            if fact.commit == build.reverts or (entry.path, entry.symbol) in removed:
                del facts[key]
            elif entry.path in renamed:
                facts[key] = Fact(replace(entry, path=renamed[entry.path]), fact.commit)
        for entry in build.brain:
            subject = entry.path if entry.section == "key_files" else entry.text.casefold()
            facts.pop((entry.section, subject), None)
            if not entry.remove:
                facts[entry.section, subject] = Fact(entry, build.commit)
    return [
        fact for fact in reversed(facts.values()) if not fact.entry.path or fact.entry.path in paths
    ]
