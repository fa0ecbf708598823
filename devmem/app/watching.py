"""Whether a work tree is being watched, and the service that keeps it so."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from devmem.app.failures import failure_text, set_failure
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.base.files import read_text, write_atomic
from devmem.base.locks import try_lock
from devmem.base.process import PYTHON_FLAGS
from devmem.integrations.services.choosing import service_for
from devmem.integrations.services.service import Service, ServiceState
from devmem.store.journal import append
from devmem.store.view_folder import WATCHER_LOG

WATCHING = "watching"
_PATIENCE_SECONDS = 10


class Registration(Struct, frozen=True):
    manager: str
    name: str
    state: ServiceState
    commands: dict[str, str]


class WatcherStatus(Struct, frozen=True):
    pid: int | None
    """Of the one that runs, as a service or not."""
    service: Registration | None


def watcher_status(workspace: Workspace) -> WatcherStatus:
    service, registration = _service(workspace), None
    if service.is_registered:
        registration = Registration(
            service.manager, service.name, service.state(), service.commands()
        )
    return WatcherStatus(_running(workspace), registration)


def register_watcher(workspace: Workspace) -> WatcherStatus:
    _service(workspace).register()
    return watcher_status(workspace)


def terminate(workspace: Workspace) -> WatcherStatus:
    """What there was. A watcher that was started by hand stops too."""
    before = watcher_status(workspace)
    _service(workspace).remove()
    if pid := _running(workspace):
        import psutil

        # One that runs in a container has written an id that means another process here.
        with suppress(psutil.Error):
            if "watch" in (process := psutil.Process(pid)).cmdline():
                process.terminate()
        with try_lock(_lock(workspace), _PATIENCE_SECONDS) as has_stopped:
            if not has_stopped:
                raise DevmemError(
                    f"The watcher does not stop. It is process {pid}, here or in a container "
                    "that shares this folder. End it there."
                )
    if workspace.place.queue.exists():
        set_failure(workspace.place, WATCHING, None)
    return before


@contextmanager
def as_watcher(workspace: Workspace) -> Iterator[bool]:
    """Yields whether we are the work tree's one watcher. Why it ended shows in `status`."""
    workspace.place.dir.mkdir(exist_ok=True)
    workspace.views.prepare()
    # `status` takes the lock too, for a moment.
    with try_lock(_lock(workspace), 1) as held:
        if not held:
            yield False
            return
        write_atomic(_pid_file(workspace), str(os.getpid()))
        set_failure(workspace.place, WATCHING, None)
        try:
            yield True
        except Exception as error:
            if not isinstance(error, BrokenPipeError) and workspace.place.dir.exists():
                set_failure(workspace.place, WATCHING, failure_text(error))
            raise
        finally:
            _pid_file(workspace).unlink(missing_ok=True)
            log_watching(workspace, "Stopped watching")


def log_files(workspace: Workspace) -> list[Path]:
    """A clone may have put a link or a tracked file in the place of the watcher's."""
    views = workspace.views
    is_usable = not (views.path / WATCHER_LOG).is_symlink() and views.is_ours(WATCHER_LOG)
    return [workspace.place.log, *[views.path / WATCHER_LOG] * is_usable]


def log_watching(workspace: Workspace, message: str) -> None:
    with suppress(DevmemError, OSError):  # the repository is gone
        append(log_files(workspace)[-1], message)


def _running(workspace: Workspace) -> int | None:
    """The lock says whether it lives, since a process id may have been given to another."""
    pid = (read_text(_pid_file(workspace)) or "").strip()
    if not (pid.isdecimal() and workspace.place.is_writable()):
        return None
    with try_lock(_lock(workspace)) as is_free:
        return None if is_free else int(pid)


def _service(workspace: Workspace) -> Service:
    root = workspace.repository.root
    command = [sys.executable, *PYTHON_FLAGS, "-m", "devmem", "-C", str(root), "watch", "--quiet"]
    return service_for(root, command)


def _lock(workspace: Workspace) -> Path:
    return workspace.place.dir / f"watcher-{workspace.views.key}.lock"


def _pid_file(workspace: Workspace) -> Path:
    return workspace.place.dir / f"watcher-{workspace.views.key}.pid"
