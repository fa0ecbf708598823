"""Starting programs that outlive the caller."""

import subprocess
import sys
from collections.abc import Sequence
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
