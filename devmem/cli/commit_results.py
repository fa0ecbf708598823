"""The commits among the results of `search`."""

import os
from argparse import Namespace
from pathlib import Path

from devmem.app.evidence import Evidence, find_evidence
from devmem.app.searching import search_history
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError, UsageError
from devmem.base.globs import matcher
from devmem.cli.output import paint
from devmem.cli.results import Result, highlighted
from devmem.git.repository import Repository
from devmem.search.history.querying import Filters, Hit


def commit_results(
    repository: Repository, query: str, arguments: Namespace
) -> tuple[list[Result], tuple[str, ...]]:
    """With remarks on what limits them."""
    workspace = Workspace(repository)
    paths = tuple(_known_path(workspace, path) for path in arguments.path)
    until = arguments.until + "-99-99"[len(arguments.until) - 4 :] if arguments.until else ""
    if until and (arguments.since or "") > until:
        raise UsageError("--since is later than --until.")
    filters = Filters(() if "." in paths else paths, arguments.author, arguments.since or "", until)
    found = search_history(
        workspace,
        query,
        limit=arguments.limit,
        filters=filters,
        all_branches=arguments.all,
        explain=arguments.explain,
    )
    evidence = find_evidence(workspace, query, found.hits, read_diffs=not arguments.json)
    pairs = zip(found.hits, evidence, strict=True)
    return [
        Result(hit.score, _as_json(hit, why), _as_text(hit, why)) for hit, why in pairs
    ], found.remarks


def _known_path(workspace: Workspace, typed: str) -> str:
    """From here, else from the root. It may have been deleted."""
    repository = workspace.repository
    for path in (os.path.relpath(typed, repository.root), os.path.normpath(typed)):
        name = Path(path).as_posix()
        if name == "." or repository.git.ask("rev-list", "-1", "--all", "--", f":(literal){name}"):
            return name
    from difflib import get_close_matches

    is_excluded = matcher(workspace.exclusions)
    files = [path for path in repository.tracked(".") if not is_excluded(path)]
    near = get_close_matches(typed, {*files, *(path.rpartition("/")[0] for path in files)}, n=1)
    hint = f" Did you mean {near[0]}?" if near else " --path takes a file or a folder."
    raise DevmemError(f"No commit has touched {typed}.{hint}")


def _as_json(hit: Hit, evidence: Evidence) -> dict[str, object]:
    shown = evidence.passage or evidence.title
    return {
        "kind": "commit",
        "id": hit.commit,
        "title": hit.title,
        "score": round(hit.score, 3),
        "source": f"commit {hit.commit[:7]}",
        "date": hit.date,
        "author": hit.author,
        "paths": hit.paths[:20],
        "snippet": {"from": evidence.source, "text": shown.text, "matches": shown.matches},
    } | ({"explain": hit.parts} if hit.parts else {})


def _as_text(hit: Hit, evidence: Evidence) -> str:
    files = ", ".join(hit.paths[:2]) + (f" and {len(hit.paths) - 2} more" if hit.paths[2:] else "")
    lines = [
        f"{paint(hit.commit[:7], 'yellow')}  {highlighted(evidence.title)}",
        paint(" · ".join(filter(None, [hit.date[:10], hit.author, files])), "dim"),
    ]
    if evidence.passage:
        lines.append(f"{paint(f'{evidence.source}:', 'dim')} {highlighted(evidence.passage)}")
    if hit.parts:
        parts = " + ".join(f"{name} {value:.2f}" for name, value in hit.parts.items())
        lines.append(paint(f"score {hit.score:.2f} = {parts}", "cyan"))
    return "\n         ".join(lines)
