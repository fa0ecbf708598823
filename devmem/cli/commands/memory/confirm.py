"""Say that a memory still holds: anchor it to the code as that is now, or renew a status."""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.curating import confirm
from devmem.app.memory.library import recall
from devmem.app.memory.remembering import anchors_at
from devmem.cli.memory_options import add_anchor, add_scope, space_of
from devmem.cli.memory_output import as_json
from devmem.cli.output import print_json, say

EXAMPLES = """\
  devmem memory confirm auth-jwt
  devmem memory confirm auth-jwt --anchor src/tokens.py::issue"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY", help="the memory")
    add_scope(parser)
    add_anchor(parser, "other code, in place of its own")


def run(arguments: Namespace) -> None:
    space = space_of(arguments)
    seen = recall(space, arguments.key, arguments.scope)
    shown = confirm(space, seen, anchors_at(space, arguments.anchors, seen.entry.memory.scope))
    if arguments.json:
        print_json(as_json(shown))
    else:
        places = ", ".join(str(each.now) for each in shown.anchors)
        say(f"Confirmed [{shown.entry.id}]{f' at {places}' if places else ''}")
