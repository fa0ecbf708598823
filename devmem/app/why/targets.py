"""Tells a path, a line, a symbol and a question apart."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from devmem.analysis.code.languages import is_parsed
from devmem.analysis.kinds import kind_of
from devmem.base.errors import DevmemError, UsageError
from devmem.git.repository import Repository

# A column may follow, as compilers print it.
_LINES = re.compile(r"(.+?):(\d{1,12})(?:-(\d{1,12})|:\d+)?:?")
_COMMIT = re.compile(r"(?:[0-9a-fA-F]{7,64}|HEAD)(?:[~^]\d*)*")
_NAME_IN_FILE = re.compile(r"(\S+?)::(\S+)")
_EXTENSION = re.compile(r"\.[A-Za-z]\w{0,7}$", re.ASCII)
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"


class Place(Struct, frozen=True):
    path: str
    """From the root."""
    lines: tuple[int, int] | None = None


class Name(Struct, frozen=True):
    text: str
    path: str = ""
    """The file that it is in, if that was said."""


class Commit(Struct, frozen=True):
    id: str


class Question(Struct, frozen=True):
    text: str


def readings(
    repository: Repository, words: Sequence[str], cwd: Path
) -> Question | Commit | list[Place | Name]:
    """What the words may mean, likeliest first: `app.json` is a file or a method."""
    text = " ".join(words).strip()
    if not text:
        raise UsageError("why needs a path, a symbol or a question. See `devmem why --help`.")
    if not os.path.lexists(cwd / text):
        if _COMMIT.fullmatch(text) and (commit := repository.resolve(text)):
            return Commit(commit)
        if (housed := _NAME_IN_FILE.fullmatch(text)) and is_parsed(housed[1]):
            homes = _from_root(repository, housed[1], cwd)
            if not homes:
                raise DevmemError(f"{housed[1]} is outside this repository.")
            return [Name(housed[2].removesuffix("()"), home) for home in homes]
    numbered = _LINES.fullmatch(text)
    typed = numbered[1] if numbered and not os.path.lexists(cwd / text) else text
    paths = _from_root(repository, typed, cwd)
    present = [path for path in paths if os.path.lexists(repository.root / path)]
    if not present and _is_sentence(typed) and not _has_been(repository, paths):
        return Question(text)
    if not paths:
        raise DevmemError(f"{typed} is outside this repository.")
    lines = _lines(numbered) if numbered and typed != text else None
    places = [Place(path, lines) for path in present[:1] or paths]
    if present or lines or "/" in typed or "\\" in typed or typed.startswith(".") or " " in typed:
        return [*places]
    name = Name(text.strip("`").removesuffix("()"))
    looks_like_file = _EXTENSION.search(typed) and kind_of(typed) != "other"
    if not looks_like_file:
        return [name, *places]
    # The story of a file's name as a word would hide that the file is in another folder.
    is_elsewhere = any(path.endswith(f"/{typed}") for path in repository.tracked("."))
    return [*places] if is_elsewhere else [*places, name]


def _from_root(repository: Repository, typed: str, cwd: Path) -> list[str]:
    """Read from the current folder, then from the root."""
    root = repository.root
    given = Path(typed)
    if given.is_absolute():
        given = Path(os.path.realpath(given.parent)) / given.name
    paths = (Path(os.path.relpath(base / given, root)).as_posix() for base in (cwd, root))
    return [path for path in dict.fromkeys(paths) if path.partition("/")[0] != ".."]


def _is_sentence(text: str) -> bool:
    first, *others = text.split()
    if others:
        return not ("/" in first and not _EXTENSION.search(first) and _EXTENSION.search(text))
    if not text.isascii() and re.search(f"[{_CJK}]", text):
        names_code = re.search(f"[{_CJK}][A-Za-z]", text)
        return bool(names_code or not _EXTENSION.search(text))
    return False


def _has_been(repository: Repository, paths: Sequence[str]) -> bool:
    # This walks all of history, so it is asked only of what ends like a file's name.
    named = [f":(literal){path}" for path in paths if _EXTENSION.search(path)]
    return bool(named and repository.git.ask("rev-list", "-1", "HEAD", "--", *named))


def _lines(numbered: re.Match[str]) -> tuple[int, int]:
    first, last = int(numbered[2]), int(numbered[3] or numbered[2])
    if not 1 <= first <= last:
        raise UsageError(f"Lines count from 1 and a range goes upward, unlike in {numbered[0]}.")
    return first, last
