"""The page of rows, and the filters."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from devmem.base.text import one_line
from devmem.tui.views import Facet, Row
from devmem.tui.wording import dotted

PAGE = 50


class Rows(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("left", "screen.perform('previous')"),
        ("right", "screen.perform('next')"),
    ]
    rows: Sequence[Row] = ()

    def show(self, rows: Sequence[Row], position: int, total: int, narrowing: str) -> None:
        first = position - position % PAGE
        span = f"{first + 1:,}–{first + len(rows):,} of {total:,}" if rows else "nothing"
        self.border_title = Content(dotted([span, narrowing]))
        pages = -(-total // PAGE)
        self.border_subtitle = f"← page {first // PAGE + 1} of {pages} →" if pages > 1 else ""
        self.rows = rows
        self._draw(position - first if rows else None)

    def on_resize(self) -> None:
        self._draw(self.highlighted)

    def _draw(self, cursor: int | None) -> None:
        width = self.size.width - 2  # the scroll bar, and a space before it
        with self.prevent(OptionList.OptionHighlighted):
            self.set_options(_prompt(row, width) for row in self.rows)
            self.highlighted = cursor


class Filters(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [("space", "select")]
    choices: Sequence[tuple[str, str]] = ()
    """The facet and the value of each line."""

    def show(self, facets: Sequence[Facet], chosen: Mapping[str, str]) -> None:
        lines: list[tuple[tuple[str, str], Option]] = []
        for facet in facets:
            heading = Content.styled("\n" * bool(lines) + facet.name.upper(), "bold $muted")
            lines.append((("", ""), Option(heading, disabled=True)))
            for value, label in facet.options.items():
                is_on = chosen.get(facet.name, "") == value
                line = f"{'●' if is_on else '○'} {one_line(label)}"
                prompt = Content.styled(line, "$primary" if is_on else "$muted")
                lines.append(((facet.name, value), Option(prompt)))
        was = self.choices[self.highlighted] if self.highlighted else None
        self.choices = [choice for choice, _ in lines]
        self.set_options(option for _, option in lines)
        if lines:
            self.highlighted = self.choices.index(was) if was in self.choices else 1


def _prompt(row: Row, width: int) -> Content:
    title = Content.assemble(
        (row.flag and f"{row.flag} ", "bold $warning"),
        (row.label and f"{one_line(row.label, 30)} ", "$secondary"),
        one_line(row.title),
    )
    margin = row.margin and f" {row.margin}"
    title = title.truncate(max(width - len(margin), len(row.flag) + 2), ellipsis=True, pad=True)
    return Content.assemble(title, (f"{margin}\n  {dotted(row.facts)}", "$muted"))
