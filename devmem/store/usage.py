"""Today's model calls and tokens, counted across all processes and repositories of one user."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct

from devmem.base.locks import lock
from devmem.base.paths import home
from devmem.store.place import dump, load


class Spent(Struct):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class _Day(Struct):
    date: str
    by_repository: dict[str, Spent] = {}


class Allowance(Struct, frozen=True):
    repository: str
    max_calls: int | None
    shared: bool
    """The limit is for all repositories together, because this one sets none of its own."""

    def spent(self) -> Spent:
        return self._total(_today())

    def is_used_up(self) -> bool:
        return not self._has_room(_today())

    def take_call(self) -> bool:
        """Counted before the request, so that a crash cannot make a call free."""
        with _edit() as day:
            allowed = self._has_room(day)
            day.by_repository.setdefault(self.repository, Spent()).calls += allowed
        return allowed

    def add_tokens(self, input_tokens: int, output_tokens: int) -> None:
        with _edit() as day:
            spent = day.by_repository.setdefault(self.repository, Spent())
            spent.input_tokens += input_tokens
            spent.output_tokens += output_tokens

    def _has_room(self, day: _Day) -> bool:
        return self.max_calls is None or self._total(day).calls < self.max_calls

    def _total(self, day: _Day) -> Spent:
        counted = [
            spent for name, spent in day.by_repository.items()
            if self.shared or name == self.repository
        ]  # fmt: skip
        return Spent(
            sum(spent.calls for spent in counted),
            sum(spent.input_tokens for spent in counted),
            sum(spent.output_tokens for spent in counted),
        )


def _today() -> _Day:
    date, day = time.strftime("%Y-%m-%d"), load(home() / "usage.json", _Day)
    return day if day and day.date == date else _Day(date)


@contextmanager
def _edit() -> Iterator[_Day]:
    home().mkdir(parents=True, exist_ok=True)
    with lock(home() / "usage.lock"):
        day = _today()
        yield day
        dump(home() / "usage.json", day)
