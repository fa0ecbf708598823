"""Where each coding agent keeps its files."""

from pathlib import Path, PurePosixPath
from typing import Literal

from msgspec import Struct

from devmem.base.paths import folder_named

Kind = Literal["instructions", "rule"]
SHARED = "agents"
"""In place of an agent's name, for a file that several read."""
RULE_SUFFIXES = (".md", ".mdc", ".txt")

# In any folder of a project. A longer name comes before one that it ends with.
PROJECT_FILES: dict[str, tuple[str, Kind]] = {
    "AGENTS.md": (SHARED, "instructions"),
    "AGENTS.override.md": ("codex", "instructions"),
    ".claude/CLAUDE.md": ("claude-code", "instructions"),
    "CLAUDE.md": ("claude-code", "instructions"),
    "CLAUDE.local.md": ("claude-code", "instructions"),
    ".gemini/GEMINI.md": ("gemini", "instructions"),
    "GEMINI.md": ("gemini", "instructions"),
    ".github/copilot-instructions.md": ("copilot", "instructions"),
    ".cursorrules": ("cursor", "rule"),
    ".clinerules": ("cline", "rule"),
    ".windsurfrules": ("windsurf", "rule"),
}
PROJECT_RULE_FOLDERS = {
    ".claude/rules": "claude-code",
    ".cursor/rules": "cursor",
    ".clinerules": "cline",
    ".windsurf/rules": "windsurf",
    ".devin/rules": "windsurf",
    ".github/instructions": "copilot",
}


class Agent(Struct, frozen=True):
    folder: Path
    programs: tuple[str, ...]
    instructions: tuple[str, ...] = ()
    rules: tuple[str | Path, ...] = ()
    """Files, or folders of them. These and `instructions` start from `folder`."""


class ProjectFile(Struct, frozen=True):
    agent: str
    kind: Kind
    folder: str
    """The part of the project that it is about. Empty for all of it."""


def known_agents() -> dict[str, Agent]:
    home = Path.home()
    opencode = folder_named("XDG_CONFIG_HOME", home / ".config") / "opencode"
    return {
        "claude-code": Agent(
            folder_named("CLAUDE_CONFIG_DIR", home / ".claude"),
            ("claude",),
            ("CLAUDE.md",),
            ("rules",),
        ),
        "codex": Agent(
            folder_named("CODEX_HOME", home / ".codex"),
            ("codex",),
            ("AGENTS.md", "AGENTS.override.md"),
        ),
        "cursor": Agent(home / ".cursor", ("cursor", "cursor-agent"), ("AGENTS.md",), ("rules",)),
        "gemini": Agent(
            folder_named("GEMINI_CLI_HOME", home) / ".gemini", ("gemini",), ("GEMINI.md",)
        ),
        "opencode": Agent(
            folder_named("OPENCODE_CONFIG_DIR", opencode), ("opencode",), ("AGENTS.md",)
        ),
        "cline": Agent(
            folder_named("CLINE_DIR", home / ".cline"),
            ("cline",),
            rules=("rules", home / "Documents/Cline/Rules", home / "Cline/Rules"),
        ),
        "windsurf": Agent(
            home / ".codeium/windsurf",
            ("windsurf",),
            rules=("memories/global_rules.md", "global_rules.md"),
        ),
        "copilot": Agent(
            folder_named("COPILOT_HOME", home / ".copilot"),
            ("copilot",),
            ("copilot-instructions.md",),
            ("instructions",),
        ),
        SHARED: Agent(home / ".agents", (), ("AGENTS.md",)),
    }


def classify(path: str) -> ProjectFile | None:
    """What the file at `path`, from a project's root, is to an agent."""
    rooted = f"/{path}"
    if PurePosixPath(path).suffix in RULE_SUFFIXES:
        for name, agent in PROJECT_RULE_FOLDERS.items():
            folder, found, _ = rooted.partition(f"/{name}/")
            if found:
                return ProjectFile(agent, "rule", folder[1:])
    for name, (agent, kind) in PROJECT_FILES.items():
        if rooted.endswith(f"/{name}"):
            return ProjectFile(agent, kind, rooted.removesuffix(f"/{name}")[1:])
    return None
