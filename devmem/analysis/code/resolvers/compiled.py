"""Java, C, C++ and C#."""

from collections import defaultdict
from collections.abc import Iterable
from posixpath import basename, dirname, join, normpath, splitext

from devmem.analysis.code.resolvers.file_index import FileIndex, nearest
from devmem.analysis.folders import upwards
from devmem.records.code import Import


def java(index: FileIndex, importer: str, found: Import) -> Iterable[str]:
    segments = found.module.split(".")
    # What follows the first capital is a nested class.
    end = next((i + 1 for i, name in enumerate(segments) if name[:1].isupper()), 0)
    tail = "/".join(segments[: end or None])
    if end:
        return [nearest(importer, index.ending_with(f"{tail}.java"))]
    return [nearest(importer, index.derived(_packages).get(tail, []))]


def _packages(index: FileIndex) -> dict[str, list[str]]:
    """Each folder of Java files, under every ending of its path."""
    table = defaultdict(list)
    for folder in index.folders_holding("java"):
        names = folder.split("/")
        for start in range(len(names)):
            table["/".join(names[start:])].append(f"{folder}/")
    return table


def c(index: FileIndex, importer: str, found: Import) -> Iterable[str]:
    name, quoted = found.module.strip("<>"), not found.module.startswith("<")
    if quoted and (beside := index.first([normpath(join(dirname(importer), name))])):
        return [beside]
    candidates = index.ending_with(name)
    if not quoted:  # A project's own `compat/time.h` is not `<time.h>`.
        candidates = [
            p
            for p in candidates
            if f"/{p}".endswith(f"/include/{name}") or ("/" in name and not name.startswith("sys/"))
        ]
    return [name if name in candidates else nearest(importer, candidates)]


def csharp(index: FileIndex, importer: str, found: Import) -> Iterable[str]:
    owner, _, name = found.module.rpartition(".")
    if folder := nearest(importer, index.derived(_namespaces).get(found.module, [])):
        return [folder]
    return [
        index.first(f"{folder}{name}.cs" for folder in index.derived(_namespaces).get(owner, []))
    ]


def may_be_own_namespace(index: FileIndex, name: str) -> bool:
    """A namespace need not follow its folder, but seldom leaves the project's first word."""
    return name.partition(".")[0] in index.derived(_first_words)


def _first_words(index: FileIndex) -> dict[str, list[str]]:
    table = defaultdict(list)
    for namespace in index.derived(_namespaces):
        table[namespace.partition(".")[0]].append(namespace)
    return table


def _namespaces(index: FileIndex) -> dict[str, list[str]]:
    """By convention a namespace is the project's name and then the folders below it."""
    # Of `Shop.csproj` and `Shop-net40.csproj`, the shorter comes last and wins.
    files = (path for path in index.files if path.endswith(".csproj"))
    ordered = sorted(files, key=lambda path: (-len(path), path))
    projects = {dirname(path): splitext(basename(path))[0] for path in ordered}
    table = defaultdict(list)
    for folder in index.folders_holding("cs"):
        root = next((above for above in upwards(folder) if above in projects), None)
        if root is None:
            name = folder.removeprefix("src/")
        else:
            name = join(projects[root], folder[len(root) :].strip("/"))
        table[name.strip("/").replace("/", ".")].append(f"{folder or '.'}/")
    return table
