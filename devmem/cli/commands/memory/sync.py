"""Read the memory, instruction and rule files of your coding agents, and keep them searchable.

Only files that have changed are read, secrets are masked, and no source is written.
"""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.harvesting import Harvested, harvest
from devmem.base.text import counted
from devmem.cli.memory_options import add_project, space_of
from devmem.cli.memory_output import warn
from devmem.cli.output import print_json, say

EXAMPLES = "  devmem memory sync"


def configure(parser: ArgumentParser) -> None:
    add_project(parser)


def run(arguments: Namespace) -> None:
    harvested = harvest(space_of(arguments))
    if arguments.json:
        print_json(harvested)
    else:
        report(harvested)


def report(harvested: Harvested) -> None:
    gone = f", {len(harvested.removed):,} gone" if harvested.removed else ""
    say(
        f"{counted(harvested.atoms, 'atom')} from {counted(harvested.sources, 'file')} "
        f"({len(harvested.read):,} new or changed{gone}). `devmem memory sources` lists the files."
    )
    warn(harvested.problems)
