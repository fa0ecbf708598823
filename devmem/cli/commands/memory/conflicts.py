"""List the pairs of memories that seem to contradict, or settle one.

A suggestion changes nothing until you resolve it. `choose` hides the other memory from listings
and searches, `keep-both` says that both hold, and `dismiss` that they do not conflict.
"""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.graph import conflicts, resolve
from devmem.app.memory.library import consult
from devmem.base.errors import UsageError
from devmem.cli.memory_options import add_dry_run, add_project, space_of
from devmem.cli.memory_output import link_json, link_text, print_blocks
from devmem.cli.output import print_json, remark, say
from devmem.store.personal import Resolution

EXAMPLES = """\
  devmem memory conflicts
  devmem memory conflicts resolve 3f9a1c07 choose deploys
  devmem memory conflicts resolve 3f9a1c07 --resolution dismiss"""
_RESOLUTIONS: tuple[Resolution, ...] = ("choose", "keep-both", "dismiss")
_HOW = "devmem memory conflicts resolve ID choose KEY, keep-both or dismiss"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", choices=["resolve"], metavar="resolve", help="settle one")
    add("id", nargs="?", metavar="ID", help="the conflict")
    add("how", nargs="?", choices=_RESOLUTIONS, metavar="HOW", help=", ".join(_RESOLUTIONS))
    add("chosen", nargs="?", metavar="KEY", help="for choose, the memory that holds")
    add("--resolution", choices=_RESOLUTIONS, metavar="HOW", help="the same as HOW")
    add("--winner", metavar="KEY", help="the same as KEY")
    add("--all", action="store_true", help="list those that were reviewed too")
    add_project(parser)
    add_dry_run(parser)


def run(arguments: Namespace) -> None:
    if arguments.action:
        _resolve(arguments)
        return
    links = consult(space_of(arguments), lambda library: conflicts(library, reviewed=arguments.all))
    if arguments.json:
        print_json({"conflicts": [*map(link_json, links)]})
        return
    print_blocks(map(link_text, links), "No conflicts to review.")
    if any(link.relation.status == "suggested" for link in links):
        remark(f"\nTo settle one: {_HOW}.")


def _resolve(arguments: Namespace) -> None:
    how, winner = arguments.how or arguments.resolution, arguments.chosen or arguments.winner
    if not (arguments.id and how):
        raise UsageError(f"Write it as: {_HOW}.")
    link = consult(
        space_of(arguments),
        lambda library: resolve(
            library, arguments.id, how, winner or "", dry_run=arguments.dry_run
        ),
    )
    one, other = link.one.entry, link.other.entry
    if arguments.json:
        print_json(link_json(link))
    else:
        outcome = {
            "choose": f"{one.id} supersedes {other.id}",
            "keep-both": f"{one.id} and {other.id} both hold",
            "dismiss": f"{one.id} and {other.id} do not conflict",
        }[how]
        say(f"{'Would note' if arguments.dry_run else 'Noted'} that {outcome}.")
    if how == "choose" and other.kind == "memory" and other.memory.scope == "team":
        # With its scope, since the key alone may now name a memory that it used to hide.
        forget = f"devmem forget {other.id} --scope team"
        remark(f"That is your own view. To tell the team, run `{forget}` and commit.")
