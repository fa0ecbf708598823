"""A service manager for one command, since Windows restarts nothing that a user starts.

python -m devmem.integrations.services.supervisor FOLDER [start | stop | restart]
"""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from devmem.base.errors import describe
from devmem.base.locks import try_lock
from devmem.integrations.services.service import (
    GIVEN_UP,
    MAX_STARTS,
    RESTART_SECONDS,
    START_MINUTES,
    ServiceState,
)
from devmem.store.place import dump, load

_FLAGS = 0
if sys.platform == "win32":
    _FLAGS = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS


class Job(msgspec.Struct, frozen=True):
    command: tuple[str, ...]
    variables: dict[str, str]


class _Report(msgspec.Struct, frozen=True):
    supervisor_pid: int
    state: ServiceState


class Supervisor:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.log = folder / "errors.log"
        self._job = folder / "job.json"
        self._report = folder / "state.json"
        self._lock = folder / "supervisor.lock"

    @property
    def has_reported(self) -> bool:
        return self._report.exists()

    def assign(self, job: Job) -> None:
        dump(self._job, job, mode=0o600)

    def run(self) -> None:
        job = msgspec.json.decode(self._job.read_bytes(), type=Job)
        with try_lock(self._lock, timeout=1) as is_first:
            if is_first:
                try:
                    self._tell(self._keep_running(job))
                except OSError as error:
                    self._tell(ServiceState("failed", reason=describe(error)))

    def stop(self) -> None:
        import psutil

        if (report := load(self._report, _Report)) and self._is_alive():
            with suppress(psutil.NoSuchProcess):
                supervisor = psutil.Process(report.supervisor_pid)
                for process in (supervisor, *supervisor.children(recursive=True)):
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            self._is_alive(patience=5)
        self._report.unlink(missing_ok=True)

    def state(self) -> ServiceState:
        report = load(self._report, _Report)
        if report and (report.state.status == "failed" or self._is_alive()):
            return report.state
        return ServiceState("stopped")

    def _keep_running(self, job: Job) -> ServiceState:
        starts: list[float] = []
        with self.log.open("wb") as log:
            while True:
                starts.append(time.monotonic())
                process = subprocess.Popen(
                    job.command,
                    cwd=Path.home(),
                    env=os.environ | job.variables,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=log,
                    creationflags=_FLAGS,
                )
                self._tell(ServiceState("running", process.pid))
                if process.wait() == 0:
                    return ServiceState("stopped")
                starts = [at for at in starts if time.monotonic() - at < START_MINUTES * 60]
                if len(starts) >= MAX_STARTS:
                    return GIVEN_UP
                cause = f"exit code {process.returncode}; about to restart"
                self._tell(ServiceState("failed", reason=cause))
                time.sleep(RESTART_SECONDS)

    def _tell(self, state: ServiceState) -> None:
        dump(self._report, _Report(os.getpid(), state))

    def _is_alive(self, patience: float = 0) -> bool:
        """By its lock, since after a reboot the reported pid is another program's."""
        with try_lock(self._lock, patience) as is_free:
            return not is_free


def main(folder: str, verb: str = "start") -> None:
    supervisor = Supervisor(Path(folder))
    if verb in ("stop", "restart"):
        supervisor.stop()
    if verb in ("start", "restart"):
        supervisor.run()


if __name__ == "__main__":
    main(*sys.argv[1:])
