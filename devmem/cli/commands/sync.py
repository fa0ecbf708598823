"""Fetch the team's builds and publish yours, now. Pushes and pulls do this in the background.

Only builds of commits that the remote already has are published, and with `share` off only
withdrawals. In a terminal, git may ask for credentials.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from devmem.app.syncing import sync
from devmem.app.workspace import open_workspace
from devmem.base.errors import DevmemError
from devmem.base.text import counted
from devmem.cli.output import is_interactive, print_json, remark, say

EXAMPLES = """\
  devmem sync
  devmem sync upstream --fetch-only"""
_NAMED_NOTES = 5


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "remote", nargs="?", metavar="REMOTE", help="by default the `remote` setting, or origin"
    )
    parser.add_argument("--fetch-only", action="store_true", help="publish nothing")


def run(arguments: Namespace) -> None:
    workspace = open_workspace(Path.cwd())
    synced = sync(
        workspace, arguments.remote, fetch_only=arguments.fetch_only, may_prompt=is_interactive()
    )
    if arguments.json:
        print_json(synced)
    elif synced.fetched:
        published = f", and published {synced.published:,}" if synced.published else ""
        say(f"Fetched {counted(synced.fetched, 'build')} from {synced.remote}{published}.")
    elif synced.published:
        say(f"Published {counted(synced.published, 'build')} to {synced.remote}.")
    elif not (synced.error or synced.withdrawn):
        say(f"Up to date with {synced.remote}.")
    if synced.withdrawn and not arguments.json:
        say(f"Withdrew {counted(synced.withdrawn, 'build')} from {synced.remote}.")
    for reason in synced.unreadable[:_NAMED_NOTES]:
        remark(f"Passed over: {reason}")
    if more := len(synced.unreadable[_NAMED_NOTES:]):
        remark(f"Passed over {counted(more, 'more note')}.")
    if synced.error:
        raise DevmemError(synced.error)
    if not (workspace.settings.share or arguments.fetch_only):
        remark("`share` is off, so your builds stay in this clone.")
