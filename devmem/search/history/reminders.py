"""What history has to say unasked: about a prompt, or about a file. It only reads the index."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from devmem.git.gateway import GitError
from devmem.git.repository import Repository
from devmem.search.confidence import IDENTIFIER, is_sure_of_commit, topic_words
from devmem.search.engine import labelled
from devmem.search.history.querying import Filters, Hit, ranked_hits
from devmem.search.terms import weighted_terms

_NEAR_THE_BEST = 0.85
_RECENT_COMMITS, _SWEEPING = 40, 20
_REAPPLIED = re.compile(r"""revert\W+revert|reapply""", re.IGNORECASE)
REVERTED = re.compile(r"This reverts commit (\w+)(?:, reversing\s+changes made to \w+)?\.?")


class Revert(Struct, frozen=True):
    commit: str
    date: str
    title: str
    reason: str


def indexed_ancestry(connection: sqlite3.Connection, repository: Repository) -> bytes:
    """If HEAD is not indexed yet, what it shares with the last one that was."""
    head = repository.head()
    select = "SELECT head, members FROM ancestries ORDER BY head = ? DESC, rowid DESC LIMIT 1"
    last, members = connection.execute(select, [head]).fetchone() or (head, b"")
    if last == head:
        return bytes(members)
    with suppress(GitError):
        shared = bytearray(members)
        for commit in repository.git.run("rev-list", str(last), f"^{head}", "--").split():
            rows = connection.execute("SELECT number FROM documents WHERE id = ?", [commit])
            for (number,) in rows:
                shared[number : number + 1] = b"\0"
        return bytes(shared)
    return b""


def sure_hits(connection: sqlite3.Connection, prompt: str, members: bytes, limit: int) -> list[Hit]:
    topic = topic_words(prompt)
    # One word is too little, unless it is a name such as `before_first_request`.
    least = 1 if IDENTIFIER.search(prompt) else 2
    if len(topic) < least:
        return []
    hits, ranking = ranked_hits(connection, prompt, members, Filters(), limit=limit, explain=False)
    if len(topic.intersection(ranking.rarity)) < least:
        return []
    asked = weighted_terms(prompt)
    return [
        hit
        for hit in hits
        if hit.score >= _NEAR_THE_BEST * hits[0].score
        and is_sure_of_commit(hit.score, ranking, asked)
    ]


def reverts_of(connection: sqlite3.Connection, path: str, members: bytes) -> Iterator[Revert]:
    """Newest first, among the file's recent commits. One that was itself reverted is void."""
    numbers = (n for n in labelled(connection, path) if n < len(members) and members[n])
    select = (
        "SELECT id, date, subject, body, paths FROM documents WHERE number = ? AND kind = 'revert'"
    )
    undone: set[str] = set()
    for number in sorted(numbers, reverse=True)[:_RECENT_COMMITS]:
        for commit, date, title, body, paths in connection.execute(select, [number]):
            if commit in undone:
                continue
            undone.update(REVERTED.findall(body))
            if not _REAPPLIED.match(title) and paths.count("\n") < _SWEEPING:
                yield Revert(commit, date, title, REVERTED.sub("", body).strip())
