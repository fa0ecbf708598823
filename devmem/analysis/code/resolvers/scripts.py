"""Python, JavaScript, Ruby and PHP."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from posixpath import basename, dirname, join, normpath, splitext
from sys import stdlib_module_names

from devmem.analysis.code.resolvers.file_index import FileIndex, nearest
from devmem.analysis.folders import folders_above
from devmem.records.code import Import

_PYTHON_FORMS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_SCRIPT_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json")
_COMPILED_FROM = {
    ".js": (".ts", ".tsx", ".d.ts"),
    ".jsx": (".tsx",),
    ".mjs": (".mts", ".d.mts"),
    ".cjs": (".cts", ".d.cts"),
}
_SOURCE_ALIASES = ("@/", "~/")
# Their classes are often wrapped by local ones of the same name.
_COMMON_VENDORS = {"Psr", "Symfony", "Illuminate", "Doctrine", "PHPUnit"}


def python(index: FileIndex, importer: str, found: Import) -> Iterable[str]:
    dotted = found.module.lstrip(".")
    if dots := len(found.module) - len(dotted):
        root = next(iter([*folders_above(importer)][dots - 1 :]), None)
    else:
        root = python_root(index, importer, dotted.partition(".")[0])
    if root is None:
        return []
    base = join(root, *dotted.split(".")).rstrip("/")
    module = _python_file(index, base)
    return [_python_file(index, join(base, name)) or module for name in found.names] or [module]


def _python_file(index: FileIndex, stem: str) -> str:
    return index.first((stem + form).lstrip("/") for form in _PYTHON_FORMS)


def python_root(index: FileIndex, importer: str, top: str) -> str | None:
    """The folder on the import path that holds a top-level name."""
    if top in stdlib_module_names:
        return None
    for folder in folders_above(importer):
        for root in (folder, join(folder, "src"), join(folder, "lib")):
            stem = join(root, top)
            is_root = not root or join(root, "__init__.py") not in index.files
            is_there = _python_file(index, stem) or index.folder_holds(stem, "py")
            # A folder without __init__.py loses to an installed package, so it counts only
            # where a project keeps its own.
            is_weak = not _python_file(index, stem) and root not in ("", "src")
            if is_root and is_there and not is_weak and f"{stem}.py" != importer:
                return root
    packages = [
        path
        for path in index.ending_with(f"{top}/__init__.py")
        if join(root := dirname(dirname(path)), "__init__.py") not in index.files
        and (basename(root) == "src" or _is_python_project(index, root))
    ]
    return dirname(dirname(path)) if (path := nearest(importer, packages)) else None


def _is_python_project(index: FileIndex, folder: str) -> bool:
    return bool(index.first(join(folder, name) for name in ("pyproject.toml", "setup.py")))


def javascript(index: FileIndex, importer: str, found: Import) -> Iterable[str]:
    module = found.module.partition("?")[0]
    if module.startswith("."):
        bases = [normpath(join(dirname(importer), module))]
    elif module.startswith(_SOURCE_ALIASES):
        roots = (join(folder, sub) for folder in folders_above(importer) for sub in ("src", ""))
        bases = [join(root, module[2:]) for root in roots]
    else:
        return []
    candidates = []
    for base in bases:
        stem, suffix = splitext(base)
        candidates += [base, *(stem + source for source in _COMPILED_FROM.get(suffix, ()))]
        starts = (
            [normpath(f"{base}/index")] if module.endswith(("/", ".")) else [base, f"{base}/index"]
        )
        candidates += [start + suffix for start in starts for suffix in _SCRIPT_SUFFIXES]
    return [index.first(candidates)]


def ruby(index: FileIndex, importer: str, found: Import) -> Iterable[str]:
    name = f"{found.module.removesuffix('.rb')}.rb"
    if name.startswith("."):
        return [index.first([normpath(join(dirname(importer), name))])]
    roots = ("lib", "spec", "test")
    return [
        next(
            filter(
                None, (nearest(importer, index.ending_with(f"{root}/{name}")) for root in roots)
            ),
            "",
        )
    ]


def php(index: FileIndex, importer: str, found: Import) -> Iterable[str]:
    if "." in found.module:
        return [index.first([normpath(join(dirname(importer), found.module)), found.module])]
    segments = found.module.split("\\")
    # PSR-4 maps up to three leading segments to a folder, which is nearly always one of these.
    for dropped in range(min(len(segments), 4) if len(segments) > 1 else 0):
        tail = "/".join(segments[dropped:]) + ".php"
        roots = ["src/", "lib/", "app/", "tests/"] if dropped else [""]
        candidates = [path for root in roots for path in index.ending_with(root + tail)]
        if candidates and (not dropped or segments[0] not in _COMMON_VENDORS):
            return [nearest(importer, candidates)]
    return []


def is_php_folder(index: FileIndex, namespace: str) -> bool:
    """Whether PHP files lie below folders that are named after a namespace of one or two words."""
    return namespace in index.derived(_php_namespaces)


def _php_namespaces(index: FileIndex) -> dict[str, list[str]]:
    table = defaultdict(list)
    for folder in index.folders_holding("php"):
        names = folder.split("/")
        for namespace in (*names, *map("\\".join, pairwise(names))):
            table[namespace].append(folder)
    return table
