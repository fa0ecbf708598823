"""Pairs the statements whose claims clash."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, islice, product

from msgspec import Struct

from devmem.base.text import one_line
from devmem.memory.contradictions.claims import Claim, Topic, claims
from devmem.memory.contradictions.clauses import SENTENCE_END, clauses
from devmem.memory.contradictions.mentions import mentions
from devmem.memory.contradictions.overlap import Statement as Statement
from devmem.memory.contradictions.overlap import overlap, share_heading

_MOST_ANSWERS = 5
"""A topic with more answers than this is a list or a template, not a dispute."""
_MOST_COPIES = 8
_MOST_KEPT = 50_000
_SHOWS_EXAMPLES = re.compile(
    r"(?i)\b(?:examples?|bad|wrong|incorrect|anti-?patterns?|mistakes|pitfalls|avoid)\b"
).search


class Contradiction(Struct, frozen=True):
    first: str
    second: str
    reason: str
    """Quotes the clash, as in `Railway / Fly.io`."""


class _Holder(Struct, frozen=True):
    place: int
    statement: Statement
    claim: Claim


def find_contradictions(statements: Sequence[Statement]) -> list[Contradiction]:
    """Each pair once, in the order given. Of many copies of a claim, only the first few count."""
    topics: dict[Topic, dict[object, list[_Holder]]] = defaultdict(dict)
    for place, statement in enumerate(statements):
        for claim in _claims(statement):
            holders = topics[claim.topic].setdefault((claim.value, claim.is_affirmed), [])
            holders.append(_Holder(place, statement, claim))
    found: dict[tuple[int, int], Contradiction] = {}
    for answers in topics.values():
        for pair in _pairs(list(answers.values())):
            first, second = sorted(pair, key=lambda holder: holder.place)
            is_alike = first.claim.quote == second.claim.quote
            reason = " / ".join(
                "not " * (is_alike and not each.claim.is_affirmed) + one_line(each.claim.quote, 60)
                for each in (first, second)
            )
            suggestion = Contradiction(first.statement.id, second.statement.id, reason)
            found.setdefault((first.place, second.place), suggestion)
    return [found[places] for places in sorted(found)]


def contradictions_of(new: Statement, others: Sequence[Statement]) -> list[Contradiction]:
    """Those that `new` is part of. It is always the first of the pair."""
    everything = [new, *(other for other in others if other.id != new.id)]
    return [found for found in find_contradictions(everything) if found.first == new.id]


@lru_cache(maxsize=_MOST_KEPT)  # the MCP server and the explorer ask again after each change
def _claims(statement: Statement) -> tuple[Claim, ...]:
    if _SHOWS_EXAMPLES(statement.heading.rpartition(" > ")[2]):
        return ()
    said = (claim for clause in clauses(statement.text) for claim in claims(clause))
    return (*said, *(mentions(statement.text) if statement.source else ()))


def _pairs(answers: list[list[_Holder]]) -> Iterator[tuple[_Holder, _Holder]]:
    """Files name a tool or a version over and over, so one pair of them stands for the rest."""
    if len(answers) > _MOST_ANSWERS:
        return
    is_shown = False
    for sides in combinations(answers, 2):
        for pair in _disputes(*sides):
            if all(each.statement.source for each in pair) and any(
                each.claim.is_passing for each in pair
            ):
                if is_shown:
                    continue
                is_shown = True
            yield pair


def _disputes(ones: list[_Holder], others: list[_Holder]) -> Iterator[tuple[_Holder, _Holder]]:
    """Each side holds one answer. A pair is given only if one of the two is in no pair yet."""
    if not _clash(ones[0].claim, others[0].claim):
        return
    here, there = _first_by_file(ones), _first_by_file(others)
    paired: set[int] = set()
    for file, other_file in product(islice(here, _MOST_COPIES), islice(there, _MOST_COPIES)):
        one, other = here[file], there[other_file]
        # A file that gives both answers usually tells them apart, by section.
        if (
            file != other_file and (file in there or other_file in here)
        ) or one.place == other.place:
            continue
        if not {one.place, other.place} <= paired and _share_subject(one, other):
            paired |= {one.place, other.place}
            yield one, other


def _share_subject(one: _Holder, other: _Holder) -> bool:
    here, there = one.statement, other.statement
    if here.source and here.source == there.source:
        is_plain = _stands_alone(one) and _stands_alone(other)
        return is_plain and here.heading == there.heading and overlap(here, there)
    return overlap(here, there) and (not one.claim.is_vague or share_heading(here, there))


def _stands_alone(holder: _Holder) -> bool:
    """Neighbours in a file are mostly the items of a list, told apart by a label or a sentence."""
    text, claim = holder.statement.text, holder.claim
    is_one_sentence = not SENTENCE_END.search(text.rstrip(".! "))
    return is_one_sentence and ":" not in text and not claim.is_vague and not claim.is_passing


def _first_by_file(holders: list[_Holder]) -> dict[str, _Holder]:
    firsts: dict[str, _Holder] = {}
    for holder in holders:
        firsts.setdefault(holder.statement.source or holder.statement.id, holder)
    return firsts


def _clash(one: Claim, other: Claim) -> bool:
    if one.is_affirmed != other.is_affirmed:
        return one.value == other.value
    return one.is_affirmed and any(a != b for a, b in zip(one.value, other.value, strict=False))
