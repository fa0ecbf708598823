"""The commits that made some lines what they are: blame, step into the parent, blame again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from devmem.git.blame import Ownership
from devmem.git.gateway import GitError
from devmem.records.lineage import Happening, Milestone
from devmem.search.lineage.origins import Origins
from devmem.search.lineage.past import EXCLUDED, PARTIAL, Past

_MOST_STEPS = 60

_Place = tuple[str, str, list[int]]
"""A commit, a path and line numbers."""


class Trail:
    def __init__(self, past: Past, commit: str, path: str, numbers: list[int]) -> None:
        self._past = past
        self._found: dict[str, Milestone] = {}
        self._is_whole = True
        self.weights: Counter[str] = Counter()
        self.is_cut_short = False
        if numbers:
            self._follow((commit, path, numbers))

    def _follow(self, start: _Place) -> None:
        owners = {(each.commit, each.path): each for each in self._blame(start)}
        for _ in range(_MOST_STEPS):
            if not owners:
                return
            # Newest first, so that lines which parted ways are together again for older commits.
            owner = owners.pop(max(owners, key=lambda key: owners[key].time))
            try:
                places = list(self._step(owner))
            except GitError as error:
                self._past.tolerate(error)
                continue
            for found in (each for place in places for each in self._blame(place)):
                known = owners.setdefault((found.commit, found.path), found)
                known.lines[:] = sorted({*known.lines, *found.lines})
        self.is_cut_short = bool(owners)

    def _blame(self, place: _Place) -> list[Ownership]:
        commit, path, numbers = place
        return self._past.blame(commit, path, _spans(numbers))

    def milestones(self) -> list[Milestone]:
        """Only the oldest one added the lines. What was put among them later changed them."""
        found = self._past.newest_first(self._found.values())
        is_whole = self._is_whole and not self.is_cut_short and PARTIAL not in self._past.remarks
        return [
            replace(each, change="changed")
            if each.change == "added" and not (is_whole and each is found[-1])
            else each
            for each in found
        ]

    def _step(self, owner: Ownership) -> Iterator[_Place]:
        past = self._past
        if past.is_boundary(owner.commit) or past.is_excluded(owner.path):
            self._is_whole = False
            if past.is_excluded(owner.path):
                past.remark(EXCLUDED)
            return
        origins = Origins(past, owner)
        earlier: defaultdict[str, list[int]] = defaultdict(list)
        touched: defaultdict[Happening, list[int]] = defaultdict(list)
        for line in owner.lines:
            origin = origins.of(line)
            if origin is None:
                touched["added"].append(line)
                continue
            earlier[origin.path] += origin.lines
            if origin.how != "reformatted" and owner.commit not in past.ignored:
                touched[origin.how].append(line)
        if touched:
            self._note(owner, touched)
        for path, numbers in earlier.items():
            yield origins.parent, path, numbers

    def _note(self, owner: Ownership, touched: dict[Happening, list[int]]) -> None:
        numbers = [line for each in touched.values() for line in each]
        self.weights[owner.commit] += len(numbers)
        change = max(touched, key=lambda each: len(touched[each]))
        span = min(numbers), max(numbers)
        if (known := self._found.get(owner.commit)) and known.lines:
            if known.path != owner.path:
                return
            span = min(*span, *known.lines), max(*span, *known.lines)
        self._found[owner.commit] = Milestone(owner.commit, change, owner.path, span)


def _spans(numbers: Iterable[int]) -> list[tuple[int, int]]:
    known = set(numbers)
    firsts = sorted(each for each in known if each - 1 not in known)
    return list(zip(firsts, sorted(each for each in known if each + 1 not in known), strict=True))
