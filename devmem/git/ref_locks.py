"""Locks on refs, which a git that is killed leaves behind for good."""

import time
from contextlib import suppress
from pathlib import Path

from devmem.git.gateway import GitError
from devmem.git.repository import Repository

# A living git holds one for milliseconds, unless a script or a hook keeps a transaction open.
_PATIENCE_SECONDS = 5


def clear_abandoned_lock(repository: Repository, ref: str) -> None:
    """Waits for it to go, or to grow old. `ref` is devmem's own, or a glob that has only those."""
    for file in repository.common_dir.glob(f"{ref}.lock"):
        if _grows_old(file):
            file.unlink(missing_ok=True)
    # Reftable has one lock for all refs, and it names no holder: it may be the user's own git.
    if _grows_old(shared := repository.common_dir / "reftable/tables.list.lock"):
        raise GitError(f"No ref can change while {shared} exists. If no git is running, delete it.")


def _grows_old(lock: Path) -> bool:
    with suppress(OSError):  # mostly, there is none
        made = lock.stat().st_mtime
        deadline = min(made, time.time()) + _PATIENCE_SECONDS
        while lock.stat().st_mtime == made:
            if time.time() > deadline:
                return True
            time.sleep(0.02)
    return False
