"""Where the history index is kept up to date when git's directory is read-only."""

import atexit
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

from devmem.store.place import Place


def index_files(place: Place) -> tuple[Path, Path]:
    """The index and its lock."""
    if place.is_writable():
        return place.history_index, place.indexing_lock
    folder = _copy_of(place.history_index)
    return folder / place.history_index.name, folder / place.indexing_lock.name


@cache
def _copy_of(index: Path) -> Path:
    """It goes with this process, so that no withdrawn build's words are left behind."""
    from tempfile import mkdtemp

    folder = Path(mkdtemp(prefix="devmem-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name in (index.name, f"{index.name}-wal"):
        with suppress(FileNotFoundError):
            shutil.copyfile(index.with_name(name), folder / name)
    return folder
