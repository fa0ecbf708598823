"""devmem's entries in an agent's hook settings."""

import json
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from devmem.base.process import PYTHON_FLAGS
from devmem.integrations.agents.json_text import JsonText, Keys
from devmem.integrations.agents.payloads import EVENT_NAMES, SHARED
from devmem.integrations.agents.settings_file import SettingsFile
from devmem.records.agent_event import HookedAgent, Moment

Job = Literal["recall", "capture"]
_PROGRAM, _MODULE = "devmem-agent-hook", "devmem.triggers.agent_hook"
_FILE_READERS = {"claude-code": "Read", "gemini": "read_file"}
_SHELLS = {"claude-code": "Bash", "codex": "Bash", "gemini": "run_shell_command"}
# The hook stops itself much sooner. Codex allows no more at the end of a session.
_SECONDS = 3


def has_hooks(settings: str) -> bool:
    return _PROGRAM in settings or _MODULE in settings


class HookEntries:
    def __init__(self, agent: HookedAgent, job: Job) -> None:
        self._agent, self._job = agent, job
        self._ours = re.compile(rf"(?:{_PROGRAM}|{_MODULE})\S* {agent} {job}\b")

    def add(self, file: SettingsFile, *, is_personal: bool) -> None:
        settings, command = JsonText(file.text, file.found_empty), self._command(is_personal)
        timeout = _SECONDS * 1000 if self._agent == "gemini" else _SECONDS
        present = {keys[1]: keys for keys, _ in self._entries(settings)}
        for moment, tool in self._moments().items():
            event = EVENT_NAMES[self._agent][moment]
            if event in present:
                settings.put((*present[event], "command"), command)
            else:
                group = {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}
                place = ("hooks", event, len(settings.get(("hooks", event), list)))
                settings.put(place, {"matcher": tool, **group} if tool else group)
        file.text = settings.text

    def remove(self, file: SettingsFile) -> None:
        settings = JsonText(file.text, file.found_empty)
        for keys, _ in reversed(list(self._entries(settings))):
            is_alone = len(settings.get(keys[:-1], list)) == 1
            settings.remove(keys[:-2] if is_alone else keys)
        file.text = settings.text

    def programs(self, file: SettingsFile) -> list[str]:
        if self._agent != "gemini" and file.text.strip():
            json.loads(file.text)  # the others pass over a file with comments, and say nothing
        entries = self._entries(JsonText(file.text, {}))
        return [shlex.split(command)[0] for _, command in entries]

    def _entries(self, settings: JsonText) -> Iterator[tuple[Keys, str]]:
        for event, groups in settings.get(("hooks",), dict).items():
            for row, group in enumerate(groups if isinstance(groups, list) else ()):
                hooks = group.get("hooks") if isinstance(group, dict) else None
                for index, hook in enumerate(hooks if isinstance(hooks, list) else ()):
                    command = hook.get("command") if isinstance(hook, dict) else None
                    if isinstance(command, str) and self._ours.search(command):
                        yield ("hooks", event, row, "hooks", index), command

    def _moments(self) -> dict[Moment, str]:
        """Each with the tool that it is narrowed to."""
        if self._job == "capture":
            shell = _SHELLS[self._agent]
            return {"prompt": "", "before_tool": shell, "after_tool": shell, "stop": "", "end": ""}
        moments: dict[Moment, str] = {"start": "", "prompt": "", "compact": ""}
        if self._agent in _FILE_READERS:
            moments["after_tool"] = _FILE_READERS[self._agent]
        return moments

    def _command(self, is_personal: bool) -> str:
        job = [self._agent, self._job, *[SHARED] * (self._job == "capture" and not is_personal)]
        if sys.platform == "win32" and self._agent != "claude-code":
            return " ".join([_PROGRAM, *job])  # all that cmd and PowerShell agree on
        python = (Path(sys.executable).as_posix(), *PYTHON_FLAGS, "-m", _MODULE)
        words = (*(python if is_personal else (_PROGRAM,)), *job)
        # For whoever has these settings and no devmem.
        return f"{shlex.join(words)} 2>/dev/null || true"
