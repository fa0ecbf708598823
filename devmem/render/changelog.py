"""Folds builds' changelog entries into one document, by release and group."""

from collections.abc import Collection, Mapping, Sequence
from typing import get_args

from msgspec import Struct

from devmem.base.paths import is_ours
from devmem.records.build import BuildData, ChangelogEntry, ChangelogGroup, Tag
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


def is_own_upkeep(paths: Collection[str]) -> bool:
    """Team memories and settings are no news to a project's users."""
    return bool(paths) and all(map(is_ours, paths))


def entries_of(data: BuildData) -> Sequence[ChangelogEntry]:
    """A note that an earlier version wrote may have entries for upkeep."""
    is_upkeep = not data.more_files and is_own_upkeep([file.path for file in data.files])
    return () if is_upkeep else data.changelog


def undone_by(title: str, reverts: str) -> str:
    """A squash may quote a revert among other work, and then its title is not a revert's."""
    return reverts if title.lower().startswith(("revert", "reapply")) else ""


def _without_reverted(rows: Sequence[Row], undoes: Mapping[str, str]) -> list[Row]:
    """A commit and its revert cancel out within a release. `rows` are newest first."""
    listed = {(release, commit) for release, commit, entries in rows if entries}
    for release, commit, _ in rows:
        pair = {(release, commit), (release, undoes.get(commit, ""))}
        if pair <= listed:
            listed -= pair
    return [row for row in rows if row[:2] in listed]


def chapters(
    rows: Sequence[Row], undoes: Mapping[str, str], releases: Sequence[Tag]
) -> list[Chapter]:
    """`rows` are newest first: a release, a commit and its entries. Equal entries become one."""
    found: dict[Tag | None, dict[ChangelogEntry, list[str]]] = {}
    for release, commit, entries in _without_reverted(rows, undoes):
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
