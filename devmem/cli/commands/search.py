"""Find the memories and commits that best match any text: words, names or a stack trace.

Memory includes harvested atoms. Of the commits on this branch it covers messages, the merges that
brought them in, paths, changed lines and builds. A filter by path, author or date leaves commits.
"""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from msgspec.structs import replace

from devmem.app.memory.library import Library, consult
from devmem.app.memory.querying import Wanted, query
from devmem.app.memory.space import Space
from devmem.base.errors import UsageError
from devmem.base.text import one_line
from devmem.cli.memory_options import add_scope, score, space_of, text_of
from devmem.cli.memory_output import as_json, as_text, print_blocks, warn
from devmem.cli.options import at_least
from devmem.cli.output import paint, print_json, remark
from devmem.cli.results import Result, highlighted
from devmem.records.memory import Shown
from devmem.search.snippets import best_passage
from devmem.search.terms import terms

EXAMPLES = """\
  devmem search session cookie expiry
  devmem search --path src/auth --since 2024 "token refresh"
  pytest 2>&1 | devmem search -"""
_KINDS = ("commits", "memory", "docs")
# A memory that scores this, with about half of what was asked, ties with the best commit.
_AS_GOOD_AS_A_COMMIT = 0.45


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
        default="commits,memory",
        metavar="KINDS",
        help="commits, memory or both, as by default",
    )
    add_scope(parser, "only memories, and only team, project or global ones")
    add("--include-history", action="store_true", help="superseded and expired memories too")
    add("--min-score", type=score, metavar="S", help="for memories, as in `memory query`")
    add("--explain", action="store_true", help="show what each score is made of")


def run(arguments: Namespace) -> None:
    kinds = {kind.strip().lower() for kind in arguments.kinds.split(",")}
    if not kinds <= set(_KINDS):
        raise UsageError(f"--in takes any of {','.join(_KINDS)}.")
    space, text = space_of(arguments), text_of(arguments.query)
    is_narrowed = arguments.path or arguments.author or arguments.since or arguments.until
    results: list[Result] = []
    remarks: tuple[str, ...] = ()
    searched = []
    has_memory = "memory" in kinds and not is_narrowed and space.has_anything()
    if "commits" in kinds and not arguments.scope and (space.repository or not has_memory):
        from devmem.cli.commit_results import commit_results  # a search of memory starts sooner

        repository = space.require_repository("a search of commits")
        results, remarks = commit_results(repository, text, arguments)
        searched.append("commit")
    if has_memory:
        scale = results[0].score / _AS_GOOD_AS_A_COMMIT if results else 1
        results += _memory_results(space, text, scale, arguments)
        results = sorted(results, key=lambda each: -each.score)[: arguments.limit]
        searched.insert(0, "memory")
    if arguments.json:
        print_json({"results": [each.json for each in results], "remarks": remarks})
        return
    within = " within those filters" if is_narrowed else ""
    nothing = f'No {" or ".join(searched) or "memory"} matches "{one_line(text, 60)}"{within}.'
    print_blocks((each.text for each in results), nothing)
    for each in remarks:
        remark(each)


def _memory_results(space: Space, text: str, scale: float, arguments: Namespace) -> list[Result]:
    def ask(library: Library) -> tuple[list[Shown], list[str]]:
        wanted = Wanted(arguments.scope, history=arguments.include_history)
        found = query(library, text, wanted, arguments.limit, arguments.min_score)
        return found, library.problems()

    found, problems = consult(space, ask)
    warn(problems)
    results, wanted = [], set(terms(text))
    for shown in found:
        scaled = replace(shown, score=shown.score * scale)
        page = as_text(shown, highlighted(best_passage(shown.entry.memory.text, wanted)))
        facts = as_json(scaled)
        if arguments.explain:
            facts["explain"] = {"match": shown.score, "scale": scale}
            parts = f"score {scaled.score:.2f} = match {shown.score:.2f} × {scale:.2f}"
            page += f"\n  {paint(parts, 'cyan')}"
        results.append(Result(scaled.score, facts, page))
    return results


def _date(text: str) -> str:
    parts = re.fullmatch(r"(\d{4})(?:[-/.](0?[1-9]|1[0-2])(?:[-/.](0?[1-9]|[12]\d|3[01]))?)?", text)
    if not parts:
        raise ArgumentTypeError(f"needs a date such as 2024, 2024-03 or 2024-03-31, not {text!r}")
    return "-".join(part.zfill(2) for part in parts.groups() if part)
