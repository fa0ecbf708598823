"""Scrolls a text of any length, drawing only the lines in view."""

from bisect import bisect_left

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import work
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from devmem.base.errors import describe
from devmem.tui.background import Lane
from devmem.tui.layout import Line, gutter_width, lay_out
from devmem.tui.theme import ACCENT, BAND, MUTED
from devmem.tui.views import Detail

_CONTEXT_LINES = 3


class Reader(ScrollView, can_focus=True):
    def __init__(self) -> None:
        super().__init__()
        self.detail, self.marked = Detail(), range(0)
        self.laid_out: list[Line] = []
        self._lane, self._width, self._gutter = Lane(), 0, 0

    def show(self, detail: Detail) -> None:
        self.detail, self._width, self.laid_out = detail, 0, []
        self.on_resize()

    def mark(self, lines: range) -> None:
        """Lights up those lines of the source, and goes there."""
        self.marked = lines
        row = bisect_left(self.laid_out, (lines.start, "")) if lines else 0
        self.scroll_to(y=max(row - _CONTEXT_LINES, 0), animate=False, immediate=True, force=True)
        self.refresh()

    def on_resize(self) -> None:
        width = self.scrollable_content_region.width - 1
        if width > 0 and width != self._width:
            self._width = width
            self._lay_out()

    @work(exclusive=True)
    async def _lay_out(self) -> None:
        is_new = not self.laid_out
        try:
            self.laid_out = await self._lane.run(lay_out, self.detail, self._width)
        except Exception as error:
            self.laid_out = lay_out(Detail(source=describe(error)), self._width)
        self._gutter = gutter_width(self.detail)
        self.virtual_size = Size(self._width, len(self.laid_out))
        self.refresh()
        if is_new:
            self.mark(self.marked)

    def render_line(self, y: int) -> Strip:
        row, style = self.scroll_offset.y + y, self.rich_style
        if row >= len(self.laid_out):
            return Strip.blank(self.size.width, style)
        number, text = self.laid_out[row]
        segments = list(Text.from_ansi(text, end="").render(self.app.console))
        if number:
            is_marked = number in self.marked
            is_first = not row or self.laid_out[row - 1][0] < number
            style += Style(bgcolor=BAND if is_marked else None)
            label = f"{number if is_first else '':>{self._gutter - 2}}{'▐' if is_marked else ' '} "
            segments.insert(0, Segment(label, Style(color=ACCENT if is_marked else MUTED)))
        return Strip(segments).apply_style(style).crop_extend(0, self.size.width, style)
