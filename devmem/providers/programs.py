"""Finds an agent's program, also from a desktop git client, whose PATH is bare."""

import os
import shutil
from pathlib import Path

_IN_HOME = (
    *(".local/bin", ".claude/local", ".npm-global/bin", ".volta/bin", ".bun/bin"),
    *(".local/share/mise/shims", ".asdf/shims", ".nvm/versions/node/*/bin", "AppData/Roaming/npm"),
)
_SHARED = ("/opt/homebrew/bin", "/usr/local/bin")


def search_path() -> str:
    """Without relative folders, in which a cloned repository could put a program of that name."""
    mine = [str(each) for name in _IN_HOME for each in sorted(Path.home().glob(name), reverse=True)]
    folders = [*os.get_exec_path(), *mine, *_SHARED]
    return os.pathsep.join(each for each in folders if Path(each).is_absolute())


def find_program(program: str) -> str | None:
    """By its name, if an upgrade has moved it from that path."""
    file = Path(program).expanduser()
    there = shutil.which(file) if file.is_absolute() else None
    return there or shutil.which(file.name, path=search_path())
