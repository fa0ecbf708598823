"""Look-ups over the paths of a tree. Each table is built when it is first needed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from devmem.analysis.folders import folders_above

Table = dict[str, list[str]]


class FileIndex:
    def __init__(self, paths: Iterable[str]) -> None:
        self.files = frozenset(paths)
        self._endings: Table = {}
        self._derived: dict[object, Table] = {}

    def derived(self, build: Callable[["FileIndex"], Table]) -> Table:
        """A language's own table, built once."""
        if build not in self._derived:
            self._derived[build] = build(self)
        return self._derived[build]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        table = defaultdict(list)
        for path in self.files:
            table[path.rpartition("/")[2]].append(path)
        return table

    @cached_property
    def _suffixes_by_folder(self) -> dict[str, set[str]]:
        table = defaultdict(set)
        for path in self.files:
            folder, _, name = path.rpartition("/")
            table[folder].add(name.rpartition(".")[2])
        return table

    def first(self, candidates: Iterable[str]) -> str:
        return next((path for path in candidates if path in self.files), "")

    def ending_with(self, tail: str) -> list[str]:
        # Thousands of files may be called `__init__.py`, and most files import the same few things.
        if tail not in self._endings:
            named = self._by_name.get(tail.rpartition("/")[2], [])
            self._endings[tail] = [path for path in named if f"/{path}".endswith(f"/{tail}")]
        return self._endings[tail]

    def folder_holds(self, folder: str, suffix: str) -> bool:
        return suffix in self._suffixes_by_folder.get(folder, ())

    def folders_holding(self, suffix: str) -> list[str]:
        return [folder for folder, held in self._suffixes_by_folder.items() if suffix in held]


def nearest(importer: str, candidates: Sequence[str]) -> str:
    """The candidate that shares the longest folder with the importer, or "" if there is a tie."""
    for folder in folders_above(importer):
        if within := [path for path in candidates if not folder or path.startswith(f"{folder}/")]:
            return within[0] if len(within) == 1 else ""
    return ""
