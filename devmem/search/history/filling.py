"""Reads planned commits into the index, newest first. Needs the indexing lock."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import starmap

from devmem.base.process import without_cycle_collection
from devmem.git.repository import Repository
from devmem.search.database import fact, set_fact, transaction
from devmem.search.engine import Batch, Document
from devmem.search.history.fields import WEIGHTS
from devmem.search.history.schema import DONE
from devmem.search.history.shares import Planned, Share, read_share

Spread = Callable[[Callable[[Share], Share], Sequence[Share]], Iterable[Share]]
_BULK = 200
# The same however many processes read, so that every machine ranks alike.
_SHARE = 450


@without_cycle_collection()
def fill(
    connection: sqlite3.Connection,
    repository: Repository,
    exclusions: Sequence[str],
    size: int,
    spread: Spread = map,
) -> int:
    """Index up to `size` commits in one transaction, so that a kill costs only those."""
    basis, batch = fact(connection, "basis"), Batch(connection, WEIGHTS)
    select = f"SELECT id, number, state, is_merge, merge FROM documents WHERE state != {DONE}"
    found = connection.execute(f"{select} ORDER BY number DESC LIMIT ?", [size])
    planned = list(starmap(Planned, found))
    shares = [
        Share(planned[at : at + _SHARE], batch.part()) for at in range(0, len(planned), _SHARE)
    ]
    read = partial(read_share, repository, exclusions, bulk=len(planned) >= _BULK)
    rows, lacks_contents = [], False
    for share in spread(read, shares):
        batch.join(share.postings)
        rows += share.rows
        lacks_contents |= share.lacks_contents
    with transaction(connection):
        if fact(connection, "basis") != basis:  # the exclusions changed meanwhile
            return 0
        batch.write()
        if lacks_contents:
            set_fact(connection, "lacks contents", "yes")
        connection.executemany(
            "UPDATE documents SET date = ?, author = ?, kind = ?, subject = ?, body = ?, paths = ? "
            "WHERE number = ?",
            rows,
        )
        connection.executemany(
            f"UPDATE documents SET state = {DONE} WHERE number = ?", [[x.number] for x in planned]
        )
    return len(planned)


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
