"""What a commit's ancestors say about the files that it touches."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct

from devmem.analysis.kinds import kind_of
from devmem.git.changed_lines import read_patches
from devmem.git.gateway import decode
from devmem.git.repository import Repository
from devmem.records.change import Change, FileChange, Precedent
from devmem.search.engine import labelled
from devmem.search.history.reminders import REVERTED

_FILES = 12
_RECENT = 30
_SWEEPING = 20
"""A commit with more paths than this says nothing about which belong together."""
_FEWEST_COMPANIONS, _COMPANION_SHARE = 4, 0.8
_FEWEST_FIXES, _FIXES_READ, _HOT_SPOTS = 4, 300, 3
_REVERTS, _RETURNED_SHARE = 6, 0.6


class _Past(Struct, frozen=True):
    commit: str
    kind: str
    body: str
    paths: list[str]


def find_precedents(
    connection: sqlite3.Connection,
    repository: Repository,
    change: Change,
    ancestors: bytes,
    tree: Collection[str],
) -> tuple[Precedent, ...]:
    edited = [file for file in change.files if file.patch and not file.whitespace_only]
    files = sorted(edited, key=lambda file: file.kind != "source")[:_FILES]
    numbers = {
        file.path: [
            number
            for number in sorted(labelled(connection, file.old_path or file.path), reverse=True)
            if number < len(ancestors) and ancestors[number]
        ]
        for file in files
    }
    touched = {path for file in change.files for path in (file.path, file.old_path)}
    sources = [file for file in files if file.kind == "source"]
    absent = {
        each.subject: each
        for file in reversed(files)
        if file.kind not in ("changelog", "docs", "lock", "test")
        for each in _companions(file, _read(connection, numbers[file.path][:_RECENT]))
        if each.subject not in touched and each.subject in tree
    }
    reverts = "SELECT number FROM documents WHERE kind != '' AND kind = 'revert'"
    nearby = {n for (n,) in connection.execute(reverts)} & {
        n for ns in numbers.values() for n in ns
    }
    return (
        *_returns(repository, files, _read(connection, sorted(nearby, reverse=True)[:_REVERTS])),
        *list(absent.values())[:3],
        *_hot_spots(connection, sources, ancestors),
    )


def _read(connection: sqlite3.Connection, numbers: Iterable[int]) -> list[_Past]:
    select = "SELECT id, kind, body, paths FROM documents WHERE number = ?"
    rows = (connection.execute(select, [number]).fetchone() for number in numbers)
    return [_Past(commit, kind, body, paths.split("\n")) for commit, kind, body, paths in rows]


def _companions(file: FileChange, past: list[_Past]) -> Iterator[Precedent]:
    focused = [each.paths for each in past if len(each.paths) <= _SWEEPING]
    for path, times in Counter(path for paths in focused for path in paths).items():
        if times >= max(_FEWEST_COMPANIONS, _COMPANION_SHARE * len(focused)):
            yield Precedent("companion", path, file.path, times=times, out_of=len(focused))


def _hot_spots(
    connection: sqlite3.Connection, sources: list[FileChange], ancestors: bytes
) -> Iterator[Precedent]:
    """Only the few most fixed files count. In a project that labels its fixes, all have some."""
    fixes: dict[str, list[str]] = {}
    rows = connection.execute(
        "SELECT number, id, paths FROM documents WHERE kind != '' AND kind = 'fix' AND number < ? "
        "ORDER BY number DESC LIMIT ?",
        [len(ancestors), _FIXES_READ if sources else 0],
    )
    own = [(commit, paths.split("\n")) for number, commit, paths in rows if ancestors[number]]
    for commit, paths in own:
        for path in paths if len(paths) <= _SWEEPING else ():
            if kind_of(path) == "source":
                fixes.setdefault(path, []).append(commit)
    for path in sorted(fixes, key=lambda path: -len(fixes[path]))[:_HOT_SPOTS]:
        if len(fixes[path]) >= _FEWEST_FIXES and any(file.path == path for file in sources):
            yield Precedent(
                "fixes", path, commit=fixes[path][0], times=len(fixes[path]), out_of=len(own)
            )
            return


def _returns(
    repository: Repository, files: list[FileChange], reverts: list[_Past]
) -> Iterator[Precedent]:
    """Reverts whose work this change mostly undoes."""
    done = {
        (file.path, line[0], line[1:].strip()) for file in files for line in file.patch.split("\n")
    }
    bodies = {each.commit: each.body for each in reverts}
    for commit, patches in read_patches(repository, list(bodies)) if bodies else ():
        undone = {
            (each.paths[-1], "+" if line[0] == "-" else "-", line[1:].strip())
            for each in patches
            if kind_of(each.paths[-1]) not in ("test", "changelog", "lock")
            for line in decode(each.patch or b"").split("\n")
            if line[:1] in ("+", "-") and sum(map(str.isalnum, line)) >= 4
        }
        if undone and len(again := undone & done) >= _RETURNED_SHARE * len(undone):
            reason = REVERTED.sub("", bodies[commit]).strip()
            yield Precedent("reverted", min(again)[0], commit=commit, reason=reason)
            return
