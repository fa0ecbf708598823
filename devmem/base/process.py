"""This process, and programs that outlive it."""

import gc
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

# A project's PYTHONPATH or working directory must not shadow our modules.
PYTHON_FLAGS = ("-E", "-P", "-X", "utf8")


def spawn_detached(command: Sequence[str], cwd: Path | None = None) -> "subprocess.Popen[bytes]":
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    null = subprocess.DEVNULL
    return subprocess.Popen(
        command,
        cwd=cwd,
        stdin=null,
        stdout=null,
        stderr=null,
        start_new_session=True,
        creationflags=flags,
    )


@contextmanager
def without_cycle_collection() -> Iterator[None]:
    """For work that piles up lists but no cycles, which the collector would walk in vain."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
