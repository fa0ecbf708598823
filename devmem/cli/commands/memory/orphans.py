"""List the current memories that are related to no other."""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.graph import orphans
from devmem.app.memory.library import consult
from devmem.cli.memory_options import add_project, space_of
from devmem.cli.memory_output import print_shown

EXAMPLES = "  devmem memory orphans"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--atoms", action="store_true", help="harvested atoms too")
    add_project(parser)


def run(arguments: Namespace) -> None:
    kind = None if arguments.atoms else "memory"
    shown = consult(space_of(arguments), lambda library: orphans(library, kind))
    print_shown(shown, "orphans", "No orphans.", json=arguments.json)
