"""Print one memory in full."""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.library import MissingMemoryError, recall
from devmem.cli.memory_options import add_scope, space_of, text_of
from devmem.cli.memory_output import as_json, flag_lines
from devmem.cli.output import print_json, say

EXAMPLES = """\
  devmem recall auth-jwt
  devmem recall auth-jwt --scope team --json"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY", help="as `devmem memories` lists it")
    add_scope(parser, "where scopes share a key, project wins over team, and team over global")


def run(arguments: Namespace) -> None:
    key = text_of([arguments.key, ""]).strip()
    try:
        shown = recall(space_of(arguments), key, arguments.scope)
    except MissingMemoryError:
        if arguments.json:
            print_json({"key": key, "value": None, "found": False, "stale": False})
        raise
    if arguments.json:
        print_json(as_json(shown) | {"found": True})
    else:
        say(shown.entry.memory.text)
        for line in flag_lines(shown, ""):
            print(line)
