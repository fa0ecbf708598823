"""Pairs the statements whose claims clash."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from msgspec import Struct

from devmem.memory.contradictions.claims import Claim, Topic, claims
from devmem.memory.contradictions.clauses import clauses, words
from devmem.memory.contradictions.vocabulary import SETTINGS_APART

_MOST_ANSWERS = 5
"""A topic with more answers than this is a list or a template, not a dispute."""
_MOST_COPIES = 3


class Statement(Struct, frozen=True):
    id: str
    text: str
    heading: str = ""
    source: str = ""
    """The file of an atom. Empty for a memory."""
    applies_to: tuple[str, ...] = ()


class Contradiction(Struct, frozen=True):
    first: str
    second: str
    reason: str
    """Quotes the clash, as in `Railway / Fly.io`."""


def find_contradictions(statements: Sequence[Statement]) -> list[Contradiction]:
    """Each pair once, in the order given. Of many copies of a claim, only the first few count."""
    topics: dict[Topic, dict[object, list[tuple[int, Claim]]]] = defaultdict(dict)
    for place, statement in enumerate(statements):
        for claim in _claims(statement):
            copies = topics[claim.topic].setdefault((claim.value, claim.is_affirmed), [])
            if len(copies) < _MOST_COPIES:
                copies.append((place, claim))
    reasons: dict[tuple[int, int], str] = {}
    for answers in topics.values():
        if 1 < len(answers) <= _MOST_ANSWERS:
            held = sorted(
                (each for copies in answers.values() for each in copies), key=lambda each: each[0]
            )
            for (first, one), (second, other) in combinations(held, 2):
                if _clash(one, other) and _meet(statements[first], statements[second]):
                    reasons.setdefault((first, second), f"{one.quote} / {other.quote}")
    return [
        Contradiction(statements[first].id, statements[second].id, reason)
        for (first, second), reason in sorted(reasons.items())
    ]


def contradictions_of(new: Statement, others: Sequence[Statement]) -> list[Contradiction]:
    """Those that `new` is part of. It is always the first of the pair."""
    return [found for found in find_contradictions([new, *others]) if found.first == new.id]


def _claims(statement: Statement) -> Iterator[Claim]:
    for clause in clauses(statement.text):
        yield from claims(clause)


def _clash(one: Claim, other: Claim) -> bool:
    if one.is_affirmed != other.is_affirmed:
        return one.value == other.value
    return one.is_affirmed and any(a != b for a, b in zip(one.value, other.value, strict=False))


def _meet(one: Statement, other: Statement) -> bool:
    """Whether both can be about the same thing."""
    if one.id == other.id:
        return False
    if one.applies_to and other.applies_to and set(one.applies_to).isdisjoint(other.applies_to):
        return False
    here, there = ({word.stem for word in words(each.heading)} for each in (one, other))
    return not any(
        kind & here and kind & there and not kind & here & there for kind in SETTINGS_APART
    )
