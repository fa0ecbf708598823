"""The line of git's info/exclude that keeps Claude Code's personal settings out of commits."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from devmem.base.files import read_text
from devmem.git.repository import Repository
from devmem.integrations.agents.hook_entries import has_hooks
from devmem.integrations.agents.paragraphs import with_paragraph, without_paragraph
from devmem.integrations.agents.places import LOCAL_SETTINGS
from devmem.integrations.agents.settings_file import SettingsFile

_REMARK = "# Added by devmem, whose hooks in this file name a path of this machine."
_LINES = re.compile(rf"{re.escape(_REMARK)}\r?\n/{re.escape(LOCAL_SETTINGS)}(?=\r?\n|\Z)")


def with_exclusion(settings: SettingsFile, repository: Repository) -> SettingsFile | None:
    """None if someone has decided already: by a commit, or by a pattern for or against."""
    excludes = _excludes(repository)
    if (
        excludes is None
        or settings.target != repository.root.resolve() / LOCAL_SETTINGS
        or repository.tracked(LOCAL_SETTINGS)
        or repository.git.ask("check-ignore", "--verbose", "--", LOCAL_SETTINGS)
    ):
        return None
    excludes.text = with_paragraph(excludes.text, f"{_REMARK}\n/{LOCAL_SETTINGS}")
    return excludes


def without_exclusion(
    repository: Repository, edited: Mapping[Path, SettingsFile]
) -> SettingsFile | None:
    """None if there is none of ours, or hooks still need it. All work trees share it."""
    excludes = _excludes(repository)
    if not (excludes and (lines := _LINES.search(excludes.text))):
        return None
    for root in {repository.root, *repository.worktree_roots()}:
        file = Path(os.path.realpath(root / LOCAL_SETTINGS))
        stored = read_text(file) if file.is_file() else None
        if has_hooks(edited[file].text if file in edited else stored or ""):
            return None
    excludes.text = without_paragraph(excludes.text, *lines.span())
    return excludes


def _excludes(repository: Repository) -> SettingsFile | None:
    """None if it cannot be changed, as in a sandbox. The hooks then name no path."""
    path = repository.common_dir / "info/exclude"
    is_writable = all(os.access(up, os.W_OK) for up in (path, *path.parents[:2]) if up.exists())
    if not is_writable or (os.path.lexists(path) and not path.is_file()):
        return None
    excludes = SettingsFile(path, None)
    excludes.mode = 0o666
    return excludes
