"""Make a personal memory or a harvested atom the team's. Commit the file to share it.

A project memory moves. A global one and an atom are copied.
"""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.curating import promote
from devmem.app.memory.library import recall
from devmem.cli.memory_options import add_dry_run, add_scope, space_of
from devmem.cli.memory_output import as_json, as_text, flag_lines
from devmem.cli.output import print_json, say
from devmem.records.memory import SCOPES

EXAMPLES = """\
  devmem memory promote deploys-run-on-railway-3f9a1c
  devmem memory promote atom-3f9a1c07d2 --key commit-style"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="KEY", help="a memory's key, or an atom's id")
    add("--to", choices=SCOPES, default="team", metavar="SCOPE", help="team by default")
    add("--team", dest="to", action="store_const", const="team", help="the same as --to team")
    add("--key", default="", help="its key there, which replaces any text of that name")
    add_scope(parser, "the scope that it is in now")
    add_dry_run(parser)


def run(arguments: Namespace) -> None:
    space = space_of(arguments)
    seen = recall(space, arguments.name, arguments.scope).entry
    shown = promote(space, seen, arguments.to, arguments.key, dry_run=arguments.dry_run)
    if arguments.json:
        print_json(as_json(shown) | {"promoted": not arguments.dry_run})
    elif arguments.dry_run:
        print(f"Would promote to the {arguments.to} scope:\n{as_text(shown)}")
    else:
        advice = " Commit it to share it." if arguments.to == "team" else ""
        say(f"Promoted [{shown.entry.id}] to {shown.source}.{advice}")
        for line in flag_lines(shown, ""):
            print(line)
