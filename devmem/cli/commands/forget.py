"""Delete a memory with its earlier texts, or hide a harvested atom.

A tombstone with no text keeps it from being harvested again. An atom's file is not touched.
"""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.curating import forget
from devmem.app.memory.library import consult, recall
from devmem.base.errors import DevmemError, UsageError
from devmem.cli.memory_options import add_dry_run, add_scope, space_of
from devmem.cli.memory_output import as_text
from devmem.cli.output import confirm, is_interactive, print_json, remark, say

EXAMPLES = """\
  devmem forget auth-jwt
  devmem forget atom-3f9a1c07d2 --yes"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY", help="a memory's key, or an atom's id")
    add_scope(parser, "where scopes share a key, the one that `recall` shows by default")
    add_dry_run(parser, "forget without asking")


def run(arguments: Namespace) -> None:
    space = space_of(arguments)
    shown = recall(space, arguments.key, arguments.scope)
    entry = shown.entry
    if not (arguments.dry_run or arguments.yes):
        if not is_interactive():
            raise UsageError(f"This forgets {entry.id} ({shown.source}). Add --yes to go ahead.")
        print(as_text(shown))
        if not confirm("Forget it?"):
            raise DevmemError("Nothing was changed.")
    if not arguments.dry_run:
        forget(space, entry)
    if arguments.json:
        facts = {"scope": entry.memory.scope, "source": shown.source}
        print_json({"key": entry.id, "forgotten": not arguments.dry_run} | facts)
    elif arguments.dry_run:
        print(f"Would forget:\n{as_text(shown)}")
    else:
        say(f"Forgot [{entry.id}]")
    if not arguments.dry_run:
        for other in consult(space, lambda library: library.named(entry.id))[:1]:
            remark(f"The {other.memory.scope} scope has a memory with this key too, which stays.")
