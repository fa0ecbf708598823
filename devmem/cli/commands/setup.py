"""Once for each machine: find your coding agents, and make their files searchable.

Their memory, instruction and rule files are only read. Each project sees its own and your global
ones. `devmem config set --global harvest false` turns this off again.
"""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.harvesting import harvest
from devmem.cli.commands.memory.sync import report
from devmem.cli.memory_options import add_project, space_of
from devmem.cli.output import print_json, say
from devmem.harvest.sources import find_agents

EXAMPLES = "  devmem setup"


def configure(parser: ArgumentParser) -> None:
    add_project(parser)
    parser.add_argument("-y", "--yes", action="store_true", help="accepted, and not needed")


def run(arguments: Namespace) -> None:
    agents, harvested = find_agents(), harvest(space_of(arguments))
    if arguments.json:
        print_json({"agents": agents, "harvest": harvested})
        return
    say(f"Found {', '.join(agents)}." if agents else "Found no coding agent on this machine.")
    report(harvested)
    say("Ask with `devmem search WORDS`, and check for leaked secrets with `devmem memory audit`.")
