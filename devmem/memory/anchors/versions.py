"""The repository's files at one moment: in a commit, or in the work tree."""

from collections.abc import Collection
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial

from devmem.git.gateway import GitError
from devmem.git.objects import Objects
from devmem.git.repository import Repository
from devmem.git.trees import diff_trees, list_tree
from devmem.memory.anchors.setting import is_inside
from devmem.memory.anchors.source import Source
from devmem.memory.anchors.stamps import DIRECTORY, MAX_BYTES, MISSING, Disk, stand_in

_MOST_PARSED = 48


class Versions:
    """Shares parsed files between the moments that have them."""

    def __init__(self, repository: Repository, objects: Objects) -> None:
        self.repository, self.objects = repository, objects
        self.source = lru_cache(_MOST_PARSED)(partial(Source, names={}))
        self.blob = lru_cache(_MOST_PARSED)(self._blob)
        self.at = cache(partial(Committed, self))

    def _blob(self, path: str, blob: str) -> Source | None:
        size = self.objects.size(blob)
        if size is None:
            return None
        return self.source(path, stand_in(path, size) or self.objects.read(blob, MAX_BYTES) or b"")


class Committed:
    def __init__(self, versions: Versions, commit: str) -> None:
        self._versions, self.commit = versions, commit
        self._resolve, self.mentioning = cache(self._look_up), cache(self._search)

    def file(self, path: str) -> Source | None:
        blob = self._resolve(path)
        return self._versions.blob(path, blob) if blob and not self.has_folder(path) else None

    def has(self, path: str) -> bool:
        return bool(self._resolve(path))

    def has_folder(self, path: str) -> bool:
        return bool(self._resolve(path, "/"))

    def lacks(self, path: str) -> bool:
        """The commit has that file, but this clone has not downloaded it."""
        return self._versions.repository.is_partial and path in self.paths and not self.has(path)

    @cached_property
    def parent(self) -> "Committed":
        """The first. Before a root commit there is one with no files."""
        return self._versions.at(self._versions.objects.resolve(f"{self.commit}^") or "")

    @cached_property
    def changed(self) -> Collection[str]:
        """The paths that differ from `parent`."""
        repository, parent = self._versions.repository, self.parent.commit or None
        deltas = diff_trees(repository, parent, self.commit, similar=False)
        return dict.fromkeys(entry.path for delta in deltas for entry in delta.entries)

    @cached_property
    def paths(self) -> Collection[str]:
        return list_tree(self._versions.repository, self.commit) if self.commit else ()

    def _search(self, word: str) -> list[str]:
        if not (self.commit and word.isprintable()):
            return []
        search = ("grep", "-lzIwF", "--no-textconv", "-e", word, self.commit, "--")
        rows = (self._versions.repository.git.ask(*search) or "").split("\0")[:-1]
        return [row.partition(":")[2] for row in rows]

    def _look_up(self, path: str, ending: str = "") -> str | None:
        with suppress(GitError):  # git dies of a blob that a partial clone lacks
            if self.commit and is_inside(path):
                return self._versions.objects.resolve(f"{self.commit}:{path}{ending}")
        return None


class WorkTree:
    def __init__(self, versions: Versions, disk: Disk) -> None:
        self._versions, self._disk = versions, disk
        self.parent = versions.at(disk.head)

    def file(self, path: str) -> Source | None:
        if self.is_left_out(path):
            return self.parent.file(path)
        content = self._disk.read(path)
        return None if content is None else self._versions.source(path, content)

    def has_folder(self, path: str) -> bool:
        if self.is_left_out(path):
            return self.parent.has_folder(path)
        return is_inside(path) and self._disk.stamp(path) == DIRECTORY

    @property
    def changed(self) -> Collection[str]:
        return self._disk.uncommitted

    def is_left_out(self, path: str) -> bool:
        """By a sparse checkout, and not deleted."""
        if self._disk.stamp(path) != MISSING or not self._versions.repository.is_sparse:
            return False
        return not any(f"{changed}/".startswith(f"{path}/") for changed in self.changed)


Version = Committed | WorkTree
