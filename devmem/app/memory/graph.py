"""Relations between memories, the review of conflicts, and what is new."""

import os
import re
import time

from msgspec import Struct
from msgspec.structs import replace

from devmem.app.memory.library import Library
from devmem.app.memory.space import TEAM_FOLDER
from devmem.base.errors import DevmemError, UsageError
from devmem.memory.relations import relate
from devmem.records.memory import Entry, Relation, Shown
from devmem.store.personal import Resolution, Review, save_review


class Link(Struct, frozen=True):
    relation: Relation
    one: Shown
    other: Shown


class Recap(Struct, frozen=True):
    new: list[Shown]
    superseded: list[Link]
    conflicts: list[Link]
    stale: list[Shown]
    """Since whenever: they want attention now."""


def all_relations(library: Library) -> list[Relation]:
    entries = [each for each in library.index.entries() if library.exists(each)]
    return [
        each
        for each in relate(entries, library.reviews)
        # What is no longer current needs no review.
        if each.status != "suggested"
        or library.standing(each.one) == library.standing(each.other) == "current"
    ]


def relations_of(library: Library, entries: list[Entry] | None) -> list[Link]:
    """Those of some entries, with their whole lines of revisions; None for all."""
    relations = all_relations(library)
    if entries is not None:
        names = {(each.memory.scope, each.memory.key) for each in entries}
        digests = {each.digest for each in entries}
        relations = [
            each
            for each in relations
            if any(
                (end.memory.scope, end.memory.key) in names
                or (each.type == "contradicts" and end.digest in digests)
                for end in (each.one, each.other)
            )
        ]
    return _linked(library, relations)


def conflicts(library: Library, *, reviewed: bool) -> list[Link]:
    found = (each for each in all_relations(library) if each.type == "contradicts")
    return _linked(library, [each for each in found if reviewed or each.status == "suggested"])


def resolve(
    library: Library, name: str, resolution: Resolution, winner: str, *, dry_run: bool
) -> Link:
    found = [link for link in conflicts(library, reviewed=True) if link.relation.id == name.lower()]
    if not found:
        raise DevmemError(f"No conflict has the id {name[:40]!r}. See `devmem memory conflicts`.")
    link = found[0]
    if resolution == "choose":
        sides = (link.one.entry, link.other.entry)
        chosen = {each.digest for each in library.named(winner)} & {each.digest for each in sides}
        if len(chosen) != 1:
            raise UsageError(f"`choose` needs --winner {sides[0].id} or --winner {sides[1].id}.")
        if link.other.entry.digest in chosen:
            link = Link(link.relation, link.other, link.one)
    if not dry_run:
        review = Review(resolution, (link.one.entry.digest, link.other.entry.digest), time.time())
        save_review(library.space.home, link.relation.id, review)
    return replace(link, relation=replace(link.relation, status=resolution))


def orphans(library: Library, kind: str | None) -> list[Shown]:
    related = {
        (end.file, end.id)
        for each in all_relations(library)
        if each.status != "dismiss"
        for end in (each.one, each.other)
    }
    entries = library.index.entries(kind=kind)
    alone = (
        e for e in entries if (e.file, e.id) not in related and library.standing(e) == "current"
    )
    return library.show(sorted(alone, key=lambda entry: entry.id))


def recap(library: Library, since: float) -> Recap:
    changed = _team_files_changed(library, since)

    def is_recent(entry: Entry) -> bool:
        memory = entry.memory
        is_undated = memory.scope == "team" and not (memory.updated or memory.created)
        return entry.file.rpartition(os.sep)[2] in changed if is_undated else entry.time >= since

    def is_recent_change(relation: Relation) -> bool:
        if relation.other.kind == "revision":
            return relation.other.time >= since
        pair = (relation.one.digest, relation.other.digest)
        return any(each.digests == pair and each.time >= since for each in library.reviews.values())

    entries = library.index.entries(kind="memory")
    shown = library.show([each for each in entries if library.standing(each) == "current"])
    relations = all_relations(library)
    suggested = (each for each in relations if each.status == "suggested")
    return Recap(
        new=sorted((s for s in shown if is_recent(s.entry)), key=lambda s: -s.entry.time),
        superseded=_linked(
            library, [r for r in relations if r.type == "supersedes" and is_recent_change(r)]
        ),
        conflicts=_linked(
            library, [r for r in suggested if is_recent(r.one) or is_recent(r.other)]
        ),
        stale=[each for each in shown if each.stale],
    )


def _team_files_changed(library: Library, since: float) -> set[str]:
    """By git, since a checkout makes every file look new."""
    repository = library.space.repository
    if repository is None:
        return set()
    logged = repository.git.ask(
        "log", f"--max-age={int(since)}", "--first-parent", "-m", "--format=", "--no-notes",
        "--no-renames", "--name-only", "-z", "--", TEAM_FOLDER,
    )  # fmt: skip
    uncommitted = repository.git.ask(
        "status", "--porcelain", "-z", "--ignored", "-uall", "--", TEAM_FOLDER
    )
    return set(re.findall(r"memory/([^\0/]+)\0", f"{logged}\0{uncommitted}\0"))


def _linked(library: Library, relations: list[Relation]) -> list[Link]:
    ends = iter(library.show([end for each in relations for end in (each.one, each.other)]))
    return [Link(each, next(ends), next(ends)) for each in relations]
