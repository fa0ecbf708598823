"""A parser that imports only the command that runs."""

import argparse
import os
import sys
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from devmem import __version__
from devmem.base.errors import DevmemError, UsageError
from devmem.cli.command_table import ALIASES, COMMANDS, EXAMPLES, FAMILIES, GROUPS, MEANT

_HELP_WIDTH = 80


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")


def program_parser() -> Parser:
    parser = _listing_parser("devmem", "Gives a git repository a memory.", GROUPS, EXAMPLES)
    parser.add_argument("--version", action="version", version=f"devmem {__version__}")
    return parser


def command_module(name: str) -> ModuleType:
    suffix = "_" if name.endswith(" import") else ""  # a word that Python keeps for itself
    return import_module(f"devmem.cli.commands.{name.replace(' ', '.').replace('-', '_')}{suffix}")


def command_parser(name: str) -> Parser:
    module = command_module(name)
    parser = _parser(f"devmem {name}", module.__doc__, f"examples:\n{module.EXAMPLES}")
    module.configure(parser)
    parser.set_defaults(run=module.run)
    return parser


def parse(words: list[str]) -> argparse.Namespace:
    """Options may stand anywhere, so the command's own parser reads all but the command's name."""
    typed, rest = _take_operand(words)
    if typed is None:
        is_bare = set(words[::2]) <= {"-C"} and len(words) % 2 == 0
        if is_bare and sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
            return parse([*words, "tui"])
        return program_parser().parse_args(words)
    if typed == "help":
        return parse([*rest, "--help"])
    if typed in FAMILIES:
        second, rest = _take_operand(rest)
        if second is None:
            return _listing_parser(f"devmem {typed}", *FAMILIES[typed]).parse_args(rest)
        typed = f"{typed} {second}"
    name = ALIASES.get(typed, typed)
    if name not in COMMANDS:
        from difflib import get_close_matches

        near = [MEANT[name]] if name in MEANT else get_close_matches(name, COMMANDS, n=1)
        hint = f"Did you mean {near[0]}?" if near else "See `devmem --help`."
        raise UsageError(f"{name!r} is not a devmem command. {hint}")
    parser = command_parser(name)
    # Intermixed parsing loses `--`, which is how a name that starts with a dash is given.
    try:
        arguments = parser.parse_args(rest) if "--" in rest else parser.parse_intermixed_args(rest)
    except UsageError as error:
        options = (word for word in rest if word.startswith("--") and "--" not in rest)
        unknown = [word for word in options if word.partition("=")[0] not in parser.format_help()]
        if unknown and "are required" in str(error):
            parser.error(f"unknown option {unknown[0]}. If you mean it as text, put -- before it")
        raise
    for directory in filter(None, arguments.directories):
        try:
            os.chdir(directory)
        except OSError as error:
            raise DevmemError(f"Cannot change to {directory}: {error.strerror}.") from None
    return arguments


def _take_operand(words: list[str]) -> tuple[str | None, list[str]]:
    for index, (word, before) in enumerate(zip(words, ["", *words], strict=False)):
        if not word.startswith("-") and before != "-C":
            return word, words[:index] + words[index + 1 :]
    return None, words


def _listing_parser(
    program: str, about: str, groups: dict[str, dict[str, str]], examples: str
) -> Parser:
    listing = "\n\n".join(
        "\n".join([f"{group}:", *(f"  {name:<14}{summary}" for name, summary in commands.items())])
        for group, commands in groups.items()
    )
    parser = _parser(program, f"{about}\n\n{listing}", examples)
    parser.usage = f"{program} [-C DIR] COMMAND [OPTIONS]"
    parser.set_defaults(run=lambda _: parser.print_help())
    return parser


def _parser(program: str, description: str | None, examples: str) -> Parser:
    parser = Parser(
        prog=program,
        description=description,
        epilog=examples,
        # With no width, each option that is added would import shutil to ask for one.
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=_HELP_WIDTH),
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
