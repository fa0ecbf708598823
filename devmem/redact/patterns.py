"""Reads the Rust regular expressions of kingfisher's rules into a tree over bytes."""

import re
from functools import cache
from typing import NamedTuple

UNBOUNDED = 1 << 30
_EVERY_BYTE = bytes(range(256))
_TOKEN = re.compile(
    r"\(\?[a-zA-Z-]+\)|\((?:\?P?<\w+>|\?[a-zA-Z-]*:)?|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]"
    r"|\\x[\da-fA-F]{2}|\\.|(?:[*+?]|\{\d+(?:,\d*)?\})\??|.",
    re.DOTALL,
)
_POSIX = {"alnum": "0-9A-Za-z", "alpha": "A-Za-z", "digit": "0-9", "xdigit": "0-9A-Fa-f"}
_EDGES = {"^": "^", r"\A": "^", "$": "$", r"\z": "$", r"\b": r"\b", r"\B": r"\B"}
_COUNTS = {"*": (0, UNBOUNDED), "+": (1, UNBOUNDED), "?": (0, 1)}


class Choice(NamedTuple):
    options: tuple["Sequence", ...]


class Repeat(NamedTuple):
    body: "Sequence"
    least: int
    most: int


# Bytes stand for any one of them; a string is an assertion that consumes nothing.
Node = bytes | str | Choice | Repeat
Sequence = tuple[Node, ...]


def parse(pattern: str) -> Sequence:
    """Raises ValueError on syntax that it could misread."""
    tokens = _TOKEN.findall(pattern)[::-1]
    tree = _group(tokens, frozenset())
    if tokens:
        raise ValueError("unbalanced parenthesis")
    return tree


def _group(tokens: list[str], flags: frozenset[str]) -> Sequence:
    options: list[list[Sequence]] = [[]]
    while tokens and (token := tokens.pop()) != ")":
        items = options[-1]
        if token == "|":
            options.append([])
        elif token.startswith("(") and token.endswith(")"):
            flags = _with_flags(flags, token)
        elif token.startswith("("):
            items.append(_group(tokens, _with_flags(flags, token) if ":" in token else flags))
        elif token[0] in _COUNTS or (token[0] == "{" and len(token) > 1):
            if not items:
                raise ValueError("nothing to repeat")
            items[-1] = (Repeat(items[-1], *_counts(token)),)
        elif "x" in flags and (token.isspace() or token == "#"):
            while token == "#" and tokens and tokens.pop() != "\n":
                pass
        else:
            items.append((_EDGES.get(token) or _members(token, flags),))
    flat = tuple(tuple(node for item in items for node in item) for items in options)
    if len(flat) == 1:
        return flat[0]
    single = [option[0] for option in flat if len(option) == 1 and isinstance(option[0], bytes)]
    # As one set, `(?:.|[\n\r])` cannot backtrack exponentially.
    if len(single) == len(flat):
        return (bytes(sorted(set(b"".join(single)))),)
    return (Choice(flat),)


def _with_flags(flags: frozenset[str], token: str) -> frozenset[str]:
    on, _, off = token[2:-1].partition("-")
    if "u" in on:
        raise ValueError("unicode mode")
    return flags.union(on).difference(off)


def _counts(token: str) -> tuple[int, int]:
    if token[0] in _COUNTS:
        return _COUNTS[token[0]]
    least, comma, most = token.rstrip("?")[1:-1].partition(",")
    return int(least), int(most or UNBOUNDED) if comma else int(least)


@cache
def _members(token: str, flags: frozenset[str]) -> bytes:
    if token.startswith("[") and len(token) > 1:
        body = re.sub(r"\[:(\w+):\]", lambda name: _POSIX.get(name[1], "["), token[1:])
        if re.search(r"\[|&&|~~|--", re.sub(r"\\.", "a", body)):
            raise ValueError("nested class")
        token = "[" + body
    if not token.isascii() or token in (r"\<", r"\>"):
        raise ValueError("not one byte")
    mode = (re.IGNORECASE if "i" in flags else 0) | (re.DOTALL if "s" in flags else 0)
    try:
        return b"".join(re.findall(token.encode(), _EVERY_BYTE, mode))
    except re.error as error:
        raise ValueError(error.msg) from error
