"""The commits that a search for a word need not read, since the index has read them."""

import sqlite3

from devmem.search.engine import having, labelled
from devmem.search.history.schema import ABRIDGED, DONE
from devmem.search.terms import sure_terms


def commits_without(connection: sqlite3.Connection, word: str) -> set[str]:
    """Those that are sure to have no changed line with it."""
    needed = sure_terms(word)
    if not needed:
        return set()
    # In this order, so that a commit which is indexed meanwhile stays a suspect.
    commits = connection.execute("SELECT id, number FROM documents").fetchall()
    unread = connection.execute(f"SELECT number FROM documents WHERE state != {DONE}")
    suspects = {number for (number,) in unread} | labelled(connection, ABRIDGED)
    suspects |= set.intersection(*(having(connection, term) for term in needed))
    return {commit for commit, number in commits if number not in suspects}
