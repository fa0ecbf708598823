"""Show what is new in memory: additions, what was superseded, conflicts, and what is stale."""

import re
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from datetime import datetime

from devmem.app.memory.graph import recap
from devmem.app.memory.library import consult
from devmem.cli.memory_options import add_project, space_of
from devmem.cli.memory_output import as_json, as_text, link_json, link_text, print_blocks
from devmem.cli.output import paint, print_json

EXAMPLES = """\
  devmem memory recap
  devmem memory recap --since 24h"""
_SECONDS = {"h": 3600, "d": 86_400, "w": 7 * 86_400}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--since", type=_moment, default="7d", metavar="WHEN",
        help="as 24h, 7d, 2w or 2027-01-31; 7d by default",
    )  # fmt: skip
    add_project(parser)


def run(arguments: Namespace) -> None:
    news = consult(space_of(arguments), lambda library: recap(library, arguments.since))
    if arguments.json:
        shown = {"new": [*map(as_json, news.new)], "stale": [*map(as_json, news.stale)]}
        links = {"superseded": news.superseded, "conflicts": news.conflicts}
        print_json(shown | {name: [*map(link_json, links[name])] for name in links})
        return
    groups = {
        "New or changed": [*map(as_text, news.new)],
        "Superseded": [*map(link_text, news.superseded)],
        "Conflicts": [*map(link_text, news.conflicts)],
        "Stale": [*map(as_text, news.stale)],
    }
    titled = ([paint(f"{name} ({len(of):,})", "bold"), *of] for name, of in groups.items() if of)
    since = datetime.fromtimestamp(arguments.since).strftime("%Y-%m-%d %H:%M")
    print_blocks((block for group in titled for block in group), f"Nothing new since {since}.")


def _moment(text: str) -> float:
    if span := re.fullmatch(r"(\d{1,5}) ?(h|d|w)(?:ours?|ays?|eeks?)?", text.strip().lower()):
        return max(time.time() - int(span[1]) * _SECONDS[span[2]], 86_400)
    with suppress(ValueError):
        return max(datetime.fromisoformat(text.strip()).timestamp(), 86_400)
    raise ArgumentTypeError(f"needs a span such as 24h, 7d or 2w, or a date, not {text!r}")
