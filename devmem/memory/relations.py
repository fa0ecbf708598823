"""The graph: which entries replace, copy or contradict which."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from msgspec.structs import replace

from devmem.memory.contradictions.finding import Statement, find_contradictions
from devmem.memory.keys import digest_of, folded
from devmem.records.memory import Entry, Relation
from devmem.store.personal import Review

RIVAL_OF = "another machine's edit of "
"""How the origin starts of a text that was written at the same time as another, under one key."""


def relate(entries: Sequence[Entry], reviews: Mapping[str, Review]) -> list[Relation]:
    """Made afresh from the entries each time. Only reviews are stored."""
    present = [each for each in entries if each.kind != "revision"]
    return [*_revisions(entries), *_copies(present), *_contradictions(present, reviews)]


def relation_id(kind: str, *names: str) -> str:
    return digest_of(" ".join([kind, *sorted(names)]))[:8]


def statement_of(entry: Entry) -> Statement:
    source = entry.file if entry.kind == "atom" else ""
    return Statement(entry.digest, entry.memory.text, entry.heading, source, entry.applies_to)


def _revisions(entries: Sequence[Entry]) -> Iterator[Relation]:
    revised = {folded(each.memory.key) for each in entries if each.kind == "revision"}
    own = (e for e in entries if e.kind != "atom" and folded(e.memory.key) in revised)
    versions = defaultdict(list)
    for entry in sorted(own, key=lambda each: (each.kind == "memory", each.time)):
        versions[entry.memory.scope, folded(entry.memory.key)].append(entry)
    for (scope, key), line in versions.items():
        for old, new in pairwise(line):
            yield Relation(
                relation_id("supersedes", scope, key, old.digest), "supersedes", new, old
            )


def _copies(entries: Sequence[Entry]) -> Iterator[Relation]:
    first: dict[str, Entry] = {}
    for entry in sorted(entries, key=lambda each: (each.time, each.file)):
        original = first.setdefault(entry.digest, entry)
        if original is not entry:
            name = relation_id("derived_from", entry.memory.scope, entry.id, original.id)
            yield Relation(name, "derived_from", entry, original)


def _contradictions(entries: Sequence[Entry], reviews: Mapping[str, Review]) -> Iterator[Relation]:
    """Named by their texts, so that a review holds in a new index and in another clone."""
    ordered = sorted(entries, key=lambda each: (each.kind != "memory", each.time, each.digest))
    by_digest = {entry.digest: entry for entry in reversed(ordered)}
    statements = [statement_of(entry) for entry in ordered if by_digest[entry.digest] is entry]
    reasons = {(each.first, each.second): each.reason for each in find_contradictions(statements)}
    for digests in _rivals(entries):
        reasons.pop(digests[::-1], None)
        reasons[digests] = "edited on two machines"
    # A choice stays in sight, and can be undone, even if we would no longer suggest the pair.
    for digests in (each.digests for each in reviews.values()):
        if digests[::-1] not in reasons and all(map(by_digest.get, digests)):
            reasons.setdefault(digests, "")
    for pair, reason in reasons.items():
        name, (one, other) = relation_id("contradicts", *pair), map(by_digest.__getitem__, pair)
        relation = Relation(name, "contradicts", one, other, "suggested", reason)
        review = reviews.get(name)
        if review and review.resolution == "choose":
            winner, loser = (by_digest[digest] for digest in review.digests)
            yield Relation(relation_id("supersedes", *pair), "supersedes", winner, loser)
            relation = replace(relation, one=winner, other=loser)
        yield replace(relation, status=review.resolution) if review else relation


def _rivals(entries: Sequence[Entry]) -> Iterator[tuple[str, str]]:
    by_key = {(each.memory.scope, folded(each.id)): each for each in entries}
    for entry in (each for each in entries if each.memory.origin.startswith(RIVAL_OF)):
        other = by_key.get((entry.memory.scope, folded(entry.memory.origin.removeprefix(RIVAL_OF))))
        if other and other.digest != entry.digest:
            yield other.digest, entry.digest
