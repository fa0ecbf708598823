"""Whether two texts speak of the same thing."""

import re

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\x00-\x7f\W]+")
_ENDING = re.compile(r"(?<=...)(?:ations?|ating|at(?:e[sd]?)|ions?|ing|ie[sd]|e[sd]?|(?<!s)s|y)$")
_FILLER = """
a an the and or but if of to in on at by for from with as into about is are was were be been do
does did has have had it its this that these those we you they i our not no so than then there
why what when where which who how can could should would will now also only all any some more
add added adds fix fixed fixes use used uses using make made change changed update updated new
feat chore self def return const let var func fn pub import
"""
_STOP_WORDS = frozenset(_FILLER.split())
_FIRST_CJK = "\u3040"


def terms(text: str) -> frozenset[str]:
    """Stems of the telling words. Identifiers are split, and unspaced scripts give pairs."""
    found: set[str] = set()
    for word in {word.lower() for word in _WORD.findall(text)} - _STOP_WORDS:
        if word >= _FIRST_CJK:
            found.update(word[start : start + 2] for start in range(max(len(word) - 1, 1)))
        elif len(word) > 1:
            found.add(_ENDING.sub("", word))
    return frozenset(found)


def mentions(text: str, name: str) -> bool:
    """A name that is also a plain word counts only where it is written as code."""
    if not name or name not in text:
        return False
    escaped = re.escape(name)
    if name.isalpha() and name.islower():
        return re.search(rf"[`.]{escaped}\b|\b{escaped}[`(]", text) is not None
    return re.search(rf"(?<!\w){escaped}(?!\w)", text, re.ASCII) is not None
