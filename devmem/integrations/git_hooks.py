"""Chooses how each git hook is to call devmem, and tells whether it does."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal

from msgspec import Struct

from devmem.git.repository import Repository
from devmem.integrations.wiring import stubs
from devmem.integrations.wiring.git_config import ConfigHooks
from devmem.integrations.wiring.lines import Addition, additions_for, has_line, written_by_hand
from devmem.integrations.wiring.managers import (
    FRAMEWORKS,
    framework_stages,
    manager_of,
    spot_beside_framework,
    will_be_taken,
)
from devmem.integrations.wiring.own_files import remove_hooks, write_hooks
from devmem.integrations.wiring.scripts import (
    ESSENTIAL_HOOKS,
    HOOKS,
    is_ours,
    python_of,
    relay_script,
    write_script,
)


class HookState(Struct, frozen=True):
    name: str
    state: Literal["attached", "missing", "dead"]
    python: str = ""
    through: str = ""
    """A manager or `git config`, unless the hook file calls us itself.

    For a missing hook, the manager whose configuration asks for devmem in vain.
    """


class Attachment(Struct, frozen=True):
    written: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    """Hooks that were there before, and that ours now call."""
    configured: tuple[str, ...] = ()
    """Hooks that git takes from the repository's configuration."""
    borrowed: tuple[str, ...] = ()
    """A manager's generated hooks that hold a line of ours."""


class GitHooks:
    def __init__(self, repository: Repository, wake_script: Path) -> None:
        self._repository = repository
        self._common_dir = repository.common_dir.resolve()
        self._root = repository.root.resolve()
        self._wake_script = wake_script
        self._config = ConfigHooks(repository)
        self.folder = repository.hooks_dir()

    def attach(self) -> Attachment:
        write_script(self._wake_script, relay_script())
        free = [name for name in HOOKS if self._is_free(name)]
        written: list[str] = []
        kept: list[str] = []
        if free:
            written, kept = write_hooks(self.folder, free, self._wake_script.parent.resolve())
        # Files come first, since a desktop client may bring an older git than this one.
        configured = [x for x in HOOKS if x not in free or will_be_taken(self._root, x)]
        if not self._config.are_supported:
            borrowed = [name for name in configured if self._borrow(self.folder / name)]
            return Attachment(tuple(written), tuple(kept), borrowed=tuple(borrowed))
        if configured:
            self._config.write(configured)
        else:
            self._config.remove()
        return Attachment(tuple(written), tuple(kept), tuple(configured))

    def detach(self) -> list[str]:
        """The names of the hooks that were removed."""
        self._wake_script.unlink(missing_ok=True)
        removed = self._config.remove()
        # core.hooksPath may have been set since we were installed.
        folders = {self.folder, (self._common_dir / "hooks").resolve()}
        for folder in folders:
            if folder.is_relative_to(self._common_dir):
                removed += remove_hooks(folder)
        if self.folder.is_relative_to(self._root):  # then each work tree has its own
            inside = self.folder.relative_to(self._root)
            folders |= {root / inside for root in self._repository.worktree_roots()}
        for hook in filter(stubs.has_our_line, (each / x for each in folders for x in HOOKS)):
            stubs.remove_our_line(hook)
            removed.append(hook.name)
        return [name for name in HOOKS if name in removed]

    def states(self) -> list[HookState]:
        stages, configured = framework_stages(self._root), self._config.active()
        if self.is_left_to_framework():
            # A team that lists `devmem-record` alone has chosen not to publish.
            names = [name for name in ESSENTIAL_HOOKS if name != "pre-push" or name in stages]
        else:
            names = [name for name in HOOKS if name in ESSENTIAL_HOOKS or self._is_free(name)]
        return [self._state(name, configured.get(name, ""), name in stages) for name in names]

    def is_left_to_framework(self) -> bool:
        """Whether devmem is here through pre-commit or prek, and not through `install`."""
        return not self._wake_script.exists() and bool(framework_stages(self._root))

    def can_attach(self, name: str) -> bool:
        return (
            self._is_free(name)
            or self._config.are_supported
            or stubs.is_private_stub(self._repository, self.folder / name)
        )

    def additions(self, names: Sequence[str]) -> list[Addition]:
        """What a person can add so that these hooks call devmem, with any git and for good."""
        if self.folder.exists() and not self.folder.is_dir():
            return []  # /dev/null, the way to turn hooks off
        wanted = (name for name in names if name in ESSENTIAL_HOOKS and not self._is_free(name))
        return additions_for(self._root, [self.folder / name for name in wanted])

    def _is_free(self, name: str) -> bool:
        """Outside the git directory, a folder is tracked, shared, or a hook manager's."""
        is_local = self.folder.is_relative_to(self._common_dir)
        return is_local and manager_of(self.folder / name) in (None, *FRAMEWORKS)

    def _borrow(self, hook: Path) -> bool:
        if has_line(self._root, hook) or not stubs.is_private_stub(self._repository, hook):
            return False
        stubs.add_our_line(hook)
        return True

    def _state(self, name: str, configured: str, is_asked_of_framework: bool) -> HookState:
        hook = self.folder / name
        manager, runs = manager_of(hook), os.access(hook, os.X_OK)
        spot = spot_beside_framework(hook)
        line_runs = manager in ("husky", "lefthook") or os.access(written_by_hand(hook), os.X_OK)
        calls_relay = stubs.has_our_line(hook) or (line_runs and has_line(self._root, hook))
        for is_called, script, through in (
            (runs and is_ours(spot), spot, ""),
            ("/devmem/wake" in configured, self._wake_script, "git config"),
            (runs and calls_relay, self._wake_script, manager or ""),
        ):
            if is_called and (python := python_of(script)):
                is_alive = os.access(python, os.X_OK)
                return HookState(name, "attached" if is_alive else "dead", python, through)
        if not is_asked_of_framework:
            return HookState(name, "missing")
        if runs and manager and manager in FRAMEWORKS:
            return HookState(name, "attached", through=manager)
        is_registered = "hook-impl" in configured
        return HookState(name, "attached" if is_registered else "missing", "", self._framework)

    @cached_property
    def _framework(self) -> str:
        is_prek = (
            (self._root / "prek.toml").exists()
            or "prek" in (manager_of(self.folder / name) for name in ("pre-commit", *HOOKS))
            or self._repository.git.ask("config", "--get-regexp", r"^hook\.prek") is not None
        )
        return "prek" if is_prek else "pre-commit"
