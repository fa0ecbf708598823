"""BM25F over postings in SQLite. It knows documents by number, and nothing of what they are.

A posting is a document's number and, in its low byte, how much the term counts there. That is
worked out when the document is added, so a query only multiplies and sums.
"""

import math
import sqlite3
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from typing import Any

from msgspec import Struct, json

from devmem.search.terms import terms

SATURATION = 1.2
_LENGTH_EFFECT = 0.5
_FULL_IMPACT = 230
_SEGMENT_DOCUMENTS = 1000
# Rare terms find the candidates. Past this many postings, common terms only score those.
_SCANNED_POSTINGS = 15_000
_CANDIDATES = 200
_TELLING_TERMS = 8
_LABEL = "\1"


class Document(Struct, frozen=True):
    number: int
    fields: Mapping[str, str]
    labels: Sequence[str] = ()
    """Exact values to filter by. They do not rank."""
    boost: float = 1
    """At most 1.1."""
    is_new: bool = True
    """False when it adds a field to a document that is there."""


class Ranking(Struct, frozen=True):
    scores: dict[int, float]
    """Best first."""
    rarity: dict[str, float]
    """Of each term that the index has."""
    weights: dict[str, float]
    postings: "dict[str, array[int]]"
    rarity_of_unknown: float

    def telling(self, query: Mapping[str, float], unknown: float) -> float:
        """What the query's weightiest terms can score, with that rarity for those not indexed."""
        worth = (weight * self.rarity.get(term, unknown) for term, weight in query.items())
        return sum(sorted(worth)[-_TELLING_TERMS:])

    def contributions(self, number: int) -> dict[str, float]:
        parts = {t: w * _impact(self.postings[t], number) for t, w in self.weights.items()}
        return {t: parts[t] for t in sorted(parts, key=parts.__getitem__, reverse=True) if parts[t]}


class Batch:
    """Collects documents, outside any transaction, for one write."""

    def __init__(self, connection: sqlite3.Connection, weights: Mapping[str, float]) -> None:
        self._connection, self._weights = connection, weights
        self._statistics = _statistics(connection)
        self._postings: defaultdict[str, list[int]] = defaultdict(list)
        self._removed: defaultdict[str, set[int]] = defaultdict(set)
        self._size = 0

    def add(self, document: Document) -> None:
        statistics, frequencies = self._statistics, dict[str, float]()
        statistics["documents"] += document.is_new
        self._size += 1
        so_far = frequencies.get
        for field, text in document.fields.items():
            counts = Counter(terms(text))
            if not counts:
                continue
            length = counts.total()
            total = statistics["lengths"][field] = statistics["lengths"].get(field, 0) + length
            relative = length / max(total / max(statistics["documents"], 1), 1)
            weight = self._weights[field] / (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative)
            for term, count in counts.items():
                frequencies[term] = so_far(term, 0) + count * weight
        postings, base, scale = self._postings, document.number << 8, _FULL_IMPACT * document.boost
        for term, frequency in frequencies.items():
            postings[term].append(base + 1 + int(scale * frequency / (frequency + SATURATION)))
        for label in document.labels:
            postings[_LABEL + label].append(base)

    def remove(self, document: Document) -> None:
        """One of an earlier batch, as it was added. No word of it stays, and its number is free."""
        self._statistics["documents"] -= 1
        for field, text in document.fields.items():
            for term in terms(text):
                self._statistics["lengths"][field] -= 1
                self._removed[term].add(document.number)

    def write(self) -> None:
        """Within the caller's transaction. Small batches share a segment, to keep rows few."""
        statistics = self._statistics
        for term, numbers in self._removed.items():
            self._drop(term, numbers)
        if statistics["in_segment"] + self._size > _SEGMENT_DOCUMENTS:
            statistics["segment"] += 1
            statistics["in_segment"] = 0
        statistics["in_segment"] += self._size
        self._connection.executemany(
            "INSERT INTO postings VALUES (?, ?, ?) ON CONFLICT (term, segment) "
            "DO UPDATE SET entries = CAST(entries || excluded.entries AS BLOB)",
            (
                (term, statistics["segment"], array("I", self._postings[term]).tobytes())
                for term in sorted(self._postings)
            ),
        )
        self._connection.execute("UPDATE statistics SET value = ?", [json.encode(statistics)])

    def _drop(self, term: str, numbers: set[int]) -> None:
        execute = self._connection.execute
        rows = execute("SELECT segment, entries FROM postings WHERE term = ?", [term]).fetchall()
        for segment, entries in rows:
            kept = array("I", (e for e in array("I", entries) if e >> 8 not in numbers)).tobytes()
            if not kept:
                execute("DELETE FROM postings WHERE term = ? AND segment = ?", [term, segment])
            elif kept != entries:
                execute("REPLACE INTO postings VALUES (?, ?, ?)", [term, segment, kept])


