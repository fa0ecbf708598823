"""Whether a match is sure enough to be offered to someone who did not ask."""

import math
from collections.abc import Collection

from devmem.search.engine import Ranking
from devmem.search.terms import TOKEN, expand, terms

# What people say to a coding agent whatever the subject.
_FILLER = frozenset(
    terms("""
    ok okay yes no sure thanks thank please good great nice fine sorry hello hi hey now just again
    still ahead continue proceed go going keep stop wait done finish next first last previous before
    after then here all every some more less other another same new old better best only very too
    really actually maybe instead out up down over back off one two way thing stuff something
    everything anything don doesn didn isn let lets ll ve re like want need think know see look tell
    show explain help try give take get got make use using put set work add create write implement
    update change edit fix remove delete check review run start test fail pass error bug issue
    problem wrong broken code file function method class line project repo repository commit push
    message comment clean refactor simple simpler short shorter long longer sense right correct
    """)
)
_RARE = 0.6
# A logistic fit on four projects' release notes and messages against 832 prompts about other
# things, at the point where 1% of those pass. docs/benchmarks.md has the held-out figures.
_MATCH, _LENGTH, _RARITY, _BIAS = 9.2, -4.15, -7.9, 3.2
_OF_PROMPT, _OF_MEMORY, _MANY_WORDS = 0.4, 0.4, 3


def topic_words(text: str) -> set[str]:
    """A term for each word that says what the text is about. `get_user` is one, and rare."""
    wholes = (found[-1] for found in map(expand, TOKEN.findall(text)) if found)
    return {term for term in wholes if term not in _FILLER and not term.isdigit()}


def is_sure_of_commit(score: float, ranking: Ranking, asked: Collection[str]) -> bool:
    """A long prompt matches something by chance, and one full of rare words is about elsewhere."""
    unheard = ranking.rarity_of_unknown
    rarities = [ranking.rarity.get(term, unheard) / unheard for term in asked]
    return (
        _MATCH * math.log(score / unheard)
        + _LENGTH * math.log(1 + sum(rarities))
        + _RARITY * sum(each > _RARE for each in rarities) / len(rarities)
        + _BIAS
    ) > 0


def is_sure_of_memory(prompt: str, memory: str) -> bool:
    """A few dozen memories say little about which words are rare, so this counts words."""
    asked, told = topic_words(prompt), topic_words(memory)
    shared = min(len(asked.intersection(terms(memory))), len(told.intersection(terms(prompt))))
    if not prompt.isascii():  # scripts without spaces have terms, and no words
        asked, told = (
            {t for t in terms(text) if len(t) > 1} - _FILLER for text in (prompt, memory)
        )
        shared = len(asked & told)
    if shared < 2:
        # "Which database do we use?" has one such word, and nothing else that it could be about.
        return shared == len(asked) == 1 and len(prompt.split()) > 2
    is_most_of_memory = shared >= _OF_MEMORY * len(told) and (
        shared >= _MANY_WORDS or len(asked) < 12
    )
    return shared >= _OF_PROMPT * len(asked) or is_most_of_memory
