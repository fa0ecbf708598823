"""Fail if the team's files in .devmemory/ are malformed or hold a secret. For pre-commit and CI."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from devmem.app.checking import check
from devmem.base.text import counted
from devmem.cli.output import paint, print_json
from devmem.git.repository import discover

EXAMPLES = """\
  devmem check
  devmem check --json"""


def configure(parser: ArgumentParser) -> None:
    """It has no options of its own."""


def run(arguments: Namespace) -> int:
    checked = check(discover(Path.cwd()).root)
    if arguments.json:
        print_json({"ok": not checked.faults, "files": checked.files, "faults": checked.faults})
    elif checked.faults:
        for fault in checked.faults:
            print(paint(fault.what, "red"))
    else:
        print(paint(f"No faults in {counted(len(checked.files), 'team file')}.", "green"))
    return int(bool(checked.faults))
