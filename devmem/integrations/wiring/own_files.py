"""Puts our hooks in git's hook folder, around whatever was there, and takes them out again."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from devmem.base.files import write_atomic
from devmem.integrations.wiring.managers import manager_of, spot_beside_framework
from devmem.integrations.wiring.scripts import (
    HOOKS,
    added_lines,
    hook_script,
    is_ours,
    write_script,
)

_CREATED = ".created-by-devmem"


def write_hooks(folder: Path, names: Sequence[str], state: Path) -> tuple[list[str], list[str]]:
    """The hooks that were written, and those that were there before and that ours now call."""
    if not folder.exists():
        write_atomic(folder / _CREATED, "")
    for name in HOOKS:
        if not is_ours(spot_beside_framework(folder / name)):
            # Left alone, a copy that its usurper calls would call the usurper in turn.
            for copy in _our_files(folder, name):
                _give_back(copy, name)
    written, kept = [], []
    path_to_state = Path(os.path.relpath(state, folder)).as_posix()
    for name in names:
        file = spot_beside_framework(folder / name)
        if os.path.lexists(file) and not is_ours(file):
            _set_aside(file, name)
            kept.append(name)
        if write_script(file, hook_script(name, path_to_state) + added_lines(file)):
            written.append(name)
    _mirror_neighbours(folder)
    return written, kept


def remove_hooks(folder: Path) -> list[str]:
    aside, removed = _aside(folder), []
    for name in HOOKS:
        for file in _our_files(folder, name):
            _give_back(file, name)
            removed.append(name)
    for mirror in aside.glob("*"):
        if mirror.is_symlink() and mirror.readlink() == Path("..", folder.name, mirror.name):
            mirror.unlink()
    with suppress(OSError):  # whatever is left there is the user's
        aside.rmdir()
    with suppress(OSError):
        (folder / _CREATED).unlink()
        folder.rmdir()
    return removed


def _our_files(folder: Path, name: str) -> list[Path]:
    """Under its own name first, then as other tools have renamed it."""
    return sorted(filter(is_ours, folder.glob(f"{name}*")))


def _give_back(file: Path, name: str) -> None:
    """Leave what would be here had devmem never been installed."""
    previous, added = _aside(file.parent) / name, added_lines(file)
    usurper = file.with_name(name)
    # A tool that we do not know may call the renamed file without looking first.
    is_called = file != usurper and usurper.exists() and manager_of(usurper) is None
    file.unlink()
    if os.path.lexists(previous):
        previous.rename(file)
    if added.strip() or (is_called and not os.path.lexists(file)):
        spot = file.with_name(f"{name}.added-lines") if os.path.lexists(file) else file
        write_atomic(spot, f"#!/bin/sh\n{added}", mode=0o777)


def _aside(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.before-devmem")


def _set_aside(file: Path, name: str) -> None:
    """Into a folder beside this one, since hooks go by their own name and relative paths."""
    target = _aside(file.parent) / name
    target.parent.mkdir(exist_ok=True)
    if os.path.lexists(target):  # a tool has overwritten our hook since
        target.rename(target.with_name(f"{name}.replaced-{os.urandom(3).hex()}"))
    file.rename(target)


def _mirror_neighbours(folder: Path) -> None:
    """Let the hooks that were set aside find the helpers that stood beside them."""
    aside = _aside(folder)
    for file in folder.iterdir() if aside.exists() else ():
        mirror = aside / file.name
        if file.name in HOOKS or file.suffix == ".sample" or os.path.lexists(mirror):
            continue
        if is_ours(file):
            continue
        try:
            mirror.symlink_to(Path("..", folder.name, file.name), file.is_dir())
        except OSError:  # Windows allows links only in developer mode
            (shutil.copytree if file.is_dir() else shutil.copy2)(file, mirror)
