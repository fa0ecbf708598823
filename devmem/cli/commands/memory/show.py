"""Show one memory or atom in full, with where it is from."""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.library import recall
from devmem.base.text import printable
from devmem.cli.memory_options import add_scope, space_of
from devmem.cli.memory_output import as_json, as_text
from devmem.cli.output import page, paint, print_json

EXAMPLES = """\
  devmem memory show auth-jwt
  devmem memory show atom-3f9a1c07d2"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY", help="a memory's key, or an atom's id")
    add_scope(parser)


def run(arguments: Namespace) -> None:
    shown = recall(space_of(arguments), arguments.key, arguments.scope)
    facts = as_json(shown)
    if arguments.json:
        print_json(facts)
        return
    memory = shown.entry.memory
    origin = f", from {memory.origin}" if memory.origin else ""
    footer = paint(f"{shown.source}{origin}, {str(facts['updated'])[:10]}", "dim")
    text = printable(memory.text).replace("\n", "\n  ")
    page(f"{as_text(shown, text)}\n\n{footer}\n")
