"""Folders: those above a file, and those that a package manager fetched or a build made."""

from collections.abc import Iterator
from posixpath import dirname

NEVER_SOURCE = frozenset(
    {"node_modules", "bower_components", "jspm_packages", ".pnpm-store", "Pods", "site-packages"}
    | {".venv", ".tox", ".nox", ".eggs", "__pycache__", ".mypy_cache", ".pytest_cache"}
    | {".ruff_cache", "htmlcov", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache"}
    | {".gradle", ".terraform", ".dart_tool", "_build", "CMakeFiles"}
)
# Below `src/` these are as likely to name a part of the product.
_SELDOM_SOURCE = frozenset(
    {"build", "dist", "out", "target", "obj", "coverage"}
    | {"venv", "vendor", "_vendor", "third_party"}
)


def is_build_folder(folder: str) -> bool:
    """Whether `folder` is, or lies within, a dependency or build folder."""
    names = folder.split("/")
    outside_src = names[: names.index("src")] if "src" in names else names
    return not (NEVER_SOURCE.isdisjoint(names) and _SELDOM_SOURCE.isdisjoint(outside_src))


def upwards(folder: str) -> Iterator[str]:
    """From `folder` itself to the root, which is ""."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def folders_above(path: str) -> Iterator[str]:
    return upwards(dirname(path))
