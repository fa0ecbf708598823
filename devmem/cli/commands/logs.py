"""Print the end of the worker's log."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from devmem.app.workspace import Workspace
from devmem.cli.options import at_least
from devmem.cli.output import print_json, remark, say
from devmem.git.repository import discover
from devmem.store.journal import follow_log, read_log

EXAMPLES = """\
  devmem logs -n 5
  devmem logs -f"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-n",
        "--lines",
        type=at_least(0),
        default=50,
        metavar="N",
        help="this many lines; 50 by default",
    )
    parser.add_argument("-f", "--follow", action="store_true", help="go on printing new lines")


def run(arguments: Namespace) -> None:
    place = Workspace(discover(Path.cwd())).place
    every = read_log(place)
    lines = every[max(len(every) - arguments.lines, 0) :]
    if arguments.json:
        print_json({"lines": lines})
        return
    for line in lines:
        say(line)
    if arguments.follow:
        sys.stdout.flush()
        for line in follow_log(place):
            say(line)
            sys.stdout.flush()
    elif not every:
        remark("The log is empty.")
