"""Show what is new in memory: additions, what was superseded, conflicts, and what is stale."""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from devmem.app.memory.graph import recap
from devmem.app.memory.library import consult
from devmem.base.dates import moment
from devmem.cli.memory_options import add_project, space_of
from devmem.cli.memory_output import as_json, as_text, link_json, link_text, print_blocks
from devmem.cli.output import paint, print_json

EXAMPLES = """\
  devmem memory recap
  devmem memory recap --since 24h"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--since", default="7d", metavar="WHEN",
        help="as 24h, 7d, 2w or 2027-01-31; 7d by default",
    )  # fmt: skip
    add_project(parser)


def run(arguments: Namespace) -> None:
    start = moment(arguments.since, "--since")
    news = consult(space_of(arguments), lambda library: recap(library, start))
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
    since = datetime.fromtimestamp(start).strftime("%Y-%m-%d %H:%M")
    print_blocks((block for group in titled for block in group), f"Nothing new since {since}.")
