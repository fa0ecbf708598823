"""Whether two statements speak of the same part of a project."""

from functools import lru_cache

from msgspec import Struct

from devmem.memory.contradictions.clauses import words
from devmem.memory.contradictions.vocabulary import LANGUAGES, PARTS


class Statement(Struct, frozen=True):
    id: str
    text: str
    heading: str = ""
    source: str = ""
    """The file of an atom. Empty for a memory."""
    applies_to: tuple[str, ...] = ()


def overlap(one: Statement, other: Statement) -> bool:
    if one.applies_to and other.applies_to:
        if set(one.applies_to).isdisjoint(other.applies_to):
            return False
    # A folder's own rule is an exception to the general one. A rule for `*.ts` is not.
    elif not all(path.startswith("*") for path in one.applies_to + other.applies_to):
        return False
    here, there = _named(one), _named(other)
    return not any(part & here and part & there and not part & here & there for part in PARTS)


def share_heading(one: Statement, other: Statement) -> bool:
    """`Naming` and `Naming rules` do, and so does a statement that has none."""
    here, there = (_stems(each.heading.rpartition(" > ")[2]) for each in (one, other))
    return here <= there or there <= here


def _named(statement: Statement) -> frozenset[str]:
    file_name = statement.source.rpartition("/")[2].replace(".", " ").replace("-", " ")
    # A text may name a language in passing, but a title names its subject.
    return _stems(f"{file_name} {statement.heading}") | (_stems(statement.text) - LANGUAGES)


@lru_cache(maxsize=1024)
def _stems(text: str) -> frozenset[str]:
    return frozenset(word.stem for word in words(text))
