"""The table of commands, and a parser that imports only the one that runs."""

import argparse
import os
from importlib import import_module
from typing import NoReturn

from devmem import __version__
from devmem.base.errors import DevmemError, UsageError

GROUPS = {
    "Set up": {
        "install": "record every commit in this repository from now on",
        "uninstall": "remove the hooks and keep the builds",
        "config": "choose a model provider, or read and change one setting",
        "completion": "print a completion script for your shell",
    },
    "Ask": {
        "why": "tell how a line, file or symbol came to be, or answer a question",
        "search": "find commits by their words, paths and changed lines",
    },
    "Builds": {
        "log": "list the builds on this branch",
        "show": "read a build, the brain, the changelog or any markdown file",
        "record": "make builds for earlier commits, or give one a prompt",
        "changelog": "write release notes for a range of commits",
        "brief": "write a pull-request description for this branch",
        "context": "gather the brain, changelog and timeline for a coding agent",
    },
    "Team": {
        "sync": "fetch and publish builds now",
        "redact": "withdraw a build, here and on every clone that syncs",
    },
    "Upkeep": {
        "status": "show hooks, pending work, model usage and errors",
        "doctor": "find what is wrong, and mend it",
        "check": "fail on team files that are malformed or hold a secret",
        "logs": "read the worker's log",
        "wait": "catch up, and return when the worker is done",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}
ALIASES = {"init": "install", "remove": "uninstall"}
_EXAMPLES = """\
examples:
  devmem install           then commit as usual
  devmem why app.py:40     why this line is as it is
  devmem show HEAD         the build of the last commit
  devmem record HEAD~20..  builds for commits from before you installed

`devmem COMMAND --help` has each command's options."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def program_parser() -> Parser:
    listing = "\n\n".join(
        "\n".join([f"{group}:", *(f"  {name:<12}{summary}" for name, summary in commands.items())])
        for group, commands in GROUPS.items()
    )
    parser = _parser("devmem", f"Gives a git repository a memory.\n\n{listing}", _EXAMPLES)
    parser.usage = "devmem [-C DIR] COMMAND [OPTIONS]"
    parser.add_argument("--version", action="version", version=f"devmem {__version__}")
    parser.set_defaults(run=lambda _: parser.print_help())
    return parser


def command_parser(name: str) -> Parser:
    module = import_module(f"devmem.cli.commands.{name}")
    parser = _parser(f"devmem {name}", module.__doc__, f"examples:\n{module.EXAMPLES}")
    module.configure(parser)
    parser.set_defaults(run=module.run)
    return parser


def parse(words: list[str]) -> argparse.Namespace:
    """Options may stand anywhere, so the command's own parser reads all but the command's name."""
    operands = (
        index
        for index, (word, before) in enumerate(zip(words, ["", *words], strict=False))
        if not word.startswith("-") and before != "-C"
    )
    position = next(operands, None)
    if position is None:
        return program_parser().parse_args(words)
    typed, rest = words[position], words[:position] + words[position + 1 :]
    if typed == "help":
        return parse([*rest, "--help"])
    name = ALIASES.get(typed, typed)
    if name not in COMMANDS:
        from difflib import get_close_matches

        near = get_close_matches(name, COMMANDS, n=1)
        hint = f"Did you mean {near[0]}?" if near else "See `devmem --help`."
        raise UsageError(f"{name!r} is not a devmem command. {hint}")
    parser = command_parser(name)
    # Intermixed parsing loses `--`, which is how a name that starts with a dash is given.
    arguments = parser.parse_args(rest) if "--" in rest else parser.parse_intermixed_args(rest)
    for directory in filter(None, arguments.directories):
        try:
            os.chdir(directory)
        except OSError as error:
            raise DevmemError(f"Cannot change to {directory}: {error.strerror}.") from None
    return arguments


def _parser(program: str, description: str | None, examples: str) -> Parser:
    parser = Parser(
        prog=program,
        description=description,
        epilog=examples,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    group = parser.add_argument_group("common options")
    group.add_argument(
        "-C", dest="directories", action="append", default=[], metavar="DIR",
        help="run as if started in DIR",
    )  # fmt: skip
    group.add_argument("--json", action="store_true", help="print JSON")
    group.add_argument("--debug", action="store_true", help="show tracebacks")
    return parser
