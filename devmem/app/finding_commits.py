"""The commits among the results of a search."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from devmem.app.evidence import Evidence, find_evidence
from devmem.app.searching import search_history
from devmem.app.workspace import Workspace
from devmem.base.dates import period
from devmem.base.errors import DevmemError, UsageError
from devmem.base.globs import matcher
from devmem.git.repository import Repository
from devmem.search.history.querying import Filters, Hit

if TYPE_CHECKING:
    from devmem.app.finding import Search


class FoundCommit(Struct, frozen=True):
    hit: Hit
    evidence: Evidence

    @property
    def facts(self) -> str:
        """Its date, its author and its first files."""
        hit, more = self.hit, len(self.hit.paths) - 2
        files = ", ".join(hit.paths[:2]) + (f" and {more} more" if more > 0 else "")
        return " · ".join(filter(None, [hit.date[:10], hit.author, files]))


def find_commits(
    repository: Repository, search: "Search", cwd: Path
) -> tuple[list[FoundCommit], tuple[str, ...]]:
    """With remarks on what limits them."""
    workspace = Workspace(repository)
    since = search.since and period(search.since, "--since")
    until = search.until and period(search.until, "--until")
    until += "-99-99"[len(until) - 4 :] if until else ""
    if until and since > until:
        raise UsageError("--since is later than --until.")
    paths = tuple(_known_path(workspace, path, cwd) for path in search.paths)
    found = search_history(
        workspace,
        search.text,
        limit=search.limit,
        filters=Filters(() if "." in paths else paths, search.author, since, until),
        all_branches=search.all_branches,
        explain=search.explain,
    )
    evidence = find_evidence(workspace, search.text, found.hits, read_diffs=search.read_diffs)
    return [*map(FoundCommit, found.hits, evidence)], found.remarks


def _known_path(workspace: Workspace, typed: str, cwd: Path) -> str:
    """From here, else from the root. It may have been deleted."""
    repository = workspace.repository
    for path in (os.path.relpath(cwd / typed, repository.root), os.path.normpath(typed)):
        name = Path(path).as_posix()
        if name == "." or repository.git.ask("rev-list", "-1", "--all", "--", f":(literal){name}"):
            return name
    from devmem.search.near_paths import near_paths

    is_excluded = matcher(workspace.exclusions)
    files = [path for path in repository.tracked(".") if not is_excluded(path)]
    near = near_paths(typed, {*files, *(path.rpartition("/")[0] for path in files)})
    hint = f" Did you mean {near[0]}?" if near else " --path takes a file or a folder."
    raise DevmemError(f"No commit has touched {typed}.{hint}")
