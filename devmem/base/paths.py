"""Where devmem keeps its own things."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def folder_named(variable: str, default: str | Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def home() -> Path:
    return folder_named("DEVMEM_HOME", "~/.devmemory")


def cache_dir() -> Path:
    """Holds only what can be made again."""
    return folder_named("DEVMEM_CACHE", home() / "cache")


def is_ours(path: str) -> bool:
    """Of a path in a repository: whether it is a team memory or setting, and so not the project."""
    return path.startswith(".devmemory/")


def resource_dir(name: str) -> Path:
    """`hooks` or `templates`: inside the package in a wheel, beside it in a checkout."""
    shipped = _PACKAGE / name
    return shipped if shipped.is_dir() else _PACKAGE.parent / name
