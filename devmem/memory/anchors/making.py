"""Sets an anchor on the code as it is in the work tree."""

import os
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path

from msgspec.structs import replace

from devmem.analysis.code.languages import is_parsed
from devmem.base.errors import DevmemError
from devmem.base.text import counted
from devmem.git.objects import Objects
from devmem.git.repository import Repository
from devmem.memory.anchors.matching import fingerprinted, names_meant
from devmem.memory.anchors.setting import is_inside
from devmem.memory.anchors.source import Source, last_part
from devmem.memory.anchors.stamps import Disk
from devmem.memory.anchors.versions import Versions, WorkTree
from devmem.records.memory import Anchor
from devmem.redact.secret_files import is_secret_file

_MOST_SUGGESTED = 5


def make_anchor(
    repository: Repository, anchor: Anchor, is_excluded: Callable[[str], bool]
) -> Anchor:
    """`anchor`, whose path is from the root, with its fingerprint, its full name and HEAD."""
    path = _real_path(repository.root, anchor.path)
    for name in (anchor.path, path):
        if is_excluded(name):
            raise DevmemError(f"{name} is excluded from devmem, so nothing can be anchored to it.")
        if is_secret_file(name):
            raise DevmemError(f"Files like {name} hold secrets, so devmem does not read them.")
    disk = Disk(repository)
    anchor = replace(anchor, path=path, commit=disk.head)
    with Objects(repository) as objects:
        tree = WorkTree(Versions(repository, objects), disk)
        source, made = tree.file(path), fingerprinted(tree, anchor)
        if source and (problem := _problem(source, anchor)):
            raise DevmemError(problem)
        if made:
            return made
        if source:
            raise DevmemError(f"There is nothing on the lines {anchor}. Choose others.")
        if tree.has_folder(path):
            raise DevmemError(f"{path} is a folder, so it has no lines or symbols. Name a file.")
    raise DevmemError(f"There is no file {path} to read. Give its path from the repository's root.")


def _real_path(root: Path, path: str) -> str:
    """Where symlinks lead, because that is the code whose changes matter."""
    if is_inside(path):
        real = Path(os.path.relpath(os.path.realpath(root / path), root.resolve())).as_posix()
        if is_inside(real):
            return real
    raise DevmemError(f"{path} leads out of the work tree, so nothing can be anchored to it.")


def _problem(source: Source, anchor: Anchor) -> str | None:
    path = anchor.path
    if (anchor.lines or anchor.symbol) and source.size and not source.text:
        return f"{path} is binary or too big to read as text. Anchor to the whole file."
    if anchor.lines and anchor.lines[1] > len(source.lines):
        return f"{path} has only {counted(len(source.lines), 'line')}, so {anchor} is past its end."
    if not anchor.symbol:
        return None
    if not is_parsed(path):
        return f"devmem cannot find symbols in files like {path}. Use lines, as in {path}:12-20."
    if names := names_meant(source, anchor.symbol):
        choices = ", ".join(names[:_MOST_SUGGESTED])
        return f"{anchor} is ambiguous. Choose one of: {choices}." if names[1:] else None
    spellings = {last_part(name): name for name in source.symbols} | {n: n for n in source.symbols}
    near = dict.fromkeys(spellings[name] for name in get_close_matches(anchor.symbol, spellings))
    advice = f"Did you mean {' or '.join(near)}?" if near else f"Use lines, as in {path}:12-20."
    return f"{path} has no symbol {anchor.symbol}. {advice}"
