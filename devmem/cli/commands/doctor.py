"""Say what is wrong and how to mend it. The exit status is 1 if anything is."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from devmem.app.doctor import diagnose, repair
from devmem.app.workspace import Workspace, open_workspace
from devmem.cli.additions import print_additions
from devmem.cli.output import paint, print_json, say
from devmem.git.repository import discover

EXAMPLES = """\
  devmem doctor
  devmem doctor --fix"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--fix", action="store_true",
        help="rewire the hooks, replace a faulty index, catch up and retry failed model work",
    )  # fmt: skip


def run(arguments: Namespace) -> int:
    if arguments.fix:
        repair(open_workspace(Path.cwd()))
    problems = diagnose(Workspace(discover(Path.cwd())))
    if arguments.json:
        print_json({"ok": not problems, "problems": problems})
    elif not problems:
        print(paint("All is well.", "green"))
    else:
        for problem in problems:
            print(paint(problem.what, "red"))
            if problem.remedy:
                say(f"  {problem.remedy}")
            print_additions(problem.additions)
    return int(bool(problems))
