"""Cuts a long list into pages."""

from collections.abc import Callable, Sized
from functools import partial

from msgspec import Struct

from devmem.web.addresses import paged

Routes = dict[str, Callable[[], str]]
"""What makes each file, by its address."""


class Pager(Struct, frozen=True):
    stem: str
    number: int
    last: int
    size: int

    @property
    def rows(self) -> slice:
        return slice((self.number - 1) * self.size, self.number * self.size)

    @property
    def nearby(self) -> list[int]:
        wanted = {1, self.number - 1, self.number, self.number + 1, self.last}
        return sorted(each for each in wanted if 1 <= each <= self.last)

    def address(self, number: int) -> str:
        return paged(self.stem, number)

    def address_of_row(self, row: int) -> str:
        return self.address(row // self.size + 1)


def paginate(stem: str, rows: Sized, size: int, make: Callable[[Pager], str]) -> Routes:
    """An empty list has one page."""
    last = max(-(-len(rows) // size), 1)
    return {paged(stem, n): partial(make, Pager(stem, n, last, size)) for n in range(1, last + 1)}
