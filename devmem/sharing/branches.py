"""Tells, from notes alone, which branch a commit is the squash of."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from msgspec import Struct

from devmem.records.build import ABBREVIATED, BuildData

# A smaller change could well be made twice, at different places of the same files.
_DISTINCTIVE_LINES = 6


class Landed(Struct, frozen=True):
    patch_id: str
    lines_id: str
    by: str
    message: str
    date: str
    committed: int


class _Span(Struct, frozen=True):
    tip: str
    base: str | None
    """None for the tip alone, as a server's rebase or a cherry-pick lands it."""
    patch_id: str
    lines_id: str


class Branches:
    """The builds of commits that are not in a history. Give `claim` that history, oldest first."""

    def __init__(self, builds: Iterable[BuildData]) -> None:
        self._builds = {data.commit[:ABBREVIATED]: data for data in builds}
        self._spans: dict[str, list[_Span]] = defaultdict(list)
        self._spent: set[_Span] = set()
        self._claimed: set[str] = set()
        for tip, data in self._builds.items():
            spans = [_Span(tip, each.base, each.patch_id, each.lines_id) for each in data.forks]
            for span in [*spans, _Span(tip, None, data.patch_id, data.lines_id)] * bool(spans):
                for key in {span.patch_id, span.lines_id} - {""}:
                    self._spans[key].append(span)

    def knows(self, *ids: str) -> bool:
        return any(each in self._spans for each in ids)

    def claim(
        self, landed: Landed, earlier: Collection[str], count_lines: Callable[[], int]
    ) -> list[str]:
        """Its branch's commits, oldest first. `earlier` are the commits before it.

        A span goes to the first commit after its base that has its change. A later one has made
        the change again, after a revert.
        """
        found: dict[_Span, list[str]] = {}
        for span in (*self._spans.get(landed.patch_id, ()), *self._spans.get(landed.lines_id, ())):
            tip = self._builds[span.tip]
            is_free = span not in self._spent and not _is_later_copy(tip, landed)
            if not (is_free and any(fork.base in earlier for fork in tip.forks)):
                continue
            commits = self._between(span.base, span.tip) if span.base else [span.tip]
            is_exact = span.patch_id == landed.patch_id
            if (
                (is_exact or self._evidence(landed, commits) or count_lines() >= _DISTINCTIVE_LINES)
                if span.base
                else _is_named(tip, landed)
            ):
                found[span] = commits
        self._spent.update(found)
        commits = self._choose(landed, found)
        self._claimed.update(commits)
        return [self._builds[each].commit for each in commits]

    def _choose(self, landed: Landed, found: Mapping[_Span, list[str]]) -> list[str]:
        """Two people may have made the same change, and one of them several versions of it."""
        ranked = [
            (self._builds[span.tip], self._evidence(landed, commits), commits)
            for span, commits in found.items()
            if commits
        ]
        most = max((evidence for _, evidence, _ in ranked), default=0)
        authors = {tip.by for tip, evidence, _ in ranked if evidence == most}
        # A teammate's merge on top of a branch changes its tip's author, and is no rival.
        firsts = {commits[0] for _, evidence, commits in ranked if evidence == most}
        if not ranked or (len(authors) > 1 and len(firsts) > 1):
            return []
        return max(
            (tip.rewrites, evidence, len(commits), tip.date, commits)
            for tip, evidence, commits in ranked
            if tip.by in authors
        )[-1]

    def _evidence(self, landed: Landed, commits: list[str]) -> int:
        builds = [self._builds[each] for each in commits]
        is_by_them = any(data.by == landed.by for data in builds)
        return 2 * is_by_them + any(_is_named(data, landed) for data in builds)

    def _between(self, base: str, tip: str) -> list[str]:
        before = set(self._reach(base[:ABBREVIATED])) | self._claimed
        return [commit for commit in self._reach(tip) if commit not in before]

    def _reach(self, tip: str) -> list[str]:
        """With its branch behind it, parents first."""
        order: list[str] = []
        seen: set[str] = set()
        stack = [(tip, False)]
        while stack:
            commit, is_done = stack.pop()
            if is_done:
                order.append(commit)
            elif commit in self._builds and commit not in seen:
                seen.add(commit)
                stack += [(commit, True), *((each, False) for each in self._builds[commit].behind)]
        return order


def _is_later_copy(data: BuildData, landed: Landed) -> bool:
    """A backport keeps the author's date. Other commits are not compared, since clocks differ."""
    return data.date == landed.date and data.committed > landed.committed


def _is_named(data: BuildData, landed: Landed) -> bool:
    return bool(data.title) and data.title.casefold() in landed.message.casefold()