def rank(
    connection: sqlite3.Connection, query: Mapping[str, float], allowed: bytes | bytearray
) -> Ranking:
    """`query` weighs terms. `allowed` is non-zero at the number of each document that may win."""
    total = _statistics(connection)["documents"]
    postings = {term: _postings(connection, term) for term in query}
    counts = {term: min(len(entries), total) for term, entries in postings.items() if entries}
    rarity = {term: _rarity(count, total) for term, count in counts.items()}
    weights = {term: query[term] * rarity[term] / _FULL_IMPACT for term in counts}
    sums: defaultdict[int, float] = defaultdict(float)
    waiting, scanned = sorted(counts, key=counts.__getitem__, reverse=True), 0
    candidates: list[int] = []
    while waiting and (scanned < _SCANNED_POSTINGS or len(candidates) < _CANDIDATES):
        term = waiting.pop()
        weight, scanned = weights[term], scanned + counts[term]
        for entry in postings[term]:
            sums[entry >> 8] += weight * (entry & 255)
        if scanned >= _SCANNED_POSTINGS or not waiting:
            candidates = [number for number in sums if number < len(allowed) and allowed[number]]
    best = nlargest(_CANDIDATES, candidates, key=sums.__getitem__) if waiting else candidates
    for term in waiting:
        entries, weight = postings[term], weights[term]
        ordered = sorted(entries)
        for number in best:
            sums[number] += weight * _impact_in_order(ordered, number)
    best.sort(key=lambda number: (sums[number], number), reverse=True)
    scores = {number: sums[number] for number in best}
    return Ranking(scores, rarity, weights, postings, _rarity(0, total))


def having(connection: sqlite3.Connection, term: str) -> set[int]:
    return {entry >> 8 for entry in _postings(connection, term)}


def labelled(connection: sqlite3.Connection, first: str, last: str | None = None) -> set[int]:
    """The documents with a label, or with any from `first` up to `last`."""
    rows = connection.execute(
        "SELECT entries FROM postings WHERE term BETWEEN ? AND ?",
        [_LABEL + first, _LABEL + (last or first)],
    )
    return {entry >> 8 for entry in _entries(rows)}


def _rarity(count: int, total: int) -> float:
    return math.log(1 + (total - count + 0.5) / (count + 0.5))


def _statistics(connection: sqlite3.Connection) -> dict[str, Any]:
    return dict(json.decode(connection.execute("SELECT value FROM statistics").fetchone()[0]))


def _postings(connection: sqlite3.Connection, term: str) -> "array[int]":
    return _entries(connection.execute("SELECT entries FROM postings WHERE term = ?", [term]))


def _entries(rows: Iterable[tuple[bytes]]) -> "array[int]":
    return array("I", b"".join(entries for (entries,) in rows))


def _impact(entries: Iterable[int], number: int) -> int:
    return sum(entry & 255 for entry in entries if entry >> 8 == number)


def _impact_in_order(entries: Sequence[int], number: int) -> int:
    index = bisect_left(entries, (number + 1) << 8) - 1
    return entries[index] & 255 if index >= 0 and entries[index] >> 8 == number else 0
