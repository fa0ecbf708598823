"""The files of a project that a source's rules hold for."""

import re
from pathlib import Path

from devmem.harvest.agents import classify
from devmem.harvest.front_matter import Fields, first
from devmem.harvest.project import root_of
from devmem.records.memory import Source

_GLOB = re.compile(r"(?:\{[^{}]*\}|[^,])+")
_CHOICE = re.compile(r"\{([^{}]*)\}")
_EVERYTHING = frozenset({"*", "**", "**/*", "**/*.*", "*.*"})
_MAX_GLOBS = 100


def applies_to(source: Source, fields: Fields) -> tuple[str, ...]:
    folder, globs = _folder(source), _globs(fields)
    is_always = first(fields, "alwaysApply") == "true" or first(fields, "trigger") == "always_on"
    if is_always or not globs or not _EVERYTHING.isdisjoint(globs):
        return (folder,) if folder else ()
    if not folder:
        return tuple(globs)
    return tuple(each if each.startswith(f"{folder}/") else f"{folder}/{each}" for each in globs)


def _folder(source: Source) -> str:
    root = root_of(source)
    known = classify(Path(source.path).relative_to(root).as_posix()) if root else None
    return known.folder if known else ""


def _globs(fields: Fields) -> list[str]:
    """With `*.{js,ts}` spelled out, since not every matcher knows braces."""
    values = [value for name in ("globs", "applyTo", "paths") for value in fields.get(name, ())]
    pending = [
        glob.strip(" \"'")
        for value in values
        for glob in _GLOB.findall(value[1:-1] if value[0] + value[-1] == "[]" else value)
    ]
    globs: list[str] = []
    while pending and len(globs) < _MAX_GLOBS:
        glob = pending.pop(0)
        if choice := _CHOICE.search(glob[:500]):
            before, after = glob[: choice.start()], glob[choice.end() :]
            pending[:0] = [before + each.strip() + after for each in choice[1].split(",")]
        else:
            globs.append(glob)
    return [glob for glob in dict.fromkeys(globs) if glob not in ("", "null")]
