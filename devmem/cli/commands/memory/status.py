"""Count memories, sources, atoms, relations and open conflicts."""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.counting import memory_status
from devmem.app.memory.library import consult
from devmem.base.text import counted, printable
from devmem.cli.memory_options import add_project, space_of
from devmem.cli.memory_output import warn
from devmem.cli.output import paint, print_json

EXAMPLES = "  devmem memory status"


def configure(parser: ArgumentParser) -> None:
    add_project(parser)


def run(arguments: Namespace) -> None:
    status = consult(space_of(arguments), memory_status)
    if arguments.json:
        print_json(status)
        return
    scopes = ", ".join(f"{count:,} {scope}" for scope, count in status.memories.items())
    harvest = f"{counted(status.atoms, 'atom')} from {counted(status.sources, 'file')}"
    for label, text in {
        "Memories": scopes + f"; {status.hidden:,} hidden" * bool(status.hidden),
        "Stale": f"{status.stale:,}" + ". See `devmem memory list --stale`." * bool(status.stale),
        "Harvest": harvest if status.is_harvesting else "off. `devmem memory sync` turns it on.",
        "Relations": f"{status.relations:,}",
        "Conflicts": f"{status.conflicts:,}"
        + ". See `devmem memory conflicts`." * bool(status.conflicts),
        "Index": status.index,
    }.items():
        print(f"{paint(f'{label}:'.ljust(11), 'bold')}{printable(text)}")
    warn(status.problems)
