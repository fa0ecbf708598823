"""Tables: aligned columns where they fit, one record a row where they do not."""

from itertools import zip_longest

from devmem.render.terminal.inline import inline_spans
from devmem.render.terminal.parsing import Token
from devmem.render.terminal.styles import BOLD, FAINT, Span, paint, painted, plain
from devmem.render.terminal.wrapping import columns, wrap

_Row = list[list[Span]]
_GAP = "  "
# A column that must wrap is no longer readable below this.
_NARROWEST = 12


def table_lines(table: Token, width: int, colour: bool) -> list[str]:
    # Addresses go below the table, where they do not crowd the columns.
    footnotes: dict[str, int] = {}
    header, *rows = (
        [inline_spans(c["children"], colour, "" if n else BOLD, footnotes) for c in row["children"]]
        for n, row in enumerate(table["children"])
    )
    lines = _grid(header, rows, table["attrs"]["align"], width, colour)
    lines = lines or _records(header, rows, width, colour)
    notes = "".join(f"\n[{number}] {address}" for address, number in footnotes.items())
    return lines + [painted(line, colour) for line in wrap([(notes, FAINT)], width)]


def _grid(
    header: _Row, rows: list[_Row], alignments: list[str], width: int, colour: bool
) -> list[str]:
    """Empty if the columns do not fit."""
    natural = [1] * len(header)
    for row in (header, *rows):
        natural[: len(row)] = map(max, natural, map(_cell_width, row))
    room = width - len(_GAP) * (len(header) - 1)
    if sum(min(size, _NARROWEST) for size in natural) > room:
        return []
    widths = _shrunk(natural, room)
    titles, *drawn = (_row_lines(row, widths, alignments, colour) for row in (header, *rows))
    lines = [*titles, paint(_GAP.join("─" * size for size in widths), FAINT, colour)]
    spaced = any(len(row) > 1 for row in drawn)
    for index, block in enumerate(drawn):
        lines += ["", *block] if spaced and index else block
    return lines


def _cell_width(cell: list[Span]) -> int:
    return max(map(columns, plain(cell).split("\n")))


def _shrunk(natural: list[int], room: int) -> list[int]:
    """Narrow columns keep their width, and the wide ones share what is left."""
    widths = natural.copy()
    for done, index in enumerate(sorted(range(len(natural)), key=natural.__getitem__)):
        widths[index] = min(natural[index], room // (len(natural) - done))
        room -= widths[index]
    return widths


def _row_lines(row: _Row, widths: list[int], alignments: list[str], colour: bool) -> list[str]:
    lines = []
    for parts in zip_longest(*map(wrap, row, widths)):
        cells = []
        for part, size, alignment in zip(parts, widths, alignments, strict=False):
            spare = size - columns(plain(part or []))
            left = spare if alignment == "right" else spare // 2 if alignment == "center" else 0
            cells.append(" " * left + painted(part or [], colour) + " " * (spare - left))
        lines.append(_GAP.join(cells).rstrip(" "))
    return lines


def _records(header: _Row, rows: list[_Row], width: int, colour: bool) -> list[str]:
    indent = "  " if width > _NARROWEST else ""
    # Each record repeats the titles, so one that is a whole paragraph is printed once instead.
    once = not rows or any(len(plain(title)) > 200 for title in header)
    lines: list[str] = []
    for row in [header, *rows] if once else rows:
        if lines:
            lines.append("")
        for title, cell in zip(header, row, strict=False):
            label = [*title, (": ", "")] if title and not once else []
            wrapped = wrap([*label, *cell], width - len(indent)) if cell else []
            lines += [indent * bool(n) + painted(line, colour) for n, line in enumerate(wrapped)]
    return lines
