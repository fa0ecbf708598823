"""Options that the memory commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from devmem.app.memory.querying import Wanted
from devmem.app.memory.space import Space, open_space
from devmem.memory.keys import split_tags
from devmem.records.memory import SCOPES, TYPES

_LONGEST_INPUT = 1 << 20


def add_project(parser: ArgumentParser) -> None:
    parser.add_argument("--project", type=Path, metavar="DIR", help="another project's memories")


def add_scope(parser: ArgumentParser, meaning: str = "only team, project or global") -> None:
    parser.add_argument("--scope", type=str.lower, choices=SCOPES, metavar="SCOPE", help=meaning)
    add_project(parser)


def add_labels(parser: ArgumentParser, kind: str, tag: str) -> None:
    parser.add_argument("--type", type=str.lower, choices=TYPES, metavar="TYPE", help=kind)
    parser.add_argument(
        "--tag", "--tags", dest="tags", action="append", default=[], metavar="TAG", help=tag
    )


def add_filters(parser: ArgumentParser) -> None:
    add_scope(parser)
    add_labels(parser, "only this type", "only with this tag")
    parser.add_argument(
        "--include-history", action="store_true", help="superseded and expired ones too"
    )


def add_anchor(parser: ArgumentParser, meaning: str) -> None:
    parser.add_argument(
        "--anchor", dest="anchors", action="append", default=[], metavar="CODE",
        help=f"{meaning}: PATH, PATH:LINE[-LINE] or PATH::SYMBOL; may be repeated",
    )  # fmt: skip


def add_dry_run(parser: ArgumentParser, yes: str = "accepted, and not needed") -> None:
    parser.add_argument("--dry-run", action="store_true", help="only say what would happen")
    parser.add_argument("-y", "--yes", action="store_true", help=yes)


def score(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or float(text) > 1:
        raise ArgumentTypeError(f"needs a number from 0 to 1, not {text!r}")
    return float(text)


def space_of(arguments: Namespace) -> Space:
    return open_space(arguments.project and arguments.project.expanduser())


def wanted_of(arguments: Namespace) -> Wanted:
    return Wanted(arguments.scope, arguments.type, tags_of(arguments), arguments.include_history)


def tags_of(arguments: Namespace) -> tuple[str, ...]:
    return split_tags(arguments.tags)


def text_of(words: list[str]) -> str:
    """`-` stands for standard input."""
    if words == ["-"]:
        return sys.stdin.buffer.read(_LONGEST_INPUT).decode("utf-8-sig", errors="replace")
    return " ".join(words).encode(errors="replace").decode()
