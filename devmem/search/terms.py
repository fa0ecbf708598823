"""Turns any text, prose or code, into index terms. Documents and queries both pass through here."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from Stemmer import Stemmer

_TOKEN = r"\w++(?:-\w++)*+(?:\+\+|#(?!\w)|(?<=\b[cC]an)'t)?"
TOKEN = re.compile(_TOKEN)
_ASCII_TOKEN = re.compile(_TOKEN, re.ASCII)  # the same for nearly all text, and much faster
# Compiled only when met, since these ranges take milliseconds.
_CJK_RUN = "[\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af]+"
_PIECE = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\WA-Z_]+")
_HASH = re.compile(r"(?=.*\d)[0-9a-f]{12,}").fullmatch
_LONGEST = 48
_MEMORY = 400_000
_STOP_WORDS = frozenset(
    """a about also an and any are as at be because been but by can could did do does for from had
    has have how i if in into is it its may me my not of on or our s should so such t than that the
    their them then there these they this those to us was we were what when where which while who
    why will with would you your""".split()  # noqa: SIM905
)
MAX_QUERY_TERMS = 200
_REPEAT_EFFECT = 0.3
_OPENING_TERMS, _OPENING_BOOST = 8, 1.3
# In "why was X support added", only X says what is asked about.
QUESTION = re.compile(r"\s*(?:why|when|how|what|who|where|which)\b", re.IGNORECASE)
_FRAMING, _FRAMING_WEIGHT = "add added support use change introduce implement need make get", 0.1
_stem = Stemmer("english", 0).stemWord


class _Expansions(dict[str, tuple[str, ...]]):
    """Each token is worked out once; after that, the look-up costs no Python call."""

    def __missing__(self, token: str) -> tuple[str, ...]:
        if len(self) > _MEMORY:
            self.clear()
        found = self[token] = tuple(_expand(token))
        return found


expand = _Expansions().__getitem__


def terms(text: str) -> Iterator[str]:
    tokens = (_ASCII_TOKEN if text.isascii() else TOKEN).findall(text)
    return chain.from_iterable(map(expand, tokens))


def weighted_terms(query: str) -> dict[str, float]:
    """People state the subject first, and repeat what matters."""
    words = list(terms(query))
    framing = set(terms(_FRAMING)) if QUESTION.match(query) else set()
    opening = set(words[:_OPENING_TERMS])
    return {
        term: count**_REPEAT_EFFECT
        * (_OPENING_BOOST if term in opening else 1)
        * (_FRAMING_WEIGHT if term in framing else 1)
        for term, count in islice(Counter(words).items(), MAX_QUERY_TERMS)
    }


def phrases(text: str) -> Iterator[str]:
    """Neighbouring words, as terms of their own."""
    words = (found[-1] for found in map(expand, TOKEN.findall(text)) if found)
    return map(" ".join, pairwise(words))


def sure_terms(name: str) -> set[str]:
    """Terms of every text that has `name` as a whole word, even as part of `a-longer-one`."""
    tokens = (each for each in TOKEN.findall(name) if expand(each)) if name.isascii() else ()
    pieces = (piece.lower() for token in tokens for piece in _PIECE.findall(token))
    return set(_stems(pieces)).intersection(terms(name))


def _expand(token: str) -> Iterator[str]:
    """The words in `parseHTTPHeader`, `pre-push` or `get_user`, and last the whole of it."""
    if token.endswith(("++", "#")) and len(token) <= 3:
        yield token.lower()
        return
    if token in ("can't", "Can't"):  # both halves are stop words, and the whole is not
        yield "cannot"
        return
    if not token.isascii() and (runs := re.findall(_CJK_RUN, token)):
        # These scripts have no spaces, so every character and every pair is a term.
        for run in runs:
            yield from chain(run, map("".join, pairwise(run)))
        for rest in re.split(_CJK_RUN, token):
            yield from _expand(rest)
    elif len(token) <= _LONGEST and not _HASH(token):
        words = [piece.lower() for piece in _PIECE.findall(token)]
        yield from _stems(words)
        if len(words) > 1:
            yield _stem("".join(words))
    elif "-" in token:  # such as a slug, which is too long to be a word itself
        yield from chain.from_iterable(map(_expand, token.split("-")))


def _stems(words: Iterable[str]) -> list[str]:
    return [_stem(word) for word in words if len(word) > 1 and word not in _STOP_WORDS]
