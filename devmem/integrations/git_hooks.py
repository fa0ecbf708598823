"""Puts our hooks in git's hook folder, around whatever was there, and takes them out again."""

import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from devmem.base.files import read_text, write_atomic
from devmem.base.paths import resource_dir
from devmem.git.repository import Repository

HOOKS = (
    *("post-commit", "post-merge", "post-rewrite"),
    *("post-applypatch", "post-checkout", "pre-push"),
)
MANUAL_HOOKS = ("post-commit", "post-merge", "post-rewrite")
MANUAL_LINE = 'sh "$(git rev-parse --git-common-dir)/devmem/wake" 2>/dev/null || true'
_MARK = "# Written by `devmem install`; `devmem uninstall` removes it."
_CREATED = ".created-by-devmem"


class HookState(Struct, frozen=True):
    name: str
    state: Literal["attached", "missing", "dead"]
    python: str = ""


class Attachment(Struct, frozen=True):
    written: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    """Hooks that were there before, and that ours now call."""


class GitHooks:
    def __init__(self, repository: Repository, wake_script: Path) -> None:
        self._common_dir = repository.common_dir.resolve()
        self._wake_script = wake_script
        self.folder = repository.hooks_dir()
        # Anywhere else it is tracked, shared with other repositories, or a hook manager's.
        self.is_ours_to_edit = self.folder.is_relative_to(self._common_dir)

    def attach(self) -> Attachment:
        _write(self._wake_script, _script("manual", '"${0%/*}"', "devmem_wake ''\n"))
        if not self.is_ours_to_edit:
            return Attachment()
        if not self.folder.exists():
            write_atomic(self.folder / _CREATED, "")
        to_state = Path(os.path.relpath(self._common_dir, self.folder), "devmem").as_posix()
        chain = (resource_dir("hooks") / "chain.sh").read_text(encoding="utf-8")
        written, kept = [], []
        for name in HOOKS:
            file = self._our_file(name) or self.folder / name
            if os.path.lexists(file) and not _is_ours(file):
                self._set_aside(file)
                kept.append(name)
            if _write(file, _script(name, f'"$devmem_hooks"/{shlex.quote(to_state)}', chain)):
                written.append(name)
        self._mirror_neighbours()
        return Attachment(tuple(written), tuple(kept))

    def detach(self) -> list[str]:
        """The names of the hooks that were removed."""
        self._wake_script.unlink(missing_ok=True)
        removed = []
        # core.hooksPath may have been set since we were installed.
        for folder in {self.folder, self._common_dir / "hooks"}:
            if folder.resolve().is_relative_to(self._common_dir):
                removed += _restore(folder)
        return removed

    def states(self) -> list[HookState]:
        return [self._state(name) for name in (HOOKS if self.is_ours_to_edit else MANUAL_HOOKS)]

    def _state(self, name: str) -> HookState:
        file = self._our_file(name)
        # husky points git at generated stubs, one folder below the hooks that people write.
        written_by_hand = (read_text(folder / name) for folder in (self.folder, self.folder.parent))
        if file is None and any("/devmem/wake" in (text or "") for text in written_by_hand):
            file = self._wake_script
        found = file and re.search("^devmem_python=(.*)$", read_text(file) or "", re.MULTILINE)
        if not file or not found or not os.access(file, os.X_OK):
            return HookState(name, "missing")
        python = shlex.split(found[1])[0]
        return HookState(name, "attached" if os.access(python, os.X_OK) else "dead", python)

    def _our_file(self, name: str) -> Path | None:
        file, legacy = self.folder / name, self.folder / f"{name}.legacy"
        # pre-commit renames the hook that it finds, and goes on calling it.
        if _is_ours(legacy) and "hook-impl" in (read_text(file) or ""):
            return legacy
        return file if _is_ours(file) else None

    def _set_aside(self, file: Path) -> None:
        """Into a folder beside this one, since hooks go by their own name and relative paths."""
        target = _aside(self.folder) / file.name
        target.parent.mkdir(exist_ok=True)
        if os.path.lexists(target):  # a tool has overwritten our hook since
            target.rename(target.with_name(f"{file.name}.replaced-{os.urandom(3).hex()}"))
        file.rename(target)

    def _mirror_neighbours(self) -> None:
        """Let the hooks that were set aside find the helpers that stood beside them."""
        aside = _aside(self.folder)
        for file in self.folder.iterdir() if aside.exists() else ():
            mirror = aside / file.name
            if file.name in HOOKS or file.suffix == ".sample" or os.path.lexists(mirror):
                continue
            if _is_ours(file):
                continue
            try:
                mirror.symlink_to(Path("..", self.folder.name, file.name), file.is_dir())
            except OSError:  # Windows allows links only in developer mode
                (shutil.copytree if file.is_dir() else shutil.copy2)(file, mirror)


def _restore(folder: Path) -> list[str]:
    aside, removed = _aside(folder), []
    for name in HOOKS:
        for file in (folder / name, folder / f"{name}.legacy"):
            if _is_ours(file):
                file.unlink()
                removed.append(name)
        spot = folder / (f"{name}.legacy" if os.path.lexists(folder / name) else name)
        if os.path.lexists(aside / name) and not os.path.lexists(spot) and name in removed:
            (aside / name).rename(spot)
    for mirror in aside.glob("*"):
        if mirror.is_symlink() and mirror.readlink() == Path("..", folder.name, mirror.name):
            mirror.unlink()
    with suppress(OSError):  # whatever is left there is the user's
        aside.rmdir()
    with suppress(OSError):
        (folder / _CREATED).unlink()
        folder.rmdir()
    return removed


def _aside(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.before-devmem")


def _is_ours(file: Path) -> bool:
    return file.is_file() and _MARK in (read_text(file) or "")


def _script(name: str, state: str, ending: str) -> str:
    wake = (resource_dir("hooks") / "wake.sh").read_text(encoding="utf-8")
    return (
        f"#!/bin/sh\n{_MARK}\n"
        f"devmem_hook={name}\n"
        f"devmem_python={shlex.quote(Path(sys.executable).as_posix())}\n"
        'case $0 in */*) devmem_hooks=${0%/*} ;; *) devmem_hooks=$(dirname "$0") ;; esac\n'
        f"devmem_state={state}\n\n{wake}\n{ending}"
    )


def _write(file: Path, script: str) -> bool:
    changed = read_text(file) != script or not os.access(file, os.X_OK)
    if changed:
        write_atomic(file, script, mode=0o777)
    return changed
