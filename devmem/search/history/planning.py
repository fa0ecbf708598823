"""Gives every commit behind a head its number in the index, before any is read."""

import sqlite3
from collections.abc import Iterable, Mapping

from devmem.git.gateway import GitError
from devmem.git.history import ancestry
from devmem.git.repository import Repository
from devmem.search.database import transaction
from devmem.search.history.schema import DONE, MERGE_PENDING

_HEADS_KEPT = 16
_LATE_MERGES = 20


def known_ancestry(connection: sqlite3.Connection, head: str) -> bytes | None:
    row = connection.execute("SELECT members FROM ancestries WHERE head = ?", [head]).fetchone()
    return row[0] if row else None


def plan(connection: sqlite3.Connection, repository: Repository, head: str) -> bytes:
    """Which documents are `head` or its ancestors. Walks only from the last head planned."""
    if (known := known_ancestry(connection, head)) is not None:
        return known
    newest = "SELECT head, members FROM ancestries ORDER BY rowid DESC LIMIT 1"
    last, members = connection.execute(newest).fetchone() or ("", b"")
    try:
        lost = ancestry(repository, last, f"^{head}") if last else {}
        gained = ancestry(repository, head, *([f"^{last}"] if last else []))
    except GitError:  # that head has been collected
        lost, gained, members = {}, ancestry(repository, head), b""
    # Coming from a branch that has since been merged, the walk stopped short of its commits.
    cut_short = [
        each for each, parents in gained.items() if not all(p in gained for p in parents[1:])
    ]
    merges = _merges_of(gained)
    for merge in cut_short[:_LATE_MERGES]:
        merges |= _merges_of(ancestry(repository, merge, f"^{gained[merge][0]}"))
    with transaction(connection):
        result = _marked(connection, _with_commits(connection, members, gained, merges), lost, 0)
        connection.execute("REPLACE INTO ancestries VALUES (?, ?)", [head, result])
        connection.execute(
            "DELETE FROM ancestries WHERE rowid <= last_insert_rowid() - ?", [_HEADS_KEPT]
        )
    return result


def plan_all_branches(connection: sqlite3.Connection, repository: Repository, head: str) -> bytes:
    members = plan(connection, repository, head)
    others = ancestry(repository, "--branches", "--tags", "--remotes", f"^{head}")
    with transaction(connection):
        return _with_commits(connection, members, others, _merges_of(others))


def _with_commits(
    connection: sqlite3.Connection,
    members: bytes,
    history: Mapping[str, list[str]],
    merges: Mapping[str, str],
) -> bytes:
    connection.executemany(
        "INSERT INTO documents (id, is_merge, merge) SELECT ?1, ?2, ?3 "
        "WHERE NOT EXISTS (SELECT 1 FROM documents WHERE id = ?1)",
        ((each, len(history[each]) > 1, merges.get(each, "")) for each in reversed(list(history))),
    )
    # A branch is indexed as it is written, and merged later.
    connection.executemany(
        f"UPDATE documents SET merge = ?, state = CASE state WHEN {DONE} THEN {MERGE_PENDING} "
        "ELSE state END WHERE id = ? AND merge = ''",
        ((merge, commit) for commit, merge in merges.items()),
    )
    return _marked(connection, members, history, 1)


def _marked(
    connection: sqlite3.Connection, members: bytes, commits: Iterable[str], mark: int
) -> bytes:
    (highest,) = connection.execute("SELECT coalesce(max(number), 0) FROM documents").fetchone()
    result = bytearray(members.ljust(highest + 1, b"\0"))
    for commit in commits:
        for (number,) in connection.execute("SELECT number FROM documents WHERE id = ?", [commit]):
            result[number] = mark
    return bytes(result)


def _merges_of(history: Mapping[str, list[str]]) -> dict[str, str]:
    """For each commit off the first-parent line, the innermost merge that brought it in."""
    merges, seen = {}, set[str]()

    def unseen_line(commit: str, merge: str) -> list[tuple[str, str]]:
        line = []
        while commit in history and commit not in seen:
            seen.add(commit)
            line.append((commit, merge))
            commit = next(iter(history[commit]), "")
        return line

    for tip in history:
        waiting = unseen_line(tip, "")
        while waiting:  # oldest first, since a commit belongs to the first merge that has it
            commit, merge = waiting.pop()
            if merge:
                merges[commit] = merge
            for parent in history[commit][1:]:
                waiting += unseen_line(parent, commit)
    return merges
