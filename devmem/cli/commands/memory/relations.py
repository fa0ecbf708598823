"""List what supersedes, copies or contradicts what: everything, or around one memory."""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.graph import Link, relations_of
from devmem.app.memory.library import Library, consult
from devmem.cli.memory_options import add_scope, space_of
from devmem.cli.memory_output import link_json, link_text, print_blocks
from devmem.cli.output import print_json

EXAMPLES = """\
  devmem memory relations
  devmem memory relations auth-jwt"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("key", nargs="?", metavar="KEY", help="a memory's key, or an atom's id")
    add_scope(parser, "the scope of KEY")


def run(arguments: Namespace) -> None:
    def find(library: Library) -> list[Link]:
        entries = [library.require(arguments.key, arguments.scope)] if arguments.key else None
        return relations_of(library, entries)

    links = consult(space_of(arguments), find)
    if arguments.json:
        print_json({"relations": [*map(link_json, links)]})
    else:
        print_blocks(map(link_text, links), "No relations.")
