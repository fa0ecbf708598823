"""The difference between two lists of dependencies."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from devmem.records.project import Dependency, DependencyChange

_FIRST_CALENDAR_VERSION = 1990


def compare(
    old: Sequence[Dependency], new: Sequence[Dependency], ecosystem: str
) -> tuple[DependencyChange, ...]:
    """Run-time dependencies come first. One package can be there in several versions."""
    names: dict[tuple[str, str], str] = {}
    versions: dict[tuple[str, str], tuple[set[str], set[str]]] = {}
    direct = [{_identity(each.name, ecosystem) for each in s if not each.group} for s in (old, new)]
    on_one_side = direct[0] ^ direct[1]
    for side, dependencies in enumerate((old, new)):
        for dependency in dependencies:
            key = dependency.group, _identity(dependency.name, ecosystem)
            # A Go module that gains or loses `// indirect` is needed just as before.
            if key[0] == "indirect" and key[1] in on_one_side:
                key = "", key[1]
            names[key] = dependency.name
            versions.setdefault(key, (set(), set()))[side].add(dependency.version)
    changes = []
    for key in sorted(versions):
        before, after = versions[key]
        if {v.replace(" ", "") for v in before} == {v.replace(" ", "") for v in after}:
            continue
        if before - after and after - before:
            before, after = before - after, after - before
        majors = _highest_major(before), _highest_major(after)
        crosses = None not in majors and majors[0] != majors[1]
        changes.append(
            DependencyChange(names[key], _joined(before), _joined(after), key[0], crosses)
        )
    return tuple(changes)


def net_changes(changes: Iterable[DependencyChange]) -> tuple[DependencyChange, ...]:
    """One for each package. One that only moved between files or groups has not changed."""
    merged: dict[tuple[str, bool], DependencyChange] = {}
    for each in changes:
        key = each.name.lower().replace("_", "-"), not each.group
        first = merged.setdefault(key, each)
        merged[key] = replace(
            first,
            before=each.before if first.before is None else first.before,
            after=each.after if first.after is None else first.after,
            major=first.major or each.major,
        )
    return tuple(each for each in merged.values() if each.before != each.after)


def _identity(name: str, ecosystem: str) -> str:
    if ecosystem == "python":
        return re.sub(r"[-_.]+", "-", name).lower()
    if ecosystem == "go":  # A new major version has a new module path.
        return re.sub(r"[/.]v\d++$", "", name)
    return name


def _joined(versions: set[str]) -> str | None:
    return ", ".join(sorted(filter(None, versions))) if versions else None


def _highest_major(versions: set[str]) -> int | None:
    return max((major for v in versions if (major := _major(v)) is not None), default=None)


def _major(version: str) -> int | None:
    """Of the lower bound, if there is one. A hash, a URL or a date has none."""
    bounds = sorted(version.split(","), key=lambda bound: bound.strip().startswith(("<", "!")))
    match = re.match(r"[\s<>=~^v\[(]*+(\d{1,4})\b", bounds[0])
    return int(match[1]) if match and int(match[1]) < _FIRST_CALENDAR_VERSION else None
