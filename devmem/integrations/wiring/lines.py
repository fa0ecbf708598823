"""The lines by which someone else's hook calls devmem, and where each manager wants them."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from devmem.integrations.wiring.managers import (
    lefthook_configs,
    manager_of,
    spot_beside_framework,
    uncommented,
)

_CALL = 'sh "$(git rev-parse --git-common-dir)/devmem/wake"'


class Addition(Struct, frozen=True):
    file: str
    how: str
    lines: tuple[str, ...]


def shell_line(name: str) -> str:
    """Silent without devmem, reads no input, and leaves `$?` as it was."""
    return f'(s=$?; {_CALL} {name} "$@" 2>/dev/null || true; exit $s)'


def has_line(root: Path, hook: Path) -> bool:
    """Whether the files that people write for this hook call devmem."""
    is_lefthooks = manager_of(hook) == "lefthook"
    files = lefthook_configs(root) if is_lefthooks else [written_by_hand(hook)]
    text = "\n".join(map(uncommented, files))
    named = re.findall(r"""/devmem/wake[\\"']* *((?:pre|post)-\w+)?""", text)
    # A call that names no hook wakes the worker, which is enough for all but a push.
    return hook.name in named or ("" in named and hook.name != "pre-push")


def written_by_hand(hook: Path) -> Path:
    if manager_of(hook) == "husky":
        return hook.parent.parent / hook.name
    return spot_beside_framework(hook)


def additions_for(root: Path, hooks: Sequence[Path]) -> list[Addition]:
    lefthooks = [hook.name for hook in hooks if manager_of(hook) == "lefthook"]
    additions = [_for_script(root, hook) for hook in hooks if hook.name not in lefthooks]
    return [*additions, _for_lefthook(root, lefthooks)] if lefthooks else additions


def _for_script(root: Path, hook: Path) -> Addition:
    file, line = written_by_hand(hook), shell_line(hook.name)
    shown = _shown(root, file)
    if manager_of(hook) == "husky":
        then = "" if hook.exists() else ", then run `npx husky`"
        return Addition(shown, f"Put this at the top of {shown}{then}", (line,))
    if file.exists():
        return Addition(shown, f"Put this below the first line of the executable {shown}", (line,))
    return Addition(shown, f"Create {shown} with this, and make it executable", ("#!/bin/sh", line))


def _for_lefthook(root: Path, names: Sequence[str]) -> Addition:
    """lefthook merges its local file into the team's, which has these hooks' keys already."""
    configs = lefthook_configs(root)
    local = [file for file in configs if "-local" in file.stem and file.suffix in (".yml", ".yaml")]
    main = configs[0] if configs else root / "lefthook.yml"
    shown = _shown(root, local[0] if local else main.with_name(f"{main.stem}-local.yml"))
    lines = []
    for name in names:
        lines += [f"{name}:", "  commands:", "    devmem:"]
        arguments = "" if name == "post-commit" else " '{1}'"
        if name == "pre-push":
            # Without files of its own, a command is skipped when HEAD has nothing to push.
            lines.append(f"      files: echo {_shown(root, main)}")
            arguments += " {files}"
        lines.append(f"      run: {_CALL} {name}{arguments} 2>/dev/null || true")
    how = f"Merge this into {shown}" if local else f"Create {shown} with this"
    return Addition(shown, how, tuple(lines))


def _shown(root: Path, file: Path) -> str:
    return (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()
