"""One search over memories and commits, ranked together."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from devmem.app.memory.library import Library, consult
from devmem.app.memory.querying import Wanted, query
from devmem.app.memory.space import Space
from devmem.git.repository import discover
from devmem.records.memory import Shown

if TYPE_CHECKING:
    from devmem.app.finding_commits import FoundCommit

# A memory that scores this, with about half of what was asked, ties with the best commit.
_AS_GOOD_AS_A_COMMIT = 0.45


class Search(Struct, frozen=True, kw_only=True):
    text: str
    limit: int
    kinds: Collection[str]
    wanted: Wanted
    min_score: float | None = None
    paths: Sequence[str] = ()
    author: str = ""
    since: str = ""
    until: str = ""
    all_branches: bool = False
    explain: bool = False
    read_diffs: bool = True

    @property
    def is_narrowed(self) -> bool:
        """By a filter that only a commit can pass."""
        return bool(self.paths or self.author or self.since or self.until)


class Findings(Struct, frozen=True):
    results: "list[Shown | FoundCommit]"
    """Best first."""
    scale: float
    """What a memory's score is multiplied by, to stand beside a commit's."""
    searched: str
    """Such as `memory or commit`."""
    remarks: tuple[str, ...]
    problems: list[str]


def find(space: Space, search: Search, cwd: Path) -> Findings:
    def ask(library: Library) -> tuple[list[Shown], list[str]]:
        found = query(library, search.text, search.wanted, search.limit, search.min_score)
        return found, library.problems()

    has_memory = "memory" in search.kinds and not search.is_narrowed and space.has_anything()
    wants_commits = "commits" in search.kinds and not search.wanted.scope
    commits: list[FoundCommit] = []
    remarks: tuple[str, ...] = ()
    searched = ["memory"] * has_memory
    if wants_commits and (space.repository or not has_memory):
        from devmem.app.finding_commits import find_commits  # a search of memory starts sooner

        repository = space.repository or discover(cwd)  # which says why there is none
        commits, remarks = find_commits(repository, search, cwd)
        searched.append("commit")
    memories, problems = consult(space, ask) if has_memory else ([], [])
    scale = commits[0].hit.score / _AS_GOOD_AS_A_COMMIT if commits else 1
    results: list[Shown | FoundCommit] = [*commits, *memories]
    if memories:
        results.sort(key=lambda x: -(x.score * scale if isinstance(x, Shown) else x.hit.score))
    return Findings(
        results[: search.limit], scale, " or ".join(searched) or "memory", remarks, problems
    )
