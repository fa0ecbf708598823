"""Once for each machine: find your coding agents, and make their files searchable.

Their memory, instruction and rule files are only read. Each project sees its own and your global
ones. `devmem config set --global harvest false` turns this off again.

It also offers each agent a short skill file, which tells it when to ask devmem.
"""

from argparse import ArgumentParser, Namespace

from devmem.app.connecting import Change, connect, connections
from devmem.app.memory.harvesting import harvest
from devmem.cli.commands.memory.sync import report
from devmem.cli.connections import report_connected
from devmem.cli.memory_options import add_project, space_of
from devmem.cli.output import confirm, is_interactive, print_json, say
from devmem.harvest.sources import find_agents

EXAMPLES = "  devmem setup"


def configure(parser: ArgumentParser) -> None:
    add_project(parser)
    parser.add_argument(
        "-y", "--yes", action="store_true", help="add the skill files without asking"
    )


def run(arguments: Namespace) -> None:
    agents, harvested = find_agents(), harvest(space_of(arguments))
    taught = {each.agent for each in connections(None) if each.part == "skill"}
    untaught = [agent for agent in agents if agent not in taught]
    if arguments.json:
        changes = [change for agent in untaught if arguments.yes for change in _teach(agent)]
        print_json({"agents": agents, "harvest": harvested, "changes": changes})
        return
    say(f"Found {', '.join(agents)}." if agents else "Found no coding agent on this machine.")
    report(harvested)
    say("Ask with `devmem search WORDS`, and check for leaked secrets with `devmem memory audit`.")
    for agent in untaught:
        if not arguments.yes and not is_interactive():
            say(f"To tell {agent} when to ask devmem, run `devmem install {agent} --global`.")
        elif arguments.yes or confirm(f"Add a skill that tells {agent} when to ask devmem?"):
            report_connected(_teach(agent), None, as_json=False)


def _teach(agent: str) -> list[Change]:
    return connect(agent, ["skill"], None)
