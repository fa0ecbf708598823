"""A result of `search`, whatever its kind."""

from msgspec import Struct

from devmem.base.text import printable
from devmem.cli.output import has_colour, paint
from devmem.search.snippets import Snippet


class Result(Struct, frozen=True):
    score: float
    json: dict[str, object]
    text: str


def highlighted(snippet: Snippet) -> str:
    pieces, position = [], 0
    for start, end in snippet.matches:
        match = snippet.text[start:end]
        pieces += [
            printable(snippet.text[position:start]),
            paint(match, "bold") if has_colour() else f"«{match}»",
        ]
        position = end
    return "".join(pieces) + printable(snippet.text[position:])
