"""Works out the state of anchors from the code and its history."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher

from msgspec.structs import replace

from devmem.git.objects import Objects
from devmem.memory.anchors.cache import Verdict
from devmem.memory.anchors.following import Follower, as_written
from devmem.memory.anchors.matching import fingerprinted, is_present, match
from devmem.memory.anchors.setting import is_inside
from devmem.memory.anchors.stamps import Disk
from devmem.memory.anchors.steps import breaking_commit
from devmem.memory.anchors.versions import Version, Versions, WorkTree
from devmem.records.memory import Anchor, AnchorState


def judge(disk: Disk, earlier: Mapping[Anchor, Verdict | None]) -> Iterator[tuple[Anchor, Verdict]]:
    with Objects(disk.repository) as objects:
        court = _Judge(Versions(disk.repository, objects), disk)
        # File by file, so that each version is parsed once though few are kept.
        for anchor in sorted(earlier, key=lambda each: each.path):
            yield anchor, court.verdict(anchor, earlier[anchor])


class _Judge:
    def __init__(self, versions: Versions, disk: Disk) -> None:
        self._versions, self._disk = versions, disk
        self._now = WorkTree(versions, disk)
        self._follower = Follower(versions, self._now)

    def verdict(self, given: Anchor, earlier: Verdict | None) -> Verdict:
        if not is_inside(given.path):
            return Verdict(AnchorState(given, "removed"), {})
        anchor = as_written(self._versions, given) or fingerprinted(self._now, given)
        trail = self._follower.follow(anchor) if anchor else None
        places = trail.places if trail else [given]
        stamps = {place.path: self._disk.stamp(place.path) for place in places}
        if anchor is None or trail is None:
            return Verdict(AnchorState(given, "removed"), stamps, self._disk.head)
        if trail.is_fresh:
            now = replace(places[-1], fingerprint=given.fingerprint)
            head = self._disk.head if any(map(self._now.is_left_out, stamps)) else None
            return Verdict(None if now == given else AnchorState(now), stamps, head)
        verdict = Verdict(None, stamps, self._disk.head)
        state = self._stale(anchor, places, verdict, earlier.blamed if earlier else {})
        verdict.state = replace(state, now=replace(state.now, fingerprint=given.fingerprint))
        if not is_present(self._now, anchor, places[-1]):
            verdict.awaits = "anything" if state.is_uncommitted else "namesake"
        return verdict

    def _stale(
        self,
        anchor: Anchor,
        places: list[Anchor],
        verdict: Verdict,
        known: Mapping[str, str | None],
    ) -> AnchorState:
        now, head, place = self._now, self._now.parent, places[-1]

        def last_seen(version: Version) -> Anchor | None:
            return next(filter(None, (match(version, anchor, each) for each in places[::-1])), None)

        commit, before = None, head
        if not (seen := last_seen(head)):
            graph = self._follower.steps.touching(each.path for each in places)
            commit = breaking_commit(
                graph, lambda at: bool(last_seen(self._versions.at(at))), known
            )
            if commit and any(self._versions.at(commit).lacks(each.path) for each in places):
                commit = None
            verdict.blamed = dict.fromkeys(list(graph)[:1], commit)
        if commit and place.lines:
            before = self._versions.at(commit).parent
            seen = last_seen(before)
        # Code that was anchored before any commit had it can go stale before one does, too.
        is_uncommitted = not commit and (
            bool(seen) or fingerprinted(now, place) != fingerprinted(head, place)
        )
        if seen and (lines := _shifted(before, seen, now, place.path)):
            place = replace(place, lines=lines)
        remains = now.file(place.path) if place.lines else is_present(now, anchor, place)
        return AnchorState(place, "changed" if remains else "removed", commit, is_uncommitted)


def _shifted(before: Version, seen: Anchor, now: Version, path: str) -> tuple[int, int] | None:
    """The lines that have taken the place of those in `seen`, so that they can be confirmed."""
    old, new = before.file(seen.path), now.file(path)
    if not (seen.lines and old and new and new.lines):
        return None
    start, end, rows = seen.lines[0] - 1, seen.lines[1], []
    for _, was, was_end, at, at_end in SequenceMatcher(None, old.lines, new.lines).get_opcodes():
        if was < end and start < was_end:
            if was_end - was == at_end - at:
                at, at_end = at + max(start - was, 0), at_end - max(was_end - end, 0)
            rows += [at + 1, max(at_end, at + 1)]
    return (min(rows[0], len(new.lines)), min(rows[-1], len(new.lines))) if rows else None
