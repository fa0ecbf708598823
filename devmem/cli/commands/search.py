"""Find the commits on this branch that best match any text: words, names or a stack trace.

It covers messages, the merges that brought commits in, paths, changed lines and builds.
"""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from devmem.app.evidence import Evidence, find_evidence
from devmem.app.searching import search_history
from devmem.app.workspace import Workspace, open_workspace
from devmem.base.errors import DevmemError, UsageError
from devmem.base.globs import matcher
from devmem.base.text import one_line, printable
from devmem.cli.options import at_least
from devmem.cli.output import has_colour, page, paint, print_json, remark, say
from devmem.search.history.querying import Filters, Hit
from devmem.search.snippets import Snippet

EXAMPLES = """\
  devmem search session cookie expiry
  devmem search --path src/auth --since 2024 "token refresh"
  pytest 2>&1 | devmem search -"""
_KINDS = ("commits", "memory", "docs")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "query",
        nargs="+",
        metavar="QUERY",
        help="any text, after -- if it starts with a dash; or - to read standard input",
    )
    add("-n", "--limit", type=at_least(1), default=10, metavar="N", help="at most N; 10 by default")
    add("--path", action="append", default=[], help="only commits that touch this file or folder")
    add("--author", default="", help="only authors whose name or address has this text")
    add("--since", type=_date, metavar="DATE", help="from this year, month or day")
    add("--until", type=_date, metavar="DATE", help="up to the end of it")
    add("--all", action="store_true", help="all branches and tags, not only this branch")
    add(
        "--in",
        dest="kinds",
        default="commits",
        metavar="KINDS",
        help="what to search; only commits are indexed so far",
    )
    add("--explain", action="store_true", help="show what each score is made of")


def run(arguments: Namespace) -> None:
    kinds = arguments.kinds.split(",")
    if not set(kinds) <= set(_KINDS):
        raise UsageError(f"--in takes any of {','.join(_KINDS)}.")
    workspace = open_workspace(Path.cwd())
    query = sys.stdin.read() if arguments.query == ["-"] else " ".join(arguments.query)
    query = query.encode(errors="replace").decode()
    paths = tuple(_known_path(workspace, path) for path in arguments.path)
    until = arguments.until + "-99-99"[len(arguments.until) - 4 :] if arguments.until else ""
    if until and (arguments.since or "") > until:
        raise UsageError("--since is later than --until.")
    found = search_history(
        workspace,
        query,
        limit=arguments.limit if "commits" in kinds else 0,
        filters=Filters(
            () if "." in paths else paths, arguments.author, arguments.since or "", until
        ),
        all_branches=arguments.all,
        explain=arguments.explain,
    )
    evidence = find_evidence(workspace, query, found.hits, read_diffs=not arguments.json)
    results = list(zip(found.hits, evidence, strict=True))
    if arguments.json:
        print_json({"results": [_as_json(*each) for each in results], "remarks": found.remarks})
        return
    if results:
        page("\n".join(_as_text(*each) for each in results))
    else:
        is_narrowed = paths or arguments.author or arguments.since or until
        within = " within those filters" if is_narrowed else ""
        nothing = f'No commit matches "{one_line(query, 60)}"{within}.'
        say(nothing if "commits" in kinds else "Only commits are indexed so far.")
    for text in found.remarks:
        remark(text)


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


def _date(text: str) -> str:
    parts = re.fullmatch(r"(\d{4})(?:[-/.](0?[1-9]|1[0-2])(?:[-/.](0?[1-9]|[12]\d|3[01]))?)?", text)
    if not parts:
        raise ArgumentTypeError(f"needs a date such as 2024, 2024-03 or 2024-03-31, not {text!r}")
    return "-".join(part.zfill(2) for part in parts.groups() if part)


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
        f"{paint(hit.commit[:7], 'yellow')}  {_highlighted(evidence.title)}",
        paint(" · ".join(filter(None, [hit.date[:10], hit.author, files])), "dim"),
    ]
    if evidence.passage:
        lines.append(f"{paint(f'{evidence.source}:', 'dim')} {_highlighted(evidence.passage)}")
    if hit.parts:
        parts = " + ".join(f"{name} {value:.2f}" for name, value in hit.parts.items())
        lines.append(paint(f"score {hit.score:.2f} = {parts}", "cyan"))
    return "\n         ".join(lines) + "\n"


def _highlighted(snippet: Snippet) -> str:
    pieces, position = [], 0
    for start, end in snippet.matches:
        match = snippet.text[start:end]
        pieces += [
            printable(snippet.text[position:start]),
            paint(match, "bold") if has_colour() else f"«{match}»",
        ]
        position = end
    return "".join(pieces) + printable(snippet.text[position:])
