"""Folds builds' changelog entries into one document, by release and group."""

from collections.abc import Iterable, Sequence
from typing import get_args

from msgspec import Struct

from devmem.records.build import ChangelogEntry, ChangelogGroup, Tag
from devmem.render.templates import render


class Item(Struct, frozen=True):
    text: str
    commits: list[str]


class Chapter(Struct, frozen=True):
    name: str
    """Empty for what no release holds yet."""
    date: str
    groups: dict[ChangelogGroup, list[Item]]


Row = tuple[Tag | None, str, Sequence[ChangelogEntry]]


def chapters(rows: Iterable[Row], releases: Sequence[Tag]) -> list[Chapter]:
    """`rows` are newest first: a release, a commit and its entries. Equal entries become one."""
    found: dict[Tag | None, dict[ChangelogEntry, list[str]]] = {}
    for release, commit, entries in rows:
        for entry in entries:
            found.setdefault(release, {}).setdefault(entry, []).append(commit[:7])
    result = []
    for release in (each for each in (None, *releases) if each in found):
        groups: dict[ChangelogGroup, list[Item]] = {name: [] for name in get_args(ChangelogGroup)}
        for entry, commits in found[release].items():
            groups[entry.group].append(Item(entry.text, commits))
        name, date = release or ("", "")
        result.append(Chapter(name, date, {name: items for name, items in groups.items() if items}))
    return result


def changelog_page(found: Sequence[Chapter]) -> str:
    return render("views/changelog.md", releases=found) + "\n"
