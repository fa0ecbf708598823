"""Whether two texts speak of the same thing."""

import re

from devmem.search import terms as indexed

# Worth searching for, but said of so many changes that they do not tell two passages apart.
_COMMONPLACE = frozenset(
    indexed.terms("add fix use make change update new now no only all some more feat chore")
)


def terms(text: str) -> frozenset[str]:
    return frozenset(indexed.terms(text)) - _COMMONPLACE


def mentions(text: str, name: str) -> bool:
    """A name that is also a plain word counts only where it is written as code."""
    if not name or name not in text:
        return False
    escaped = re.escape(name)
    if name.isalpha() and name.islower():
        return re.search(rf"[`.]{escaped}\b|\b{escaped}[`(]", text) is not None
    return re.search(rf"(?<!\w){escaped}(?!\w)", text, re.ASCII) is not None
