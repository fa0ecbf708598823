"""Hooks in the repository's configuration, which git 2.54 runs whoever owns the hook folder.

They stand in a file of their own. The user's configuration gains one line, which includes it.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from devmem.base.files import read_text, write_atomic
from devmem.git.repository import Repository
from devmem.integrations.wiring.scripts import HOOKS

_FIRST_VERSION = (2, 54)
_FILE = "devmem/hooks.config"
# No absolute path, which would lead a copy of the repository back to the original. The first
# guess spares the usual case a call of git. Git adds the hook's arguments at the end.
_COMMAND = (
    'wake=${GIT_DIR:-.git}/devmem/wake; [ -x "$wake" ] || '
    "wake=$(git rev-parse --git-common-dir)/devmem/wake; "
    '[ ! -x "$wake" ] || devmem_owns_input=1 exec "$wake"'
)


class ConfigHooks:
    def __init__(self, repository: Repository) -> None:
        self._git = repository.git
        self._file = repository.common_dir / _FILE

    @cached_property
    def are_supported(self) -> bool:
        version = re.findall(r"\d+", self._git.run("version"))[:2]
        return tuple(map(int, version)) >= _FIRST_VERSION

    def write(self, names: Sequence[str]) -> None:
        command = _COMMAND.replace('"', '\\"')
        sections = (
            f'[hook "devmem-{name}"]\n\tevent = {name}\n\tcommand = "{command} {name}"\n'
            for name in names
        )
        write_atomic(self._file, "".join(sections))
        if not self._is_included():
            self._git.run("config", "--local", "--add", "include.path", _FILE)

    def remove(self) -> list[str]:
        if self._is_included():
            self._git.run(
                "config", "--local", "--fixed-value", "--unset-all", "include.path", _FILE
            )
        names = re.findall(r"event = (.+)", read_text(self._file) or "")
        self._file.unlink(missing_ok=True)
        return names

    def active(self) -> dict[str, str]:
        """For each hook, the commands that git would run, as one text."""
        rows = self._git.ask("config", "--get-regexp", r"^hook\..*\.command$") or ""
        commands = dict(re.findall(r"(?m)^hook\.(.+?)\.command (.*)$", rows))
        if not (commands and self.are_supported):
            return {}
        # Git's own list, because it knows which are disabled.
        labels = {name: (self._git.ask("hook", "list", name) or "").splitlines() for name in HOOKS}
        return {name: "\n".join(commands.get(each, "") for each in labels[name]) for name in HOOKS}

    def _is_included(self) -> bool:
        included = self._git.ask("config", "--local", "--get-all", "include.path") or ""
        return _FILE in included.splitlines()
