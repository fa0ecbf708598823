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
    """What still holds, given today's paths. Builds and facts are newest first."""
    facts: list[Fact] = []
    settled: set[tuple[str, str]] = set()
    # Walking back from today, each build is met after all that could have undone it.
    current_paths: dict[str, str] = {}
    removed: set[tuple[str, str]] = set()
    reverted: set[str] = set()
    for build in builds:
        if build.commit in reverted:
            continue
        reverted.add(build.reverts)
        for entry in reversed(build.brain):
            path = current_paths.get(entry.path, entry.path)
            key = (entry.section, path if entry.section == "key_files" else entry.text.casefold())
            holds = not path or (path in paths and (path, entry.symbol) not in removed)
            if holds and not entry.remove and key not in settled:
                facts.append(Fact(replace(entry, path=path), build.commit))
            settled.add(key)
        removed.update(
            (current_paths.get(each.path, each.path), each.name)
            for each in build.symbols
            if each.change == "removed"
        )
        for file in (file for file in build.files if file.old_path):
            current_paths[file.old_path] = current_paths.get(file.path, file.path)
    return facts
