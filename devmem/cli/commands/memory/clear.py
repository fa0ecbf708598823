"""Delete the memory index. The next command makes it again from the files.

Memories, tombstones and reviewed conflicts stay.
"""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.harvesting import clear_index
from devmem.cli.memory_options import add_dry_run, add_project, space_of
from devmem.cli.output import print_json, say

EXAMPLES = "  devmem memory clear"


def configure(parser: ArgumentParser) -> None:
    add_project(parser)
    add_dry_run(parser)


def run(arguments: Namespace) -> None:
    space = space_of(arguments)
    folder = space.cite(str(space.cache.parent))
    if not arguments.dry_run:
        clear_index(space)
    if arguments.json:
        print_json({"index": folder, "cleared": not arguments.dry_run})
    else:
        say(f"{'Would delete' if arguments.dry_run else 'Deleted'} {folder}. Your memories stay.")
