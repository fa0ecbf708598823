"""Bring in memories from beads or docmancer. No memory that you have is replaced."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from devmem.app.memory.moving import Moved, import_file
from devmem.app.memory.space import Space
from devmem.base.text import counted
from devmem.cli.memory_options import add_dry_run, add_scope, space_of
from devmem.cli.output import print_json, remark, say
from devmem.records.memory import MemoryScope

EXAMPLES = """\
  bd memories --json | devmem memory import -
  devmem memory import ~/.docmancer/memories"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE",
        help="the JSON of `bd memories --json`, a docmancer file or folder, or - for stdin",
    )  # fmt: skip
    add_scope(parser, "for all of them; by default each keeps its own")
    add_dry_run(parser)


def run(arguments: Namespace) -> int:
    return import_into(space_of(arguments), arguments.scope, arguments)


def import_into(space: Space, scope: MemoryScope | None, arguments: Namespace) -> int:
    content = sys.stdin.buffer.read() if str(arguments.file) == "-" else None
    moved = import_file(
        space, arguments.file.expanduser(), content, scope, dry_run=arguments.dry_run
    )
    return report(moved, arguments)


def report(moved: Moved, arguments: Namespace) -> int:
    """Fails only if nothing could be taken."""
    if arguments.json:
        print_json(moved)
    else:
        added = ", ".join(
            counted(n, f"{s} memory", f"{s} memories") for s, n in moved.added.items()
        )
        there = f" {moved.unchanged:,} there already." if moved.unchanged else ""
        say(f"{'Would add' if arguments.dry_run else 'Added'} {added or 'no memories'}.{there}")
        if "team" in moved.added and not arguments.dry_run:
            say("Review the files in .devmemory/memory/, and commit them.")
    for problem in moved.problems:
        remark(f"Passed over: {problem}")
    return int(bool(moved.problems and not (moved.added or moved.unchanged)))
