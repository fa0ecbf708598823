"""Follows an anchor from the place that it names to where its code is at some moment."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from devmem.memory.anchors.fingerprints import FOLDER
from devmem.memory.anchors.matching import (
    fingerprinted,
    has_fingerprint,
    is_present,
    is_verbatim,
    match,
    places_in,
)
from devmem.memory.anchors.moves import file_name, is_telling, likeliest, successor
from devmem.memory.anchors.source import last_part
from devmem.memory.anchors.steps import Searches
from devmem.memory.anchors.versions import Version, Versions, WorkTree
from devmem.records.memory import Anchor

_MOST_MOVES = 12
_MOST_GUESSES = 40


class Trail(Struct, frozen=True):
    places: list[Anchor]
    """Everywhere that it led, oldest first."""
    end: Anchor
    """Where the code is, or was last seen."""
    is_fresh: bool


def as_written(versions: Versions, anchor: Anchor) -> Anchor | None:
    """With a fingerprint: its own, or else that of the code in its commit."""
    if has_fingerprint(anchor):
        return anchor
    is_id = anchor.commit.isalnum()
    return fingerprinted(versions.at(anchor.commit), anchor) if is_id else None


class Follower:
    def __init__(self, versions: Versions, now: Version, searches: Searches) -> None:
        self._versions, self._now, self._searches = versions, now, searches
        self._head = now.parent if isinstance(now, WorkTree) else now

    def follow(self, anchor: Anchor) -> Trail:
        places, now = [anchor], self._now
        last_seen = anchor
        while not is_present(now, anchor, places[-1]):
            if anchor.fingerprint == FOLDER:
                return Trail(places, anchor, False)
            step = self._departure(anchor, places[-1])
            if step or anchor.lines:
                last_seen = places[-1]
            moved = step and successor(step, anchor, places[-1])
            moved = moved or self._with_its_file(places[-1])
            if not moved or moved in places or len(places) > _MOST_MOVES:
                found = next(self._copies(anchor, places[-1], step), None)
                if found:
                    return Trail([*places, found], found, True)
                return Trail(places, last_seen, False)
            places.append(moved)
        found = match(now, anchor, places[-1])
        return Trail(places, found or places[-1], bool(found))

    def _departure(self, anchor: Anchor, place: Anchor) -> Version | None:
        """The step that last took the code from `place`."""
        if is_present(self._head, anchor, place):
            return self._now
        commit = self._searches.breaking_commit(
            f"left {place}",
            [place.path],
            lambda each: is_present(self._versions.at(each), anchor, place),
        )
        return self._versions.at(commit) if commit else None

    def _with_its_file(self, place: Anchor) -> Anchor | None:
        """Lines or a symbol that cannot be followed alone still go where their file goes."""
        if not (place.symbol or place.lines) or self._now.file(place.path):
            return None
        whole = Anchor(place.path)
        step = self._departure(whole, whole)
        moved = step and successor(step, whole, whole)
        return replace(place, path=moved.path) if moved else None

    def _copies(self, anchor: Anchor, place: Anchor, step: Version | None) -> Iterator[Anchor]:
        """The same code elsewhere: put back after the `step` that took it, or moved unseen."""
        for renamed in (False,) if step else (False, True):
            for path in self._hideouts(anchor, place, has_history=bool(step), renamed=renamed):
                for candidate in places_in(self._now, path, place, renamed=renamed):
                    found = match(self._now, anchor, candidate)
                    if not found or (step and match(step.parent, anchor, found)):
                        continue  # A twin that was there all along says nothing of this code.
                    keeps_name = not step and place.symbol == found.symbol != ""
                    if keeps_name or is_telling(self._now, anchor, found):
                        yield found

    def _hideouts(
        self, anchor: Anchor, place: Anchor, *, has_history: bool, renamed: bool
    ) -> Iterator[str]:
        """The files that are worth parsing in the search for a copy, likeliest first."""
        now, head, home = self._now, self._head, place.path
        uncommitted = now.changed if isinstance(now, WorkTree) else ()
        if place.symbol and not renamed:
            yield from likeliest(home, [*head.mentioning(last_part(place.symbol)), *uncommitted])
            return
        if renamed and not place.symbol:
            return
        nearest = likeliest(home, [home, *head.paths, *uncommitted])
        is_shallow = bool(self._versions.repository.shallow_boundary)
        for rank, path in enumerate(nearest):
            if file_name(path) == file_name(home) or (
                not has_history
                and (
                    path in uncommitted
                    or (is_shallow and rank < _MOST_GUESSES)
                    or (not (place.symbol or place.lines) and is_verbatim(now, anchor, path))
                )
            ):
                yield path
