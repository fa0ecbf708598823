"""Turns the agents' results into a build, deciding what is public and what is private."""

from collections import Counter

from msgspec import Struct

from devmem.pipeline.agents.summary import headline
from devmem.pipeline.results import Results
from devmem.records.build import (
    FORMAT,
    SECTIONS,
    SECURITY,
    STATIC,
    Build,
    BuildData,
    FileEntry,
    SymbolEntry,
)
from devmem.records.change import Change
from devmem.render.templates import render

MAX_DATA_ENTRIES = 1000
_LISTED_FILES = 25
_TEMPLATES = (
    *("prompt", "summary", "files", "architecture"),
    *("risks", "security", "validation", "regeneration"),
)


class Omissions(Struct, frozen=True):
    """Paths whose diff did not reach the model, or not whole."""

    unseen: tuple[str, ...] = ()
    partial: tuple[str, ...] = ()


class Edition(Struct, frozen=True):
    """What a build holds besides its commit's facts."""

    prompt: str = ""
    share_findings: bool = False
    revision: int = 1
    author: str = STATIC
    omissions: Omissions = Omissions()


def compose(change: Change, results: Results, edition: Edition) -> Build:
    ranked = sorted(change.files, key=lambda file: file.kind not in ("source", "manifest"))
    listed = {file.path for file in ranked[:_LISTED_FILES]}
    folders = Counter(
        "".join(file.path.partition("/")[:2]) if "/" in file.path else "./"
        for file in change.files
        if file.path not in listed
    )
    values = {
        "change": change,
        "results": results,
        "edition": edition,
        "listed_files": [file for file in change.files if file.path in listed],
        "other_folders": folders.most_common(),
    }
    sections = {
        name: render(f"builds/{template}.md", **values)
        for name, template in zip(SECTIONS, _TEMPLATES, strict=True)
    }
    overlay = {}
    if not edition.share_findings:
        # The same line whatever was found, so that the note gives no hint.
        overlay[SECURITY], sections[SECURITY] = sections[SECURITY], render("builds/withheld.md")
    return Build(_data(change, results, edition), sections, overlay)


def file_entries(change: Change) -> tuple[FileEntry, ...]:
    return tuple(FileEntry(file.status, file.path, file.old_path) for file in change.files)


def _data(change: Change, results: Results, edition: Edition) -> BuildData:
    files = file_entries(change)
    symbols = [
        SymbolEntry(each.change, file.path, each.symbol.name)
        for file in sorted(change.files, key=lambda file: file.kind != "source")
        for each in file.symbols
    ]
    return BuildData(
        format=FORMAT,
        commit=change.commit,
        revision=edition.revision,
        author=edition.author,
        title=change.message.subject,
        summary=headline(change, results.summary),
        prompt=edition.prompt,
        date=change.date,
        by=change.by,
        files=files[:MAX_DATA_ENTRIES],
        more_files=len(files[MAX_DATA_ENTRIES:]),
        symbols=tuple(symbols[:MAX_DATA_ENTRIES]),
        more_symbols=len(symbols[MAX_DATA_ENTRIES:]),
        changelog=results.changelog,
        brain=results.brain,
        reverts=change.message.reverts,
        message_id=change.message_id,
    )
