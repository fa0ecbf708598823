"""Finds the earlier commits whose builds a new commit takes over."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec import Struct

from devmem.app.squashes import squashes_of
from devmem.app.workspace import Workspace
from devmem.git.changed_lines import read_patches
from devmem.git.history import ancestry, is_ancestor, unreachable
from devmem.records.build import BuildData
from devmem.sharing.branches import Branches
from devmem.store.catalog import Catalog, read_catalog

_MOST_LEFT_BEHIND = 200
_SHARED_LINES = 0.6
_SHARED_ADDED = 0.5
_Line = tuple[bytes, str, bytes]


class Origin(Struct, frozen=True):
    commits: tuple[str, ...] = ()
    """Oldest first."""
    replaced: tuple[str, ...] = ()
    """Those that are gone, and pass on their number. A copy gets its own."""


class Origins:
    """For commits that git did not report as rewrites."""

    def __init__(self, workspace: Workspace, reported: Iterable[str]) -> None:
        self._workspace, self._repository = workspace, workspace.repository
        self._taken = set(reported)

    @cached_property
    def _catalog(self) -> Catalog:
        return read_catalog(self._repository, self._workspace.place)

    @cached_property
    def _builds(self) -> list[BuildData]:
        return [card.data for card in self._catalog.cards.values() if card.data]

    @cached_property
    def _twins(self) -> dict[tuple[str, str], str]:
        ranked = sorted(self._builds, key=lambda data: (data.rank, data.rewrites))
        return {(d.patch_id, d.message_id): d.commit for d in ranked if d.patch_id}

    @cached_property
    def _branches(self) -> Branches:
        return Branches(self._builds)

    def of(self, data: BuildData, left_behind: str | None) -> Origin:
        """`left_behind` is where HEAD was before the reset or rebase that led to this commit."""
        twin = self._twin(data)
        remade = self._remade(data.commit, left_behind) if left_behind and not twin else []
        commits = [twin] if twin else remade or self._squashed(data)
        gone = remade or unreachable(self._repository, commits)
        replaced = [each for each in commits if each in gone and each not in self._taken]
        self._taken.update(replaced)
        return Origin((*commits,), (*replaced,))

    def _twin(self, data: BuildData) -> str | None:
        twin = self._twins.get((data.patch_id, data.message_id))
        # A change that was reverted and made again is a new one.
        return twin if twin and not is_ancestor(self._repository, twin, data.commit) else None

    def _squashed(self, data: BuildData) -> list[str]:
        """As by `git merge --squash`."""
        if not self._branches.knows(data.patch_id, data.lines_id):
            return []
        return squashes_of(self._workspace, self._catalog, data.commit).get(data.commit, [])

    def _remade(self, commit: str, left_behind: str) -> list[str]:
        """The reflog does not tell a soft reset from a hard one, but the changed lines do."""
        repository = self._repository
        if repository.resolve(left_behind) is None:
            return []
        lost = ancestry(
            repository, f"-{_MOST_LEFT_BEHIND}", "--no-merges", left_behind, f"^{commit}"
        )
        olds = [each for each in reversed(lost) if each not in self._taken]
        if not olds:
            return []
        own, *trees = repository.git.run(
            "rev-parse", *(f"{c}^{{tree}}" for c in (commit, *olds))
        ).split()
        if own in trees:
            return olds[: trees.index(own) + 1]
        lines = _changed_lines(self._workspace, [commit, *olds])
        return [old for old in olds if _is_same_work(lines[old], lines[commit])]


def _changed_lines(workspace: Workspace, commits: Sequence[str]) -> dict[str, set[_Line]]:
    return {
        commit: {
            (line[:1], file.paths[-1], line[1:].strip())
            for file in files
            for line in (file.patch or b"").split(b"\n")
            if line[:1] in (b"+", b"-") and line[1:].strip(b" \t\r(){}[];,")
        }
        for commit, files in read_patches(workspace.repository, commits)
    }


def _is_same_work(old: set[_Line], new: set[_Line]) -> bool:
    """Two tries at one job remove the same lines, so what they add must agree as well."""
    added = ({line for line in lines if line[0] == b"+"} for lines in (old, new))
    return bool(old and new) and _share(_SHARED_LINES, old, new) and _share(_SHARED_ADDED, *added)


def _share(part: float, old: set[_Line], new: set[_Line]) -> bool:
    return len(old & new) >= part * min(len(old), len(new))
