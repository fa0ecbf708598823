"""Wire git's hooks, so that every commit made here gets a build, and write a first brain.

Hooks that were there before keep running. Safe to repeat.
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from devmem.app.configuring import change_settings
from devmem.app.installing import Installed, install
from devmem.app.workspace import Workspace, open_workspace
from devmem.cli.output import print_json, remark, say
from devmem.integrations.git_hooks import MANUAL_LINE
from devmem.redact.secrets import is_prepared

EXAMPLES = """\
  devmem install
  devmem -C ../api install"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--local", action="store_true", help="also set `share` to false")


def run(arguments: Namespace) -> int:
    workspace = open_workspace(Path.cwd())
    if arguments.local:
        change_settings(workspace, "repository", {"share": False})
    if sys.stderr.isatty() and not is_prepared():
        remark("Compiling the rules that find secrets. This takes a few seconds, once.")
    installed = install(workspace)
    if arguments.json:
        print_json(installed)
    else:
        _report(workspace, installed)
    for error in installed.errors:
        remark(f"Error: {error}")
    return int(bool(installed.errors))


def _report(workspace: Workspace, installed: Installed) -> None:
    root, folder = workspace.repository.root, Path(installed.hooks_folder)
    shown = folder.relative_to(root) if folder.is_relative_to(root) else folder
    if installed.to_add_by_hand:
        say(f"Git's hooks are in {shown}, which may be tracked or shared, so it is untouched.")
        say(f"Add this line to your {', '.join(installed.to_add_by_hand)} hooks:")
        say(f"\n    {MANUAL_LINE}\n")
        say("Until then, commits are recorded whenever you run `devmem log`, `show` or `wait`.")
    elif installed.hooks.written:
        say(f"Installed in {shown}: {', '.join(installed.hooks.written)}.")
    else:
        say("The hooks are in place already.")
    if kept := ", ".join(installed.hooks.kept):
        say(f"Your own hooks still run, from {shown}.before-devmem: {kept}.")
    if installed.has_brain:
        say("Views are in .devmemory/, which git ignores. Start with `devmem show brain`.")
    provider = workspace.settings.provider
    if provider == "none":
        say("Builds stay in this clone, and use no model. `devmem config` chooses one.")
    else:
        say(f"Builds stay in this clone. New commits are sent, redacted, to {provider}.")
    say("The history is being indexed. Ask it now: `devmem why FILE:LINE`, `devmem search WORDS`.")
    say("After your next commit, run `devmem show HEAD`.")
