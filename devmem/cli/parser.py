"""The table of commands, and a parser that imports only the one that runs."""

import argparse
import os
from collections.abc import Collection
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
    "Builds": {
        "log": "list the builds on this branch",
        "show": "read a build, the brain, the changelog or any markdown file",
        "record": "make builds for earlier commits, or give one a prompt",
        "changelog": "write release notes for a range of commits",
        "context": "gather the brain, changelog and timeline for a coding agent",
    },
    "Upkeep": {
        "status": "show hooks, pending work, model usage and errors",
        "doctor": "find what is wrong, and mend it",
        "logs": "read the worker's log",
        "wait": "catch up, and return when the worker is done",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}
ALIASES = {"init": "install", "remove": "uninstall"}
_EXAMPLES = """\
examples:
  devmem install           then commit as usual
  devmem show HEAD         the build of the last commit
  devmem record HEAD~20..  builds for commits from before you installed

`devmem COMMAND --help` has each command's options."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def build_parser(names: Collection[str] = COMMANDS) -> Parser:
    listing = "\n\n".join(
        "\n".join([f"{group}:", *(f"  {name:<12}{summary}" for name, summary in commands.items())])
        for group, commands in GROUPS.items()
    )
    parser = Parser(
        prog="devmem",
        usage="devmem [-C DIR] COMMAND [OPTIONS]",
        description=f"Gives a git repository a memory.\n\n{listing}",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"devmem {__version__}")
    _add_common_options(parser, "directories")
    parser.set_defaults(json=False, run=lambda _: parser.print_help())
    subparsers = parser.add_subparsers(prog="devmem", help=argparse.SUPPRESS)
    for name in names:
        module = import_module(f"devmem.cli.commands.{name}")
        subparser = subparsers.add_parser(
            name,
            aliases=[alias for alias, target in ALIASES.items() if target == name],
            help=COMMANDS[name],
            description=module.__doc__,
            epilog=f"examples:\n{module.EXAMPLES}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        module.configure(subparser)
        _add_common_options(subparser, "later_directories")
        subparser.set_defaults(run=module.run)
    return parser


def parse(words: list[str]) -> argparse.Namespace:
    operands = (
        word
        for word, before in zip(words, ["", *words], strict=False)
        if not word.startswith("-") and before != "-C"
    )
    typed = next(operands, None)
    if typed == "help":
        return parse([*(word for word in words if word != typed), "--help"])
    name = ALIASES.get(typed, typed) if typed else None
    if name and name not in COMMANDS:
        from difflib import get_close_matches

        near = get_close_matches(name, COMMANDS, n=1)
        hint = f"Did you mean {near[0]}?" if near else "See `devmem --help`."
        raise UsageError(f"{name!r} is not a devmem command. {hint}")
    arguments = build_parser([name] if name else []).parse_args(words)
    for key in ("directories", "later_directories"):
        for directory in filter(None, vars(arguments).get(key, ())):
            try:
                os.chdir(directory)
            except OSError as error:
                raise DevmemError(f"Cannot change to {directory}: {error.strerror}.") from None
    return arguments


def _add_common_options(parser: argparse.ArgumentParser, directories: str) -> None:
    """They may stand before or after the command, so neither place has a default."""
    unset = argparse.SUPPRESS
    group = parser.add_argument_group("common options")
    group.add_argument(
        "-C", dest=directories, action="append", metavar="DIR", default=unset,
        help="run as if started in DIR",
    )  # fmt: skip
    group.add_argument("--json", action="store_true", default=unset, help="print JSON")
    group.add_argument("--debug", action="store_true", default=unset, help="show tracebacks")
