"""Waits for the user's `git push`, which calls pre-push before the remote has anything."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import psutil

_LONGEST_PUSH_SECONDS = 3600


def outwait_pushes(roots: Collection[Path]) -> bool:
    """Whether a push was under way in one of these work trees.

    The hook cannot name the process: a hook manager may stand between git and us.
    """
    folders = {root.resolve() for root in roots}
    pushes = [each for each in psutil.process_iter() if _is_push(each, folders)]
    psutil.wait_procs(pushes, _LONGEST_PUSH_SECONDS)
    return bool(pushes)


def _is_push(process: psutil.Process, folders: Collection[Path]) -> bool:
    with suppress(psutil.Error):  # gone, or someone else's
        if process.name().lower().removesuffix(".exe") in ("git", "git-push"):
            words = process.cmdline()
            is_push = any(word == "push" or word.endswith("git-push") for word in words)
            return is_push and Path(process.cwd()).resolve() in folders
    return False
