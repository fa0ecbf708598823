"""Remove devmem's hooks and put back those that were there before.

Builds, settings and views stay, unless you purge them.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from devmem.app.installing import count_builds, git_hooks, purge, uninstall
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError, UsageError
from devmem.base.text import counted
from devmem.cli.output import confirm, is_interactive, print_json, say
from devmem.git.repository import discover

EXAMPLES = """\
  devmem uninstall
  devmem uninstall --purge --dry-run"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--purge", action="store_true", help="also delete this clone's notes, settings and views"
    )
    parser.add_argument("-y", "--yes", action="store_true", help="purge without asking")
    parser.add_argument("--dry-run", action="store_true", help="only say what would go")


def run(arguments: Namespace) -> None:
    workspace = Workspace(discover(Path.cwd()))  # bad settings must not keep anyone from leaving
    data = f"{counted(count_builds(workspace), 'build')}, {workspace.place.dir} and the views"
    removed = []
    if arguments.dry_run:
        report = f"Would remove the hooks{f', {data}' if arguments.purge else ''}."
    else:
        if arguments.purge and not arguments.yes:
            if not is_interactive():
                raise UsageError(f"This deletes {data}. Add --yes to go ahead.")
            if not confirm(f"Delete {data}?"):
                raise DevmemError("Nothing was changed.")
        removed = uninstall(workspace)
        report = f"Removed {counted(len(removed), 'hook')}. "
        if arguments.purge:
            purge(workspace)
        report += f"Deleted {data}." if arguments.purge else "Builds and settings stay."
        if git_hooks(workspace).is_left_to_framework():
            report += " The pre-commit configuration still lists devmem's hooks: remove them there."
    if arguments.json:
        print_json({"hooks": removed, "purged": arguments.purge and not arguments.dry_run})
    else:
        say(report)
