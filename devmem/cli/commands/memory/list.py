"""List memories and harvested atoms, with their scopes, types and anchors."""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.library import consult
from devmem.app.memory.querying import list_entries
from devmem.cli.memory_options import add_filters, space_of, wanted_of
from devmem.cli.memory_output import print_shown, warn
from devmem.cli.options import at_least

EXAMPLES = """\
  devmem memory list --scope project
  devmem memory list --stale"""


def configure(parser: ArgumentParser) -> None:
    add_filters(parser)
    parser.add_argument("--stale", action="store_true", help="only those whose code has changed")
    parser.add_argument("-n", "--limit", type=at_least(0), metavar="N", help="only the first N")


def run(arguments: Namespace) -> None:
    wanted = wanted_of(arguments)
    listing = consult(space_of(arguments), lambda library: list_entries(library, wanted))
    shown = [each for each in listing.shown if each.stale or not arguments.stale]
    print_shown(shown[: arguments.limit], "memories", "No memory matches.", json=arguments.json)
    warn(listing.problems)
