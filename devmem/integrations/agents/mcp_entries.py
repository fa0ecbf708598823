"""devmem's entry among a client's MCP servers."""

import re
import sys
import tomllib
from itertools import pairwise
from pathlib import Path
from typing import Any

from devmem.base.errors import DevmemError
from devmem.base.process import PYTHON_FLAGS
from devmem.integrations.agents.json_text import JsonText
from devmem.integrations.agents.paragraphs import with_paragraph, without_paragraph
from devmem.integrations.agents.settings_file import SettingsFile

_KEYS = ("mcpServers", "devmem")
# Up to its last line of data: comments after that are about the next table.
_TABLE = re.compile(
    r"""^[ \t]*\[mcp_servers\.["']?devmem["']?[.\]][^\r\n]*"""
    r"(?:(?:\s*#[^\r\n]*)*+\s*+[^\[\s][^\r\n]*)*",
    re.MULTILINE,
)


class JsonServer:
    def __init__(self, project: Path | None = None) -> None:
        """`project` is for a client that starts its servers in no folder in particular."""
        self._project = project

    def add(self, file: SettingsFile, *, is_personal: bool) -> None:
        settings, entry = JsonText(file.text, file.found_empty), _entry(is_personal, self._project)
        if _is_taken(file, _json_entry(settings)):
            for name, value in entry.items():
                settings.put((*_KEYS, name), value)
        else:
            settings.put(_KEYS, entry)
        file.text = settings.text

    def remove(self, file: SettingsFile) -> None:
        settings = JsonText(file.text, file.found_empty)
        settings.remove(_KEYS)
        file.text = settings.text

    def programs(self, file: SettingsFile) -> list[str]:
        return _programs(_json_entry(JsonText(file.text, {})))


class TomlServer:
    """A table of its own at the end, since tomlkit takes comments along when it removes one."""

    def add(self, file: SettingsFile, *, is_personal: bool) -> None:
        import tomlkit

        present = _toml_entry(file.text)
        # Codex passes a server only the variables that are named.
        entry = {"env_vars": ["DEVMEM_HOME"], **present} | _entry(is_personal, None)
        if entry == present:
            return
        if _is_taken(file, present):
            self.remove(file)
        table = tomlkit.dumps({"mcp_servers": {"devmem": entry}}).strip()
        file.text = with_paragraph(file.text, table)
        try:
            tomllib.loads(file.text)
        except tomllib.TOMLDecodeError:
            raise _inline(file) from None

    def remove(self, file: SettingsFile) -> None:
        while table := _TABLE.search(file.text):
            file.text = without_paragraph(file.text, *table.span())
        if _toml_entry(file.text):
            raise _inline(file)

    def programs(self, file: SettingsFile) -> list[str]:
        return _programs(_toml_entry(file.text))


def _entry(is_personal: bool, project: Path | None) -> dict[str, Any]:
    if not is_personal:
        return {"command": "devmem", "args": ["mcp"]}
    folder = ("-C", str(project)) if project else ()
    return {"command": sys.executable, "args": [*PYTHON_FLAGS, "-m", "devmem", *folder, "mcp"]}


def _json_entry(settings: JsonText) -> dict[str, Any]:
    settings.get(_KEYS[:1], dict)
    return settings.get(_KEYS, dict)


def _toml_entry(text: str) -> dict[str, Any]:
    servers = tomllib.loads(text).get("mcp_servers", {})
    entry = servers.get("devmem", {}) if isinstance(servers, dict) else None
    if not isinstance(entry, dict):
        raise ValueError("`mcp_servers` is not a table of tables")
    return entry


def _programs(entry: dict[str, Any]) -> list[str]:
    command, words = str(entry.get("command")), entry.get("args")
    is_module = isinstance(words, list) and ("-m", "devmem") in pairwise(words)
    return [command] if is_module or Path(command).stem in ("devmem", "devmem-mcp") else []


def _is_taken(file: SettingsFile, entry: dict[str, Any]) -> bool:
    if entry and not _programs(entry):
        raise DevmemError(f"{file.path} has a server called devmem that is not of devmem's making.")
    return bool(entry)


def _inline(file: SettingsFile) -> DevmemError:
    return DevmemError(
        f"{file.path} has its MCP servers inline. Write them as [mcp_servers.NAME] tables."
    )
