"""Look-ups over the paths of a tree. Each table is built when it is first needed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from posixpath import dirname

Table = dict[str, list[str]]


class FileIndex:
    def __init__(self, paths: Collection[str]) -> None:
        self._paths = paths
        self._derived: dict[object, Table] = {}

    def derived(self, build: Callable[["FileIndex"], Table]) -> Table:
        """A language's own table, built once."""
        if build not in self._derived:
            self._derived[build] = build(self)
        return self._derived[build]

    @cached_property
    def files(self) -> Collection[str]:
        return self._paths if isinstance(self._paths, set | frozenset | dict) else set(self._paths)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        table = defaultdict(list)
        for path in self._paths:
            table[path.rpartition("/")[2]].append(path)
        return table

    @cached_property
    def _suffixes_by_folder(self) -> dict[str, set[str]]:
        table = defaultdict(set)
        for path in self._paths:
            folder, _, name = path.rpartition("/")
            table[folder].add(name.rpartition(".")[2])
        return table

    def first(self, candidates: Iterable[str]) -> str:
        return next((path for path in candidates if path in self.files), "")

    def ending_with(self, tail: str) -> list[str]:
        named = self._by_name.get(tail.rpartition("/")[2], [])
        return [path for path in named if path == tail or path.endswith(f"/{tail}")]

    def folder_holds(self, folder: str, suffix: str) -> bool:
        return suffix in self._suffixes_by_folder.get(folder, ())

    def folders_holding(self, suffix: str) -> list[str]:
        return [folder for folder, held in self._suffixes_by_folder.items() if suffix in held]


def folders_above(path: str) -> Iterator[str]:
    """From the file's own folder up to the root, which is ""."""
    while path.strip("/"):
        path = dirname(path)
        yield path


def nearest(importer: str, candidates: Sequence[str]) -> str:
    """The candidate that shares the longest folder with the importer, or "" if there is a tie."""
    for folder in folders_above(importer):
        if within := [path for path in candidates if not folder or path.startswith(f"{folder}/")]:
            return within[0] if len(within) == 1 else ""
    return ""
