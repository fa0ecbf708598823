"""Record whatever the hooks missed, retry sharing and model work, and return when all is done.

Work that cannot go on now, such as at the call limit, is reported and is no failure.
"""

import math
from argparse import ArgumentParser, Namespace
from pathlib import Path

from devmem.app.waiting import wait
from devmem.app.workspace import open_workspace
from devmem.base.errors import DevmemError, UsageError
from devmem.cli.output import print_json, remark
from devmem.store.queue import read_queue

EXAMPLES = """\
  git commit -m "Add login" && devmem wait
  devmem wait --timeout 30"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--timeout",
        type=float,
        default=math.inf,
        metavar="S",
        help="fail after S seconds; the work goes on",
    )


def run(arguments: Namespace) -> None:
    if not arguments.timeout >= 0:
        raise UsageError("--timeout needs a number of seconds, from 0.")
    workspace = open_workspace(Path.cwd())
    wait(workspace, arguments.timeout)
    queue = read_queue(workspace.place)
    if "recording" in queue.errors:
        raise DevmemError(queue.errors["recording"])
    if arguments.json:
        pending = len(queue.to_record.keys() | queue.open_jobs())
        print_json({"pending": pending, "errors": queue.errors})
    else:
        for text in queue.errors.values():
            remark(text)
