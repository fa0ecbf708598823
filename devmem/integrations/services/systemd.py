"""A user unit of systemd."""

import os
from contextlib import suppress
from pathlib import Path

from devmem.base.paths import folder_named
from devmem.integrations.services.environment import carried_variables
from devmem.integrations.services.service import (
    NICENESS,
    RESTART_SECONDS,
    ManagerError,
    Service,
    ServiceState,
    render_definition,
    run_manager,
)

_ESCAPES = {"\\": "\\\\", '"': '\\"', "%": "%%"}


class UserUnit(Service):
    manager = "systemd"

    @property
    def file(self) -> Path:
        settings = folder_named("XDG_CONFIG_HOME", "~/.config")
        return settings / "systemd" / "user" / f"{self.name}.service"

    def definition(self) -> str:
        return render_definition(
            "systemd.service",
            root=_quoted(str(self.root)),
            # Only command lines expand variables.
            words=[_quoted(word).replace("$", "$$") for word in self.command],
            variables=[_quoted(f"{name}={value}") for name, value in carried_variables().items()],
            restart_seconds=RESTART_SECONDS,
            niceness=NICENESS,
        )

    def commands(self) -> dict[str, str]:
        unit = self.file.name
        verbs = {verb: f"systemctl --user {verb} {unit}" for verb in ("start", "stop", "restart")}
        return verbs | {"logs": f"journalctl --user-unit {unit} -f"}

    def _start(self) -> None:
        # By its path, since the manager may not share this shell's XDG_CONFIG_HOME. It reloads.
        _systemctl("enable", str(self.file))
        with suppress(ManagerError):  # it has not run before
            _systemctl("reset-failed", self.file.name)
        _systemctl("restart", self.file.name)

    def _stop(self) -> None:
        _systemctl("disable", "--now", self.file.name)

    def _clean_up(self) -> None:
        (self.file.parent / "default.target.wants" / self.file.name).unlink(missing_ok=True)
        _systemctl("daemon-reload")
        _systemctl("reset-failed", self.file.name)

    def _ask_state(self) -> ServiceState:
        wanted = "--property=ActiveState,SubState,MainPID,Result,ExecMainStatus"
        lines = _systemctl("show", wanted, self.file.name).splitlines()
        facts = {name: value for name, _, value in (line.partition("=") for line in lines)}
        if "ActiveState" not in facts:  # some containers have a systemctl that only prints a notice
            raise ManagerError("systemctl does not report on units here")
        if pid := int(facts.get("MainPID", 0)):
            return ServiceState("running", pid)
        cause = f"{facts.get('Result')}, status {facts.get('ExecMainStatus')}"
        if facts.get("SubState", "").startswith("auto-restart"):
            return ServiceState("failed", reason=f"{cause}; about to restart")
        if facts["ActiveState"] == "failed":
            return ServiceState("failed", reason=cause)
        return ServiceState("stopped")


def _systemctl(*arguments: str) -> str:
    return run_manager("systemctl", "--user", *arguments)


def _quoted(text: str) -> str:
    return f'"{"".join(map(_escaped, text))}"'


def _escaped(character: str) -> str:
    if character.isprintable():
        return _ESCAPES.get(character, character)
    return "".join(f"\\x{byte:02x}" for byte in os.fsencode(character))
