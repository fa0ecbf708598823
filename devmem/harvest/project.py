"""Which folders on this machine are one project."""

import os
from collections.abc import Collection
from pathlib import Path

from devmem.base.files import read_text
from devmem.git.repository import Repository


def project_roots(repository: Repository) -> tuple[str, ...]:
    """All its work trees. `Repository.worktree_roots` would cost a process."""
    roots = {repository.root}
    if repository.common_dir.name == ".git":
        roots.add(repository.common_dir.parent)
    for git_dir in repository.heads().values():
        if link := read_text(git_dir / "gitdir"):
            roots.add((git_dir / link.strip()).parent)
    return tuple(sorted({os.path.realpath(root) for root in roots}))


def work_tree_of(folder: Path) -> Path | None:
    return next((up for up in (folder, *folder.parents) if os.path.lexists(up / ".git")), None)


def belongs(folder: str, roots: Collection[str]) -> bool:
    """Another repository inside a work tree is another project."""
    if "\0" in folder or not Path(folder).is_absolute():
        return False
    return str(work_tree_of(Path(os.path.realpath(folder)))) in roots
