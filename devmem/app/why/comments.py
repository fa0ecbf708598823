"""Finds comments and docstrings without a parser, which would be slow to load."""

import re
from collections.abc import Iterator, Sequence

from devmem.analysis.code.sentences import DIRECTIVE

_OWN_LINE = re.compile(r"\s*(?:/\*+!?|\*+(?=\s|/|$)|//[/!]?|#+(?=\s|$)|--(?=\s))(.*)")
_AFTER_CODE = re.compile(r"\s(?:#|//) (?![^'\"]*['\"]\W*$)(.*)")
_TRIPLE_QUOTE = re.compile(r"\"{3}|'{3}")
_LONGEST_LINE = 400


def comment_rows(rows: Sequence[str]) -> Iterator[str]:
    """The prose of each line. A dash sets it apart from that of the line before."""
    quote, is_docstring, followed_code = "", False, False
    for row in rows:
        text, follows_code = "", False
        if not quote and (opening := _TRIPLE_QUOTE.search(row)):
            quote, is_docstring = opening[0], row[: opening.start()].strip() in ("", "r")
            row = row[opening.end() :]
        if quote:
            inside, closing, _ = row.partition(quote)
            quote, text = "" if closing else quote, inside if is_docstring else ""
        elif len(row) <= _LONGEST_LINE and (
            found := _OWN_LINE.match(row) or _AFTER_CODE.search(row)
        ):
            text = found[1].rstrip().removesuffix("*/").strip().removeprefix("/")
            text = "" if DIRECTIVE.match(found[0].strip()) else text
            follows_code = found.re is _AFTER_CODE
        is_apart = text and (follows_code or followed_code or text.startswith("@"))
        yield f"- {text}" if is_apart else text
        followed_code = follows_code
