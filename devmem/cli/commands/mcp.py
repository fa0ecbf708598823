"""Serve this repository's memory to a coding agent, over MCP on standard input and output.

`mcp install CLIENT` tells a client to start this server, and `mcp uninstall CLIENT` undoes that.
Codex and Claude Desktop get it in your own settings, the others in this repository's.
"""

from argparse import ArgumentParser, Namespace

from devmem.app.connecting import MCP_CLIENTS, connect
from devmem.base.errors import UsageError
from devmem.cli.connections import add_global, remove_and_report, report_connected, repository_for

EXAMPLES = """\
  devmem mcp install claude-code
  devmem mcp install cursor --global
  devmem mcp uninstall codex"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action", nargs="?", choices=("install", "uninstall"), metavar="ACTION",
        help="install or uninstall; with none, the server runs",
    )  # fmt: skip
    parser.add_argument(
        "client", nargs="?", choices=MCP_CLIENTS, metavar="CLIENT", help=", ".join(MCP_CLIENTS)
    )
    add_global(parser)


def run(arguments: Namespace) -> None:
    if arguments.action is None:
        from devmem.mcp.server import main

        main()
    elif arguments.client is None:
        raise UsageError(f"Name a client: {', '.join(MCP_CLIENTS)}.")
    elif arguments.action == "uninstall":
        remove_and_report([arguments.client], ["mcp"], arguments)
    else:
        repository = repository_for(arguments, arguments.client, ["mcp"])
        changes = connect(arguments.client, ["mcp"], repository)
        report_connected(changes, repository, arguments.json)
