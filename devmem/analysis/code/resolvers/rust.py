"""Rust modules and workspace crates."""

from collections import defaultdict
from collections.abc import Iterable
from posixpath import basename, dirname, join

from devmem.analysis.code.resolvers.file_index import FileIndex, nearest
from devmem.analysis.folders import folders_above
from devmem.records.code import Import

_CRATE_ROOTS = ("lib.rs", "main.rs")
_COMMON_CRATES = {"std", "core", "alloc", "test", "regex", "log", "http", "url", "time", "pcre2"}
_RUST_TARGET_FOLDERS = ("tests", "examples", "benches")


def rust(index: FileIndex, importer: str, found: Import) -> Iterable[str]:
    first, *segments = found.module.split("::")
    start = importer
    if first == "crate":
        start = _crate_root(index, importer)
    elif first == "super":
        segments.insert(0, first)
    elif first != "self":
        start = _rust_child(index, importer, first) or _workspace_crate(index, importer, first)
    return [_rust_path(index, start, [*segments, name]) for name in found.names or ("",)]


def is_root_module(index: FileIndex, importer: str, name: str) -> bool:
    root = _crate_root(index, importer)
    return bool(root and _rust_child(index, root, name))


def _rust_path(index: FileIndex, file: str, segments: list[str]) -> str:
    for segment in segments:
        if not file:
            break
        if segment == "super":
            folder = dirname(dirname(file) if basename(file) == "mod.rs" else file)
            own = (join(folder, name) for name in ("mod.rs", *_CRATE_ROOTS))
            file = index.first([f"{folder}.rs", *own])
        elif inner := _rust_child(index, file, segment):
            file = inner
        else:
            break
    return file


def _rust_child(index: FileIndex, file: str, name: str) -> str:
    folder = dirname(file)
    owns_folder = basename(file) in ("mod.rs", *_CRATE_ROOTS) or _is_rust_target(index, file)
    stem = join(folder if owns_folder else file.removesuffix(".rs"), name)
    return index.first([f"{stem}.rs", f"{stem}/mod.rs"])


def _is_rust_target(index: FileIndex, file: str) -> bool:
    folder = dirname(file)
    beside_manifest = join(dirname(folder), "Cargo.toml") in index.files
    return folder.endswith("src/bin") or (
        basename(folder) in _RUST_TARGET_FOLDERS and beside_manifest
    )


def _crate_root(index: FileIndex, importer: str) -> str:
    if basename(importer) in _CRATE_ROOTS or _is_rust_target(index, importer):
        return importer
    folders = folders_above(importer)
    return index.first(join(folder, name) for folder in folders for name in _CRATE_ROOTS)


def _crates(index: FileIndex) -> dict[str, list[str]]:
    """Library roots by the names that their folders suggest."""
    table = defaultdict(list)
    for path in index.ending_with("src/lib.rs"):
        table[basename(dirname(dirname(path))).replace("-", "_")].append(path)
    return table


def _workspace_crate(index: FileIndex, importer: str, name: str) -> str:
    # Beside `crates/grep`, the folder `crates/regex` is `grep_regex`, and `regex` the public one.
    crates = index.derived(_crates)
    parent, _, rest = name.partition("_")
    if name not in crates and parent in crates:
        return nearest(importer, crates.get(rest, []))
    return "" if name in _COMMON_CRATES else nearest(importer, crates.get(name, []))
