"""Which file holds each part of devmem, for each agent."""

import os
import sys
from pathlib import Path
from typing import Literal

from devmem.base.paths import folder_named
from devmem.integrations.agents.skills import SKILL_NAME

Part = Literal["skill", "recall", "capture", "mcp", "exclusion"]
"""The last is not asked for. It comes and goes with the hooks in `LOCAL_SETTINGS`."""
DESKTOP = "claude-desktop"
LOCAL_SETTINGS = ".claude/settings.local.json"
"""The one file in a work tree that is meant for a single person."""
_SKILL = f"skills/{SKILL_NAME}/SKILL.md"

# In the work tree, and in the agent's own folder. None where it has no file for one project.
_Files = dict[str, tuple[str | None, str]]
_SKILLS: _Files = {
    "claude-code": (f".claude/{_SKILL}", _SKILL),
    "codex": (f".codex/{_SKILL}", _SKILL),
    "gemini": (f".gemini/{_SKILL}", _SKILL),
    "cursor": (".cursor/rules/devmem.mdc", _SKILL),
    "opencode": (f".opencode/{_SKILL}", _SKILL),
    "cline": (".clinerules/devmem.md", "rules/devmem.md"),
    "windsurf": (".windsurf/rules/devmem.md", _SKILL),
    "copilot": (
        ".github/instructions/devmem.instructions.md",
        "instructions/devmem.instructions.md",
    ),
}
_HOOKS: _Files = {
    "claude-code": (LOCAL_SETTINGS, "settings.json"),
    "codex": (".codex/hooks.json", "hooks.json"),
    "gemini": (".gemini/settings.json", "settings.json"),
}
_SERVERS: _Files = {
    "claude-code": (".mcp.json", ".claude.json"),
    "codex": (None, "config.toml"),
    "gemini": (".gemini/settings.json", "settings.json"),
    "cursor": (".cursor/mcp.json", "mcp.json"),
    DESKTOP: (None, "claude_desktop_config.json"),
}
FILES: dict[Part, _Files] = {"skill": _SKILLS, "recall": _HOOKS, "capture": _HOOKS, "mcp": _SERVERS}


def project_file(agent: str, part: Part, root: Path) -> Path | None:
    if agent == "cline" and (root / ".clinerules").is_file():
        return root / ".clinerules"
    name = FILES[part][agent][0]
    return root / name if name else None


def user_file(agent: str, part: Part, folders: dict[str, Path]) -> Path:
    """`folders` has each agent's own."""
    name = FILES[part][agent][1]
    if agent == DESKTOP:
        return _application_data() / "Claude" / name
    if name == ".claude.json" and not os.environ.get("CLAUDE_CONFIG_DIR"):
        return Path.home() / name
    return folders[agent] / name


def _application_data() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    variable = "APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME"
    return folder_named(variable, "~/.config")
