"""Shortens the start of a process that will live for a twentieth of a second."""

import gc
import sys


def collect_seldom() -> None:
    """Imports and indexes make many objects and no garbage."""
    gc.set_threshold(100_000)


def start_lightly() -> None:
    collect_seldom()
    # msgspec needs typing_extensions only before Python 3.11, but loads it if it is there.
    if "typing_extensions" not in sys.modules:
        sys.modules["typing_extensions"] = None  # type: ignore[assignment]
        import msgspec  # noqa: F401

        del sys.modules["typing_extensions"]
