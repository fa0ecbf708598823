"""Reads planned commits into the index, newest first. Needs the indexing lock."""

import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping

from devmem.analysis.kinds import kind_of
from devmem.base.process import without_cycle_collection
from devmem.base.text import one_line
from devmem.git.changed_lines import ChangedFile, read_patches
from devmem.git.history import read_commits
from devmem.git.repository import Repository
from devmem.records.change import Message
from devmem.search.database import fact, set_fact, transaction
from devmem.search.engine import Batch, Document
from devmem.search.history.documents import CommitText, read_text
from devmem.search.history.fields import WEIGHTS
from devmem.search.history.schema import ABRIDGED, DONE, PENDING

_SOURCE_BOOST = 1.1
_BULK = 200
_FIX = re.compile(r"^(?:[\w/(), .-]{1,30}: )?(?:(?:bug|hot)?fix|correct|prevent)", re.IGNORECASE)
_TRIVIAL = re.compile(r"typo|spell|comment|\bdoc|lint|format|warning|typing|\btests?\b", re.I)


@without_cycle_collection()
def fill(
    connection: sqlite3.Connection,
    repository: Repository,
    is_excluded: Callable[[str], bool],
    size: int,
) -> int:
    """Index up to `size` commits in one transaction, so that a kill costs only those."""
    basis = fact(connection, "basis")
    rows = connection.execute(
        f"SELECT id, number, state, is_merge, merge FROM documents WHERE state != {DONE} "
        "ORDER BY number DESC LIMIT ?",
        [size],
    ).fetchall()
    new = {commit: is_merge for commit, _, state, is_merge, _ in rows if state == PENDING}
    raw = {each.id: each for each in read_commits(repository, new)}
    # A shallow clone's boundary looks as if it added every file.
    diffed = [c for c in raw if not new[c] and c not in repository.shallow_boundary]
    bulk = len(rows) >= _BULK
    others = read_commits(repository, {row[4] for row in rows if row[4]} - raw.keys())
    merges = {
        each.id: read_text(each.message, (), is_excluded, bulk=bulk)
        for each in (*others, *(raw[commit] for commit in raw if new[commit]))
    }
    merge_texts = {
        key: f"{each.message.subject}\n{each.message.body}" for key, each in merges.items()
    }
    by_commit = {row[0]: row for row in rows}
    batch, stored, lacks_contents = Batch(connection, WEIGHTS), [], False

    def every_commit() -> Iterator[tuple[str, Iterator[ChangedFile]]]:
        yield from read_patches(repository, diffed)
        yield from ((commit, iter(())) for commit in raw.keys() - diffed)

    for commit, files in every_commit():
        _, number, _, is_merge, merge = by_commit[commit]
        each = raw[commit]
        text = merges.get(commit) or read_text(each.message, files, is_excluded, bulk=bulk)
        lacks_contents |= text.lacks_contents
        if not is_merge:
            batch.add(_document(number, text, merge_texts.get(merge, "")))
        message, paths = text.message, "\n".join(text.paths)
        author = one_line(f"{each.author} <{each.email}>")
        stored.append(
            (each.date, author, _kind(message), message.subject, message.body, paths, number)
        )
    for commit, number, _, is_merge, merge in rows:
        if commit not in new and not is_merge:
            batch.add(Document(number, {"merge": merge_texts.get(merge, "")}, is_new=False))
    with transaction(connection):
        if fact(connection, "basis") != basis:  # the exclusions changed meanwhile
            return 0
        batch.write()
        if lacks_contents:
            set_fact(connection, "lacks contents", "yes")
        connection.executemany(
            "UPDATE documents SET date = ?, author = ?, kind = ?, subject = ?, body = ?, paths = ? "
            "WHERE number = ?",
            stored,
        )
        connection.executemany(
            f"UPDATE documents SET state = {DONE} WHERE number = ?", [row[1:2] for row in rows]
        )
    return len(rows)


def replace_builds(
    connection: sqlite3.Connection, identities: Mapping[str, str], text_of: Callable[[str], str]
) -> None:
    """By commit, each build's identity, and what it says that its commit does not."""
    listing = "SELECT id FROM documents WHERE build_of IS NOT NULL"
    known = {identity for (identity,) in connection.execute(listing)}
    batch = Batch(connection, WEIGHTS)
    with transaction(connection):
        # Their postings stay, and count for nothing without the row.
        gone = known - set(identities.values())
        connection.executemany("DELETE FROM documents WHERE id = ?", [(each,) for each in gone])
        for commit, identity in identities.items():
            if identity not in known:
                text = text_of(commit)
                added = connection.execute(
                    "INSERT INTO documents (id, state, build_of, body) "
                    f"SELECT ?, {DONE}, number, ? FROM documents WHERE id = ?",
                    [identity, text, commit],
                )
                if added.rowcount and added.lastrowid:
                    batch.add(Document(added.lastrowid, {"build": text}))
        batch.write()


def _document(number: int, text: CommitText, merge: str) -> Document:
    fields = {
        "subject": text.message.subject,
        "body": " ".join([text.message.body, *text.message.references]),
        "merge": merge,
        "paths": " ".join(text.paths),
        "added": text.added,
        "removed": text.removed,
        "headers": text.headers,
    }
    touches_source = any(kind_of(path) == "source" for path in text.paths[:20])
    labels = [*text.paths, *[ABRIDGED] * text.is_abridged]
    return Document(number, fields, labels, _SOURCE_BOOST if touches_source else 1)


def _kind(message: Message) -> str:
    if message.reverts or message.subject.lower().startswith("revert"):
        return "revert"
    return "fix" if _FIX.match(message.subject) and not _TRIVIAL.search(message.subject) else ""
