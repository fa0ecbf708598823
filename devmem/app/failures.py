"""Keeps background failures where `status` finds them."""

from collections.abc import Iterator
from contextlib import contextmanager

from devmem.base.errors import DevmemError, describe
from devmem.base.text import one_line
from devmem.store.journal import log
from devmem.store.place import Place
from devmem.store.queue import edit_queue, read_queue


def failure_text(error: Exception) -> str:
    """Safe to store. An unexpected error may quote a commit's text, so only its place is kept."""
    if isinstance(error, DevmemError | OSError | ImportError):
        return one_line(describe(error), 500)
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"a bug in devmem ({type(error).__name__} in {frame.name}, line {frame.lineno})"


def set_failure(place: Place, activity: str, text: str | None) -> None:
    if read_queue(place).errors.get(activity) == text:
        return
    log(place, f"{activity.capitalize()}: {text or 'working again'}")
    with edit_queue(place) as queue:
        queue.errors.pop(activity, None)
        if text:
            queue.errors[activity] = text


@contextmanager
def reporting(place: Place, activity: str) -> Iterator[None]:
    """A failure is stored in place of being raised, and stays until the activity succeeds."""
    try:
        yield
    except Exception as error:
        set_failure(place, activity, failure_text(error))
    else:
        set_failure(place, activity, None)
