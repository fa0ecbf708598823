"""One pass from the repository's state to notes and views, and the ways of asking for one."""

import math
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from subprocess import Popen, TimeoutExpired

from devmem.app.failures import reporting
from devmem.app.reconcile import collect
from devmem.app.views import refresh_views
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.base.locks import lock, try_lock
from devmem.base.process import PYTHON_FLAGS, spawn_detached
from devmem.git.repository import Repository, is_rebasing
from devmem.store.inbox import post, read_inbox
from devmem.store.journal import log
from devmem.store.place import Place
from devmem.store.queue import edit_queue, read_queue

_PATIENCE_SECONDS = 5
_WORKER_STARTS = 3


def workspace_at(place: Place, root: Path, git_dir: Path) -> Workspace | None:
    """None if that work tree has been removed."""
    if not (root.is_dir() and git_dir.exists()):
        return None
    return Workspace(Repository(root, git_dir, place.dir.parent))


def nearest_workspace(place: Place, wanted: Iterable[tuple[Path, Path]]) -> Workspace | None:
    """The first of these work trees that still exists, else any other of this repository."""
    common_dir = place.dir.parent
    main = [(common_dir.parent, common_dir)] if common_dir.name == ".git" else []
    linked = (
        (link.parent / link.read_text(encoding="utf-8").strip().removesuffix(".git"), link.parent)
        for link in common_dir.glob("worktrees/*/gitdir")
    )
    found = (workspace_at(place, *each) for each in chain(wanted, main, linked))
    return next(filter(None, found), None)


def run_pass(workspace: Workspace, deadline: float = math.inf) -> None:
    """Needs the recording lock."""
    place, letters = workspace.place, []
    with reporting(place, "recording"):
        if workspace.builds.is_ref_damaged():
            with lock(place.builds_lock):
                log(place, f"Restored {workspace.builds.recover()} lost notes")
        letters = collect(workspace)
        if read_queue(place).to_record and not is_rebasing(workspace.repository.git_dir):
            from devmem.app.recording import record_queued  # the parsers are slow to import

            record_queued(workspace, deadline)
    others = {
        (each.root, each.git_dir) for each in letters if each.root != workspace.repository.root
    }
    with reporting(place, "views"):
        for each in filter(None, [workspace, *(workspace_at(place, *other) for other in others)]):
            refresh_views(each)


def has_model_work(place: Place) -> bool:
    queue = read_queue(place)
    return bool(queue.open_jobs()) and time.time() >= queue.retry_at


def wake(workspace: Workspace) -> "Popen[bytes]":
    """Do what a hook does."""
    place, repository = workspace.place, workspace.repository
    if place.installation.exists():
        post(place, repository.root, repository.git_dir)
    command = [sys.executable, *PYTHON_FLAGS, "-m", "devmem.triggers.worker", str(place.dir)]
    return spawn_detached(command)


@contextmanager
def recording_turn(workspace: Workspace, timeout: float) -> Iterator[bool]:
    """The recording lock, for a command. Workers that it turned away are made up for after."""
    with try_lock(workspace.place.recording_lock, timeout) as held:
        yield held
    if held and (read_inbox(workspace.place) or has_model_work(workspace.place)):
        wake(workspace)


def is_disabled() -> bool:
    return os.environ.get("DEVMEM_DISABLE", "0") not in ("0", "false", "")


def catch_up(workspace: Workspace) -> None:
    """Before a command reads: record what the hooks missed, without keeping the user long."""
    if is_disabled() or not _is_in_use(workspace):
        return
    deadline = time.monotonic() + _PATIENCE_SECONDS
    # A repository that cannot be written can still be read.
    with suppress(DevmemError, OSError), recording_turn(workspace, _PATIENCE_SECONDS) as held:
        if held:
            run_pass(workspace, deadline)
            if time.monotonic() > deadline:
                post(workspace.place, workspace.repository.root, workspace.repository.git_dir)


def wait(workspace: Workspace, timeout: float) -> None:
    """Return when nothing is left that can be done now."""
    place, deadline = workspace.place, time.monotonic() + timeout
    late = DevmemError(f"Still working after {timeout:g} s. `devmem status` shows what is left.")
    if not _is_in_use(workspace):
        return

    def left() -> float:
        return min(max(deadline - time.monotonic(), 0), 86_400)

    with try_lock(place.recording_lock, left()) as held:
        if held:
            run_pass(workspace, deadline)
    if not held or (read_queue(place).to_record and not left()):
        wake(workspace)
        raise late
    from devmem.app.indexing import update_index

    is_indexed = True
    with reporting(place, "indexing"):
        is_indexed = update_index(workspace, patience=left(), deadline=deadline)
    if not is_indexed:
        wake(workspace)
        raise late
    for start in range(_WORKER_STARTS + 1):
        with try_lock(place.model_lock, left()) as held:
            if held and not start:
                with edit_queue(place) as queue:
                    queue.retry_at = 0
        if not held:
            raise late
        if not (has_model_work(place) or read_inbox(place)):
            return
        try:
            wake(workspace).wait(left())
        except TimeoutExpired:
            raise late from None
    if has_model_work(place):
        raise DevmemError("The worker keeps stopping early. Run `devmem doctor`.")


def _is_in_use(workspace: Workspace) -> bool:
    place = workspace.place
    traces = (place.installation, place.numbers, place.history_index)
    return any(file.exists() for file in traces) or bool(read_inbox(place))
