"""One line of ours in a hook that husky or lefthook generated, until they generate it again.

Wrapping theirs would not last any longer, and lefthook's second install would fail over it.
"""

import os
from pathlib import Path

from devmem.base.files import write_atomic
from devmem.git.repository import Repository
from devmem.integrations.wiring.lines import shell_line
from devmem.integrations.wiring.managers import manager_of

_TAG = b" # added by `devmem install`\n"


def is_private_stub(repository: Repository, hook: Path) -> bool:
    """Generated, of this clone alone, and out of git's sight."""
    if manager_of(hook) not in ("husky", "lefthook") or hook.is_symlink():
        return False
    if not os.access(hook, os.X_OK):
        return False
    if hook.is_relative_to(repository.common_dir.resolve()):
        return True
    # Fails for a tracked file, and for one outside the work tree.
    return repository.git.ask("check-ignore", "--quiet", "--", str(hook)) is not None


def has_our_line(hook: Path) -> bool:
    return hook.is_file() and _TAG in hook.read_bytes()


def add_our_line(hook: Path) -> None:
    first, *rest = _their_lines(hook)
    _rewrite(hook, [first, shell_line(hook.name).encode() + _TAG, *rest])


def remove_our_line(hook: Path) -> None:
    _rewrite(hook, _their_lines(hook))


def _their_lines(hook: Path) -> list[bytes]:
    return [line for line in hook.read_bytes().splitlines(keepends=True) if _TAG not in line]


def _rewrite(hook: Path, lines: list[bytes]) -> None:
    mode = hook.stat().st_mode
    write_atomic(hook, b"".join(lines), mode=0o777)
    hook.chmod(mode)
