"""Reads a clause as claims: that something holds or does not, or that it has a certain value."""

import re
from collections.abc import Iterator

from msgspec import Struct

from devmem.memory.contradictions import vocabulary as known
from devmem.memory.contradictions.clauses import Clause, Word

Topic = tuple[str, ...]
_NUMBER = re.compile(r"v?(\d[\d,]{0,15}(?:\.\d{1,9})*)(?:\.x)?(\+?)").fullmatch
_UNSAID = known.FILLER | known.NEGATIONS
_MEMBERS = frozenset[str]().union(*(members for members, _ in known.FAMILIES.values()))
_COUNTED = known.stems("times retries attempts lines approvals workers replicas")
# After one of these, a number is an amount and not a label.
_BOUNDS = known.stems("at to after within every maximum minimum")
_BEFORE_A_NAME = known.LINKS | {"on", "in", "to", "at", "by"}
_LONGEST = 24


class Claim(Struct, frozen=True):
    topic: Topic
    """Only claims with the same topic can clash."""
    value: tuple[str, ...]
    """From general to exact, so that 3.11 agrees with 3.11.4. Empty for a plain yes or no."""
    is_affirmed: bool
    quote: str
    is_passing: bool = False
    """Shown by the way, as in a command, and not laid down."""

    @property
    def is_vague(self) -> bool:
        """`Timeout: 30s` or `Files: camelCase` takes its subject from its heading."""
        kind, *subject = self.topic
        return len(set(subject) - _COUNTED) < 2 and (
            kind == "camelcase" or kind not in (*known.FAMILIES, "version")
        )


def claims(clause: Clause) -> Iterator[Claim]:
    stems = [word.stem for word in clause.words]
    if len(stems) > _LONGEST or _UNSAID.issuperset(stems) or not known.POINTERS.isdisjoint(stems):
        return
    if not clause.is_affirmed or known.HEDGES.isdisjoint(stems):
        for place, stem in enumerate(stems):
            if stem in _MEMBERS:
                yield from _choices(clause, place)
            elif not stem.isalpha() and _NUMBER(stem):
                yield from _amounts(clause, place)
        if len(stems) > 2 and stems[-2] in _BEFORE_A_NAME:
            yield from _assignments(clause)
    yield from _assertions(clause)


def _assertions(clause: Clause) -> Iterator[Claim]:
    said = [word.stem for word in clause.words if word.stem == "use" or word.stem not in _UNSAID]
    for stems in (said, said[1:]) if said[0] == "use" else (said,):
        # A phrase may move from the end to the front, but `A uses B` is not `B uses A`.
        first = stems.index(min(stems))
        yield Claim(("holds", *stems[first:], *stems[:first]), (), clause.is_affirmed, clause.text)


def _rest(words: list[Word], start: int, end: int) -> set[str]:
    return {word.stem for word in words[:start] + words[end:]} - _UNSAID


def _choices(clause: Clause, place: int) -> Iterator[Claim]:
    """`pnpm` of the package managers, `2 spaces` of the indents, but not `Redis setup`."""
    words, chosen = clause.words, clause.words[place]
    start = place - (chosen.stem == "space" and place > 0 and words[place - 1].stem.isdigit())
    rest = _rest(words, start, place + 1)
    value = (chosen.stem, *(word.stem for word in words[start:place]))
    quote = " ".join(word.text for word in words[start : place + 1])
    is_label = known.FILLER.isdisjoint(word.stem for word in words) and start == place
    if (not rest and chosen.stem in known.VERSATILE) or (is_label and clause.is_affirmed):
        return
    for family, (members, job) in known.FAMILIES.items():
        if chosen.stem in members and members.isdisjoint(rest):
            yield Claim((family, *sorted(rest - job)), value, clause.is_affirmed, quote)


def _amounts(clause: Clause, place: int) -> Iterator[Claim]:
    """A measure, a version or a count, but not a label such as the 12 of `service 12`."""
    words, text = clause.words, clause.words[place].text
    number, is_open = words[place].stem.strip("v+.x").replace(",", ""), text.endswith("+")
    end, value = place + 1, tuple(number.split("."))
    while end + 1 < len(words) and words[end].text.lower() in known.WAYS_OF_COUNTING:
        end += 1
    before = words[place - 1] if place else None
    after = words[end] if end < len(words) else None
    if after and (measure := _measure(after)) and len(value) <= 2:
        kind, size = measure
        end, value = end + 1, (f"{float(number) * size:f}",)
        text = " ".join(word.text for word in words[place:end])
    elif before and before.stem in known.VERSIONED:
        kind, text, end = "version", f"{before.text} {text}", place + 1
    elif _is_count(words[:place], words[end:]) or _is_set(words[:place]):
        kind = "number"
    else:
        return
    if rest := _rest(words, place, end):
        yield Claim((kind + "+" * is_open, *sorted(rest)), value, clause.is_affirmed, text)


def _measure(unit: Word) -> tuple[str, int] | None:
    name = unit.text.lower()
    return known.UNITS.get(name) or known.UNITS.get(name.removesuffix("s"))


def _is_count(before: list[Word], after: list[Word]) -> bool:
    """What is counted stays in the topic: `2 special characters` says nothing of `9 characters`."""
    if before and after and after[0].stem in _COUNTED:
        return True
    if not before or before[-1].stem not in _BOUNDS or len(after) < 2:
        return False
    kind, unit = after[:2]
    is_adjective = kind.stem.isalpha() and not kind.is_name and kind.stem not in _UNSAID
    return is_adjective and bool(_measure(unit) or unit.stem in _COUNTED)


def _is_set(words: list[Word]) -> bool:
    """Whether they end like `is`, `on port` or `timeout to`, so that a value follows."""
    *_, earlier, last = ("", "", *(word.stem for word in words))
    if last in known.SETTINGS:
        return earlier in _UNSAID or last in ("maximum", "minimum", "version")
    return last in known.LINKS or (last in ("to", "of") and earlier in known.SETTINGS)


def _assignments(clause: Clause) -> Iterator[Claim]:
    """`The default branch is main`, `Deploys run on Acme`: a name that ends the clause."""
    *_, subject, link, name = clause.words
    rest = _rest(clause.words[:-1], 0, 0)
    is_setting = link.stem in known.LINKS and subject.stem in known.SETTINGS
    is_place = name.is_name and link.stem not in known.LINKS and rest & known.PLACING
    if (is_setting or is_place) and not name.negates and not _NUMBER(name.stem):
        yield Claim(
            ("name", *sorted(rest)), (name.stem.strip("./"),), clause.is_affirmed, name.text
        )
