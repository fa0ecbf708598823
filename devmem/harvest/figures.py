"""Tables and code as passages."""

import re
from collections.abc import Iterator
from itertools import groupby

from devmem.base.text import one_line
from devmem.harvest.blocks import Block
from devmem.harvest.noise import has_content
from devmem.harvest.prose import MAX_LENGTH, Passage, packed, plain, sentences

_CELL = re.compile(r"(?:`[^`]*`|\\\||[^|])+")
_LISTINGS = frozenset({"", "bash", "sh", "shell", "zsh", "console", "powershell", "text", "txt"})


def table_rows(table: Block) -> Iterator[Passage]:
    names = [one_line(name, 60) for name in _cells(table.rows[0])]
    for number, row in enumerate(table.rows[2:], table.first + 2):
        cells = zip(names, _cells(row), strict=False)
        text = "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell)
        yield from packed(sentences([text], number))


def code_pieces(block: Block) -> Iterator[Passage]:
    lines = (
        Passage(row[:MAX_LENGTH], number, number)
        for number, row in enumerate(block.rows, block.first)
    )
    stanzas = (
        stanza
        for is_code, group in groupby(lines, key=lambda line: has_content(line.text))
        if is_code
        for stanza in packed(group, "\n")
    )
    pieces = list(packed(stanzas, "\n\n"))
    # A list of commands is of use in parts. Of a long example, the start shows where to look.
    if block.marker not in _LISTINGS and len(pieces) > 1:
        pieces = [Passage(f"{pieces[0].text}\n…", block.first, block.last)]
    for index, piece in enumerate(pieces):
        first = block.first - 1 if not index else piece.first
        last = block.last + 1 if index == len(pieces) - 1 else piece.last
        yield Passage(f"```{block.marker}\n{piece.text}\n```", first, last)


def _cells(row: str) -> list[str]:
    return [plain(cell.replace("\\|", "|")) for cell in _CELL.findall(row.replace("||", "| |"))]
