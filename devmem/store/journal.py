"""The worker's log. It holds commit ids and our own words, never a commit's text."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from devmem.base.files import read_text
from devmem.base.text import one_line
from devmem.store.place import Place

_ROTATE_AT = 1 << 20


def log(place: Place, message: str) -> None:
    line = f"{time.strftime('%Y-%m-%d %H:%M:%S')} {one_line(message, 1000)}\n"
    with suppress(OSError):  # failing to log must not stop the work
        with place.log.open("a", encoding="utf-8", errors="replace") as file:
            file.write(line)
            size = file.tell()
        if size > _ROTATE_AT:
            place.log.replace(_previous(place))


def read_log(place: Place) -> list[str]:
    return "".join(read_text(path) or "" for path in (_previous(place), place.log)).splitlines()


def follow_log(place: Place) -> Iterator[str]:
    """Lines written from now on, without end."""
    seen = len((read_text(place.log) or "").splitlines())
    while True:
        time.sleep(0.3)
        lines = (read_text(place.log) or "").splitlines()
        yield from lines[seen if seen <= len(lines) else 0 :]  # fewer lines: it was rotated
        seen = len(lines)


def _previous(place: Place) -> Path:
    return place.log.with_suffix(".log.1")
