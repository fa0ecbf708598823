"""Recognises manifests and lock files, reads them, and says what a commit changed in them."""

import re
from collections.abc import Callable

from msgspec import DecodeError
from msgspec.structs import replace

from devmem.analysis.manifests import (
    dotnet,
    go,
    javascript,
    jvm,
    native,
    php,
    python,
    ruby,
    rust,
    tooling,
)
from devmem.analysis.manifests.compare import compare
from devmem.analysis.manifests.locks import SCANNERS
from devmem.records.project import Dependency, DependencyChange, Manifest

_Reader = Callable[[str, str], Manifest]

_BY_NAME: dict[str, _Reader] = {
    "pyproject.toml": python.read_pyproject,
    "setup.cfg": python.read_setup_cfg,
    "setup.py": python.read_setup_py,
    "package.json": javascript.read_package_json,
    "Cargo.toml": rust.read_cargo_toml,
    "go.mod": go.read_go_mod,
    "Gemfile": ruby.read_gemfile,
    "composer.json": php.read_composer_json,
    "pom.xml": jvm.read_pom,
    "build.gradle": jvm.read_gradle,
    "build.gradle.kts": jvm.read_gradle,
    "libs.versions.toml": jvm.read_version_catalog,
    "Directory.Packages.props": dotnet.read_msbuild,
    "CMakeLists.txt": native.read_cmake,
    "Makefile": native.read_makefile,
    ".pre-commit-config.yaml": tooling.read_pre_commit,
    ".pre-commit-config.yml": tooling.read_pre_commit,
}
_BY_PATTERN: dict[str, _Reader] = {
    r"(?:requirements/[^/]*|requirements[^/]*|[^/]*[-_]requirements)\.(?:txt|in)": (
        python.read_requirements
    ),
    r"[^/]*\.gemspec": ruby.read_gemspec,
    r"[^/]*\.(?:cs|fs|vb)proj": dotnet.read_msbuild,
    r"(?:Docker|Container)file(?:[.-][\w.-]++(?<!\.md)(?<!ignore))?|[^/]*\.[Dd]ockerfile": (
        tooling.read_dockerfile
    ),
    r"\.github/(?:workflows/[^/]*|actions/[^/]*/action)\.ya?ml": tooling.read_workflow,
}
_ANY_PATTERN = "(?:^|/)(?:" + "|".join(f"({pattern})" for pattern in _BY_PATTERN) + r")\Z"
_LOCK_NAMES = ("go.sum", "go.work.sum", "bun.lockb", "Package.resolved", "Cartfile.resolved")
_LOCK_ENDINGS = (
    *(".lock", ".locked", ".lockfile", ".lock.json", ".lock.hcl"),
    *("-lock.json", "-lock.yaml", "-lock.yml"),
)
# XML's ParseError is a SyntaxError. Python's own parser answers deep nesting with MemoryError.
_MALFORMED = (ValueError, SyntaxError, DecodeError, RecursionError, MemoryError)


def is_manifest(path: str) -> bool:
    return _reader(path) is not None


def is_lockfile(path: str) -> bool:
    name = path.rpartition("/")[2]
    return (
        name in SCANNERS
        or name in _LOCK_NAMES
        or name.endswith(_LOCK_ENDINGS)
        or (name.startswith("pylock.") and name.endswith(".toml"))
    )


def read_manifest(path: str, text: str) -> Manifest | None:
    """None if `path` is not a manifest, or `text` is malformed."""
    if not (reader := _reader(path)):
        return None
    try:
        manifest = reader(path, _normalised(text))
    except _MALFORMED:
        return None
    return replace(manifest, dependencies=tuple(dict.fromkeys(manifest.dependencies)))


def dependency_changes(path: str, old: str, new: str) -> tuple[DependencyChange, ...]:
    """An added or deleted file has an empty side. Nothing is said if a side is malformed."""
    if scan := SCANNERS.get(path.rpartition("/")[2]):
        try:
            was, now = (set(scan(_normalised(text)) if text else ()) for text in (old, new))
        except _MALFORMED:
            return ()
        touched = {name for name, _ in was ^ now}
        sides = ([Dependency(n, v, "locked") for n, v in s if n in touched] for s in (was, now))
        return compare(next(sides), next(sides), "")
    before, after = (read_manifest(path, t) if t else Manifest(path, "") for t in (old, new))
    if before is None or after is None:
        return ()
    return compare(before.dependencies, after.dependencies, after.ecosystem or before.ecosystem)


def _reader(path: str) -> _Reader | None:
    if reader := _BY_NAME.get(path.rpartition("/")[2]):
        return reader
    match = re.search(_ANY_PATTERN, path)
    return list(_BY_PATTERN.values())[match.lastindex - 1] if match and match.lastindex else None


def _normalised(text: str) -> str:
    # Scanning by pattern would take both sides of a conflict for dependencies.
    if "\n>>>>>>> " in text:
        raise ValueError("an unresolved merge conflict")
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n") if "\r" in text else text
