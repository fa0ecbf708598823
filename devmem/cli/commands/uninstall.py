"""Remove devmem's hooks and put back those that were there before.

Builds, settings and views stay, unless you purge them.

With AGENT, take devmem's skill, hooks and MCP server out of that coding agent's settings instead.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from devmem.app.connecting import AGENTS, MCP_CLIENTS, PARTS, connections
from devmem.app.installing import git_hooks, purge, uninstall
from devmem.app.status import count_builds
from devmem.app.workspace import Workspace
from devmem.base.errors import UsageError
from devmem.base.text import counted
from devmem.cli.connections import add_global, hook_parts, remove_and_report
from devmem.cli.output import print_json, remark, require_consent, say
from devmem.git.repository import discover

EXAMPLES = """\
  devmem uninstall
  devmem uninstall --purge --dry-run
  devmem uninstall codex
  devmem uninstall claude-code --capture-hooks --global"""
_AGENTS = tuple(dict.fromkeys((*AGENTS, *MCP_CLIENTS)))


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--purge", action="store_true", help="also delete this clone's notes, settings and views"
    )
    parser.add_argument("-y", "--yes", action="store_true", help="purge without asking")
    parser.add_argument("--dry-run", action="store_true", help="only say what would go")
    parser.add_argument(
        "agent", nargs="?", choices=_AGENTS, metavar="AGENT", help=", ".join(_AGENTS)
    )
    parser.add_argument("--hooks", action="store_true", help="only the agent's recall hooks")
    parser.add_argument("--capture-hooks", action="store_true", help="only its capture hooks")
    add_global(parser)


def run(arguments: Namespace) -> None:
    if not (arguments.agent or hook_parts(arguments) or arguments.is_global):
        _leave_repository(arguments)
    elif arguments.purge:
        raise UsageError("--purge is not about agents. Run `devmem uninstall --purge` by itself.")
    else:
        agents = [arguments.agent] if arguments.agent else list(_AGENTS)
        parts = hook_parts(arguments) or PARTS
        remove_and_report(agents, parts, arguments, dry_run=arguments.dry_run)
        if arguments.hooks and not (arguments.agent or arguments.json):
            remark("--hooks means coding agents' hooks. `devmem uninstall` removes git's.")


def _leave_repository(arguments: Namespace) -> None:
    workspace = Workspace(discover(Path.cwd()))  # bad settings must not keep anyone from leaving
    data = f"{counted(count_builds(workspace), 'build')}, {workspace.place.dir} and the views"
    removed = []
    if arguments.dry_run:
        report = f"Would remove the hooks{f', {data}' if arguments.purge else ''}."
    else:
        require_consent(arguments.yes or not arguments.purge, f"delete {data}")
        removed = uninstall(workspace)
        report = f"Removed {counted(len(removed), 'hook')}. "
        if arguments.purge:
            purge(workspace)
        report += f"Deleted {data}." if arguments.purge else "Builds and settings stay."
        if git_hooks(workspace).is_left_to_framework():
            report += " The pre-commit configuration still lists devmem's hooks: remove them there."
    left = dict.fromkeys((each.agent, each.is_global) for each in connections(workspace.repository))
    if arguments.json:
        purged, agents = arguments.purge and not arguments.dry_run, sorted({x for x, _ in left})
        print_json({"hooks": removed, "purged": purged, "agents": agents})
        return
    say(report)
    for agent, is_global in left:
        command = f"devmem uninstall {agent}{' --global' * is_global}"
        say(f"{agent} is still connected. `{command}` undoes that.")
