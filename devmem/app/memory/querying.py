"""Listing and searching memories."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from devmem.app.meaning import encoder_for, fallback_remarks
from devmem.app.memory.library import Library
from devmem.base.process import PYTHON_FLAGS, spawn_detached
from devmem.base.switches import is_disabled
from devmem.memory.ageing import weight
from devmem.memory.keys import folded
from devmem.records.memory import SCOPES, Entry, MemoryScope, Shown

if TYPE_CHECKING:
    from devmem.search.meaning.memories import MemoryVectors

LEAST_RELEVANCE = 0.05
_CANDIDATES = 30
_ATOM_WEIGHT = 0.9
_PATIENCE_SECONDS = 1


class Wanted(Struct, frozen=True):
    scope: MemoryScope | None = None
    type: str | None = None
    tags: Sequence[str] = ()
    history: bool = False
    """Superseded and expired ones too."""


class Listing(Struct, frozen=True):
    shown: list[Shown]
    hidden: int
    """Superseded and expired memories that would have been listed."""
    problems: list[str]


def list_entries(
    library: Library, wanted: Wanted, term: str = "", kind: str | None = None
) -> Listing:
    """By key. `term` is any part of the key or the text."""
    term = " ".join(folded(term).split())
    entries = [
        entry
        for entry in library.index.entries(kind=kind, scope=wanted.scope, type=wanted.type)
        if _has_tags(entry, wanted)
        and (not term or term in folded(f"{entry.id}\0{' '.join(entry.memory.text.split())}"))
    ]
    listed = [e for e in entries if library.is_wanted(e, wanted.scope, history=wanted.history)]
    hidden = 0
    if len(listed) < len(entries) and not wanted.history:
        there = (e for e in entries if e.kind != "revision")
        hidden = sum(library.standing(e) in ("superseded", "expired") for e in there)
    listed.sort(key=lambda e: (e.file, e.lines or ()) if e.kind == "atom" else ("", e.id))
    return Listing(library.show(listed), hidden, library.problems())


def query(
    library: Library,
    text: str,
    wanted: Wanted,
    limit: int,
    min_score: float | None = None,
    *,
    by_meaning: bool = True,
) -> list[Shown]:
    """Best first, each text once. Scores are at most 1.

    `by_meaning` counts only if `semantic` is on. A hook has no time to load the model.
    """
    best: dict[str, tuple[float, Entry]] = {}
    floor = LEAST_RELEVANCE if min_score is None else 0
    most = limit + _CANDIDATES
    for entry, relevance in _matches(library, text, wanted, most, by_meaning):
        if relevance < floor or len(best) >= most:
            break
        is_preference = entry.memory.type == "preference"
        copies = len(library.index.entries(digest=entry.digest)) - 1 if is_preference else 0
        score = relevance * weight(entry, copies, library.now)
        score *= 1 if entry.kind == "memory" else _ATOM_WEIGHT
        score = score / (1 + score**3) ** (1 / 3)  # keeps the order, and low scores as they are
        other = best.get(entry.digest)
        if other is None or _standing_in(entry) < _standing_in(other[1]):
            best[entry.digest] = max(score, other[0] if other else 0), entry
    ranked = sorted(best.values(), key=lambda pair: (-pair[0], -pair[1].time))
    kept = [pair for pair in ranked if pair[0] >= (min_score or 0)][:limit]
    return library.show([entry for _, entry in kept], (score for score, _ in kept))


def meaning_remarks(library: Library) -> tuple[str, ...]:
    """What limited a `query` just now, although `semantic` is on. Mostly nothing."""
    if missing := update_vectors(library, 0):
        return (f"Still making vectors: {missing:,} of the memories were searched by words only.",)
    return fallback_remarks(library.space.repository)


def update_vectors(library: Library, seconds: float) -> int:
    """Returns how many are still missing."""
    vectors = _vectors(library)
    return vectors.update(seconds) if vectors else 0


def anchored(library: Library, scope: MemoryScope | None = None) -> list[Shown]:
    entries = (each for each in library.index.anchored() if scope in (None, each.memory.scope))
    current = (each for each in entries if library.is_wanted(each, scope, history=False))
    return library.show(sorted(current, key=lambda entry: entry.id))


def _matches(
    library: Library, text: str, wanted: Wanted, most: int, by_meaning: bool
) -> Iterable[tuple[Entry, float]]:
    from devmem.search.memory_words import matches

    def is_wanted(entry: Entry) -> bool:
        return (
            wanted.scope in (None, entry.memory.scope)
            and wanted.type in (None, entry.memory.type)
            and _has_tags(entry, wanted)
            and library.is_wanted(entry, wanted.scope, history=wanted.history)
        )

    found = matches(library.index, text, scope=wanted.scope, type=wanted.type)
    by_words = (match for match in found if is_wanted(match[0]))
    if not (by_meaning and (vectors := _vectors(library))):
        return by_words
    space = library.space
    if vectors.update(_PATIENCE_SECONDS) and os.access(space.cache, os.W_OK) and not is_disabled():
        worker = [sys.executable, *PYTHON_FLAGS, "-m", "devmem.triggers.meaning_worker"]
        spawn_detached(worker, space.root)
    return vectors.fused(text, by_words, is_wanted, most)


def _vectors(library: Library) -> "MemoryVectors | None":
    if (encoder := encoder_for(library.space.repository)) is None:
        return None
    from devmem.search.meaning.memories import MemoryVectors

    return MemoryVectors(library.index, encoder)


def _has_tags(entry: Entry, wanted: Wanted) -> bool:
    return not wanted.tags or all(tag.lower() in entry.memory.tags for tag in wanted.tags)


def _standing_in(entry: Entry) -> tuple[bool, int]:
    """Of several copies of a text, the lowest stands for them all."""
    return entry.kind != "memory", SCOPES.index(entry.memory.scope)
