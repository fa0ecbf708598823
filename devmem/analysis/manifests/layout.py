"""Finding the package that a file belongs to, and naming its files on a command line."""

import re
import shlex
from collections.abc import Callable, Collection, Iterable, Sequence
from posixpath import dirname, join

from msgspec import Struct

from devmem.analysis.folders import folders_above, upwards
from devmem.records.project import Manifest

MOST_ARGUMENTS = 6


class Layout(Struct, frozen=True):
    """A repository's files. A folder is a path without a final slash; the root is empty."""

    tree: Collection[str]
    read: Callable[[str], Manifest | None]

    def has(self, folder: str, *names: str) -> bool:
        return any(join(folder, name) in self.tree for name in names)

    def holds(self, folder: str, pattern: str) -> bool:
        """Whether a path at any depth below `folder` matches."""
        prefix, search = join(folder, ""), re.compile(pattern).search
        return any(path.startswith(prefix) and search(path, len(prefix)) for path in self.tree)

    def nearest(self, folder: str, *names: str) -> str | None:
        """The closest folder at or above `folder` that holds one of `names`."""
        return next((above for above in upwards(folder) if self.has(above, *names)), None)

    def manifests(self, folder: str, *names: str) -> list[Manifest]:
        paths = (join(folder, name) for name in names)
        return [found for path in paths if path in self.tree and (found := self.read(path))]

    def scripts(self, folder: str, *names: str) -> dict[str, str]:
        return {name: body for m in self.manifests(folder, *names) for name, body in m.scripts}

    def dependencies(self, folder: str, *names: str) -> set[str]:
        """Those of the folders above too, where a workspace keeps its tools."""
        manifests = (m for above in upwards(folder) for m in self.manifests(above, *names))
        return {dependency.name.lower() for m in manifests for dependency in m.dependencies}


def relative(path: str, folder: str) -> str:
    return path[len(folder) + 1 :] if folder else path


def guarded(path: str) -> str:
    """So that it is not taken for an option, or for a file of options."""
    return f"./{path}" if path.startswith(("-", "@")) else path


def collapsed(files: Sequence[str], limit: int = MOST_ARGUMENTS) -> list[str]:
    """The files, or their folders if there are too many. Empty means everything."""
    paths = set(files)
    if len(paths) > limit:
        paths = _outermost({dirname(path) for path in paths})
    while len(paths) > limit:
        depth = max(path.count("/") for path in paths)
        paths = _outermost({dirname(p) if p.count("/") == depth else p for p in paths})
    return [guarded(path) for path in sorted(paths) if path]


def command(folder: str, program: str, arguments: Iterable[str] = ()) -> str:
    """`program` is ours and is not quoted. The subshell leaves the reader at the root."""
    line = " ".join([program, *map(shlex.quote, arguments)])
    return f"(cd {shlex.quote(guarded(folder))} && {line})" if folder else line


def _outermost(folders: set[str]) -> set[str]:
    return {f for f in folders if not f or folders.isdisjoint(folders_above(f))}
