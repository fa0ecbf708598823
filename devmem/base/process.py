"""This process, and programs that outlive it."""

import gc
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# A project's PYTHONPATH or working directory must not shadow our modules.
PYTHON_FLAGS = ("-E", "-P", "-X", "utf8")
# Options of Popen for a process that has no terminal, and so can neither prompt nor be interrupted.
DETACHED: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    DETACHED["creationflags"] = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP


def is_disabled() -> bool:
    return os.environ.get("DEVMEM_DISABLE", "0") not in ("0", "false", "")


def spawn_detached(command: Sequence[str], cwd: Path | None = None) -> "subprocess.Popen[bytes]":
    null = subprocess.DEVNULL
    return subprocess.Popen(command, cwd=cwd, stdin=null, stdout=null, stderr=null, **DETACHED)


@contextmanager
def without_cycle_collection() -> Iterator[None]:
    """For work that piles up lists but no cycles, which the collector would walk in vain."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
