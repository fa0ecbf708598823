"""Which folders on this machine are one project."""

import os
from collections.abc import Collection
from pathlib import Path

from devmem.base.files import read_text
from devmem.git.repository import Repository
from devmem.harvest.agents import RULE_SUFFIXES, classify
from devmem.records.memory import Source


def project_roots(repository: Repository) -> tuple[str, ...]:
    """All its work trees. `Repository.worktree_roots` would cost a process."""
    roots = {repository.root}
    if repository.common_dir.name == ".git":
        roots.add(repository.common_dir.parent)
    for git_dir in repository.heads().values():
        if link := read_text(git_dir / "gitdir"):
            roots.add((git_dir / link.strip()).parent)
    return tuple(sorted({os.path.realpath(root) for root in roots}))


def root_of(source: Source) -> Path | None:
    """The work tree that holds it, unless it is one of the user's own files."""
    if source.scope == "global" or source.kind == "memory":
        return None
    # From above any link, which could lead into another work tree.
    path = Path(source.path)
    link = next((up for up in path.parents[:2] if up.is_symlink()), path)
    return _work_tree_of(link.parent)


def target_within(root: Path, file: Path) -> str | None:
    """Where `file` leads, from `root`. None if that is outside, or not an agent's kind of text."""
    root, target = Path(os.path.realpath(root)), Path(os.path.realpath(file))
    if not target.is_relative_to(root):
        return None
    path = target.relative_to(root).as_posix()
    return path if target.suffix in RULE_SUFFIXES or classify(path) else None


def belongs(folder: str, roots: Collection[str]) -> bool:
    """Another repository inside a work tree is another project."""
    if "\0" in folder or not Path(folder).is_absolute():
        return False
    return str(_work_tree_of(Path(os.path.realpath(folder)))) in roots


def _work_tree_of(folder: Path) -> Path | None:
    return next((up for up in (folder, *folder.parents) if os.path.lexists(up / ".git")), None)
