"""Puts together the sh scripts that wake the worker, from the pieces in `hooks/`."""

import os
import re
import shlex
import sys
from pathlib import Path

from devmem.base.files import read_text, write_atomic
from devmem.base.paths import resource_dir

ESSENTIAL_HOOKS = ("post-commit", "post-merge", "post-rewrite", "pre-push")
HOOKS = (*ESSENTIAL_HOOKS, "post-applypatch", "post-checkout")
_MARK = "# Written by `devmem install`; `devmem uninstall` removes it."
_END = "# End of devmem's part. Lines added below are kept.\n"
_OWN_FOLDER = "case $0 in *[/\\\\]*) devmem_here=${0%[/\\\\]*} ;; *) devmem_here=$PWD ;; esac"


def hook_script(name: str, path_to_state: str) -> str:
    """A hook of our own, which goes on to call the one that it displaced."""
    state = f'"$devmem_here"/{shlex.quote(path_to_state)}'
    return _script(name, state, _piece("chain.sh") + _END)


def relay_script(state: Path | None = None) -> str:
    """What someone else's hook calls, with its name. Without `state`, to be stored in there."""
    where = shlex.quote(state.as_posix()) if state else "$devmem_here"
    return _script("${1:-}", where, _piece("relay.sh"))


def write_script(file: Path, script: str) -> bool:
    """Whether that changed anything."""
    changed = read_text(file) != script or not os.access(file, os.X_OK)
    if changed:
        write_atomic(file, script, mode=0o777)
    return changed


def is_ours(file: Path) -> bool:
    return file.is_file() and _MARK in (read_text(file) or "")


def added_lines(file: Path) -> str:
    return (read_text(file) or "").partition(_END)[2]


def python_of(file: Path) -> str | None:
    """The interpreter that one of our scripts starts. None if the script itself cannot run."""
    found = re.search("^devmem_python=(.*)$", read_text(file) or "", re.MULTILINE)
    return shlex.split(found[1])[0] if found and os.access(file, os.X_OK) else None


def _script(name: str, state: str, ending: str) -> str:
    # On Windows, pre-commit looks the interpreter up itself, and joins paths with a backslash.
    shell = "/usr/bin/env sh" if sys.platform == "win32" else "/bin/sh"
    return (
        f"#!{shell}\n{_MARK}\n"
        f"devmem_hook={name}\n"
        f"devmem_python={shlex.quote(Path(sys.executable).as_posix())}\n"
        f"{_OWN_FOLDER}\n"
        f"devmem_state={state}\n\n{_piece('wake.sh')}\n{ending}"
    )


def _piece(name: str) -> str:
    return (resource_dir("hooks") / name).read_text(encoding="utf-8")
