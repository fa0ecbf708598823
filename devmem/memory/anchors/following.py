"""Follows an anchor from the place that it names to where its code is at some moment."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from devmem.memory.anchors.fingerprints import FOLDER
from devmem.memory.anchors.matching import (
    fingerprinted,
    has_fingerprint,
    is_present,
    match,
    places_in,
)
from devmem.memory.anchors.moves import is_telling, likeliest, successor
from devmem.memory.anchors.setting import is_inside
from devmem.memory.anchors.source import last_part
from devmem.memory.anchors.steps import Steps, breaking_commit
from devmem.memory.anchors.versions import Version, Versions, WorkTree
from devmem.records.memory import Anchor

_MOST_MOVES = 12


class Trail(Struct, frozen=True):
    places: list[Anchor]
    """Where the code has been, ending with where it is or was last seen."""
    is_fresh: bool


def as_written(versions: Versions, anchor: Anchor) -> Anchor | None:
    """With a fingerprint: its own, or else that of the code in its commit."""
    if has_fingerprint(anchor):
        return anchor
    is_id = anchor.commit.isalnum()
    return fingerprinted(versions.at(anchor.commit), anchor) if is_id else None


class Follower:
    def __init__(self, versions: Versions, now: Version) -> None:
        self._versions, self._now = versions, now
        self._head = now.parent if isinstance(now, WorkTree) else now
        self.steps = Steps(versions.repository, self._head.commit)

    def follow(self, anchor: Anchor) -> Trail:
        places, now = [anchor], self._now
        step = None
        while not is_present(now, anchor, places[-1]):
            if anchor.fingerprint == FOLDER or not is_inside(anchor.path):
                return Trail(places, False)
            step = self.departure(anchor, places[-1])
            moved = step and successor(step, anchor, places[-1])
            moved = moved or self._with_its_file(places[-1])
            if not moved or moved in places or len(places) > _MOST_MOVES:
                found = next(self._copies(anchor, places[-1], has_history=bool(step)), None)
                return Trail([*places, found], True) if found else Trail(places, False)
            places.append(moved)
        found = match(now, anchor, places[-1])
        return Trail([*places[:-1], found or places[-1]], bool(found))

    def departure(self, anchor: Anchor, place: Anchor) -> Version | None:
        """The step that last took the code from `place`."""
        if is_present(self._head, anchor, place):
            return self._now
        commit = breaking_commit(
            self.steps.touching([place.path]),
            lambda each: is_present(self._versions.at(each), anchor, place),
            {},
        )
        return self._versions.at(commit) if commit else None

    def _with_its_file(self, place: Anchor) -> Anchor | None:
        """Lines or a symbol that cannot be followed alone still go where their file goes."""
        if not (place.symbol or place.lines) or self._now.file(place.path):
            return None
        whole = Anchor(place.path)
        step = self.departure(whole, whole)
        moved = step and successor(step, whole, whole)
        return replace(place, path=moved.path) if moved else None

    def _copies(self, anchor: Anchor, place: Anchor, *, has_history: bool) -> Iterator[Anchor]:
        """The same code elsewhere: it was moved in two steps, or in one that this clone lacks."""
        now, head, name = self._now, self._head, place.path.rpartition("/")[2]
        uncommitted = now.changed if isinstance(now, WorkTree) else ()
        if place.symbol:
            named = [*head.mentioning(last_part(place.symbol)), *uncommitted]
        else:
            every = (*head.paths, *uncommitted)
            named = [path for path in every if not has_history or f"/{path}".endswith(f"/{name}")]
        searches = [(False, named)]
        if not has_history:
            # Parsing every file is worth it only where history is known to be missing.
            is_shallow = self._versions.repository.shallow_boundary
            searches.append((True, [place.path, *uncommitted, *(head.paths if is_shallow else ())]))
        for renamed, paths in searches:
            for path in likeliest(place.path, paths):
                for candidate in places_in(now, path, place, renamed=renamed):
                    keeps_name = not has_history and place.symbol == candidate.symbol != ""
                    found = match(now, anchor, candidate)
                    if found and (keeps_name or is_telling(now, anchor, found)):
                        yield found
