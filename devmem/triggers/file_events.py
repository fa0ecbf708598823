"""Tells which files of a work tree are being edited, apart from those that are ignored."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from watchfiles import Change, watch

from devmem.base.errors import DevmemError, describe
from devmem.base.globs import matcher
from devmem.base.text import to_text
from devmem.git.ignoring import ignored_among, ignored_folders
from devmem.git.repository import Repository
from devmem.store.view_folder import FOLDER

_TICK_MS = 500
# Elsewhere the system watches a whole tree at once. Here each folder takes one of a limited
# number of watches, so node_modules must not be given any.
_BY_FOLDER = sys.platform == "linux"


class FileEvents:
    def __init__(self, repository: Repository, exclusions: Sequence[str]) -> None:
        self._repository = repository
        self._is_excluded = matcher([".git", f"/{FOLDER}", *exclusions])
        self._ignored: set[str] = set()

    def batches(self) -> Iterator[list[str]]:
        """Without end, and an empty one for each moment of quiet."""
        while True:
            try:
                with suppress(FileNotFoundError):  # a folder went between listing and watching
                    yield from self._until_folders_change()
            except (OSError, RuntimeError) as error:
                raise DevmemError(_explained(self._repository.root, error)) from error
            yield []

    def _until_folders_change(self) -> Iterator[list[str]]:
        root = self._repository.root
        self._ignored = ignored_folders(self._repository)
        for changes in watch(
            *(self._folders() if _BY_FOLDER else [root]),
            recursive=not _BY_FOLDER,
            watch_filter=None,
            step=_TICK_MS // 2,
            debounce=_TICK_MS,
            rust_timeout=_TICK_MS,
            yield_on_timeout=True,
        ):
            paths = self._heeded(self._from_root(path) for _, path in changes)
            yield paths
            added = {self._from_root(path) for change, path in changes if change == Change.added}
            has_new_folder = any((root / path).is_dir() for path in added.intersection(paths))
            if has_new_folder or any(path.endswith(".gitignore") for path in paths):
                return

    def _folders(self) -> Iterator[str]:
        """No link is followed, and no other repository entered."""
        root = str(self._repository.root)
        for folder, names, files in os.walk(root):
            if folder != root and ".git" in (*names, *files):
                names.clear()
                continue
            prefix = self._from_root(folder) + "/" if folder != root else ""
            names[:] = [name for name in names if not self._is_passed_over(prefix + name)]
            if to_text(os.fsencode(folder)) == folder:  # the library takes only names in UTF-8
                yield folder

    def _heeded(self, paths: Iterable[str]) -> list[str]:
        unknown = {path for path in paths if not self._is_passed_over(path)}
        self._ignored |= ignored_among(self._repository, unknown)
        return sorted(unknown - self._ignored)

    def _is_passed_over(self, path: str) -> bool:
        ways = (path, *(each.as_posix() for each in Path(path).parents))
        return self._is_excluded(path) or not self._ignored.isdisjoint(ways)

    def _from_root(self, path: str) -> str:
        return Path(os.path.relpath(path, self._repository.root)).as_posix()


def _explained(root: Path, error: Exception) -> str:
    cause = describe(error).removeprefix(f"{type(error).__name__}: ")
    if "limit" in cause:
        cause = (
            "the system has no file watches left. Raise the sysctl fs.inotify.max_user_watches, "
            "or have git ignore large folders."
        )
    elif "Too many open files" in cause:
        cause = "too many programs watch files. Raise the sysctl fs.inotify.max_user_instances."
    return f"Cannot watch {root}: {cause}"
