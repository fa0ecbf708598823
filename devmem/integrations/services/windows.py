"""A batch file in the Startup folder of Windows, which starts our own supervisor."""

import re
import shutil
import sys
import time
from pathlib import Path

from devmem.base.paths import folder_named
from devmem.base.process import PYTHON_FLAGS, spawn_detached
from devmem.integrations.services.environment import carried_variables
from devmem.integrations.services.service import (
    ManagerError,
    Service,
    ServiceState,
    render_definition,
)
from devmem.integrations.services.supervisor import Job, Supervisor

_START_SECONDS = 15


class StartupEntry(Service):
    manager = "Windows start-up"

    @property
    def file(self) -> Path:
        programs = _app_data("APPDATA", "Roaming") / "Microsoft/Windows/Start Menu/Programs"
        return programs / "Startup" / f"{self.name}.cmd"

    @property
    def _supervisor(self) -> Supervisor:
        return Supervisor(_app_data("LOCALAPPDATA", "Local") / "devmem" / self.name)

    @property
    def _launch(self) -> list[str]:
        windowless = Path(sys.executable).with_name("pythonw.exe")
        python = str(windowless) if windowless.exists() else sys.executable
        return [python, *PYTHON_FLAGS, "-m", Supervisor.__module__, str(self._supervisor.folder)]

    def definition(self) -> str:
        # Between quotes, which no path holds on Windows, only % is special.
        words = [f'"{word.replace("%", "%%")}"' for word in self._launch]
        return render_definition("startup.cmd", words=words).replace("\n", "\r\n")

    def commands(self) -> dict[str, str]:
        """For PowerShell."""
        script = _quoted(self.file)
        verbs = {verb: f"& {script} {verb}" for verb in ("start", "stop", "restart")}
        return verbs | {"logs": f"Get-Content -Wait -LiteralPath {_quoted(self._supervisor.log)}"}

    def _start(self) -> None:
        supervisor = self._supervisor
        supervisor.stop()
        supervisor.assign(Job(self.command, carried_variables()))
        process = spawn_detached(self._launch, Path.home())
        deadline = time.monotonic() + _START_SECONDS
        while process.poll() is None and not supervisor.has_reported:
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.02)
        if not supervisor.has_reported:
            raise ManagerError("its supervisor did not start")
        if (state := supervisor.state()).status == "failed":
            raise ManagerError(state.reason)

    def _stop(self) -> None:
        self._supervisor.stop()

    def _clean_up(self) -> None:
        shutil.rmtree(self._supervisor.folder, ignore_errors=True)

    def _ask_state(self) -> ServiceState:
        return self._supervisor.state()


def _app_data(variable: str, usual: str) -> Path:
    return folder_named(variable, f"~/AppData/{usual}")


def _quoted(path: Path) -> str:
    """PowerShell takes typographic quotes for quotes too."""
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", str(path)) + "'"
