"""Cuts a statement into clauses, each a run of words that is either affirmed or denied."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from devmem.memory.contradictions.vocabulary import NEGATIONS, OPPOSITES, SAME, stem

_NUMBERS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
# A pattern that opens with a look at its first character passes over the others far sooner.
_MARKUP = re.compile(
    r"(?=[`\d*(])"
    r"(?i:(?s:```.*)|(?:(?m:^)|(?<=: ))\d+\. (?=\S)|\*\*|\((?:e\.g|i\.e|see|no)\b[^()]*\))"
)
_CONTRACTION = re.compile(r"(?:\bca|\bwo)?n['’]t\b", re.IGNORECASE)
_DASH_BEFORE_UNIT = re.compile(r"-(?<=\d-)(?=[A-Za-z])")
_PHRASES = {
    r"(?:cannot|no longer)\b": " not",
    r"(?:in )?this (?:project|repo|repository|codebase)\b": "",
    r"(single|double|github) (quotes|actions)\b": r"\1-\2",
    r"avoid\b(?: using)?": "never use",
    r"(?:is|are|turn|turned) on\b(?= in| by| for|\.|$)": "enabled",
    r"(?:is|are|turn|turned) off\b": "disabled",
    r"(?:at most|no more than|up to|less than)\b": "max",
    r"(?:important|critical|note):": "",
    r"at least\b": "min",
}
_REWRITES = [(re.compile(rf"\b{each}", re.IGNORECASE), new) for each, new in _PHRASES.items()]
# Few texts have any, and one search of lower case costs a fraction of trying each.
_ANY_PHRASE = re.compile(rf"\b(?=[a-z])(?:{'|'.join(_PHRASES)})")
SENTENCE_END = re.compile(r"[.!](?:\s+|$)")
_REASON = re.compile(r"\b(?:because|since|so that)\b.*", re.DOTALL)
_CONTRAST = re.compile(
    r"(?=[iIrR,(—– ])(?i:\b(?:instead of|rather than)\b|(?:[,(—–]| -| and) ?(?:not|never)\b)"
)
_PREFERENCE = re.compile(r"(?=[pPfF])(?i:\b(?:prefer|favou?r)\w* .{1,80}?\b(over|to)\b)")
# A cross before a past tense or a quotation marks a failure or a sample, and not a ban.
_UNDECIDED = re.compile(
    r'(?=[?nN❌✗])(?i:\?|\bnot (?:all|always|only|just|every)\b|[❌✗] (?:\w+ed\b|["“]))'
)
_PURPOSE = re.compile(r"\b(?:for|in|when)\b.*", re.DOTALL)
_TOKEN = re.compile(
    r"`[^`\s]+`|\d+(?=(?:[a-z]{1,7}|[KMG]i?B)\b)|[-@./~]{0,3}\w+(?:[-./,]\w+)*[+#/]*|[:=%<>❌✗]"
)


class Word(Struct, frozen=True):
    text: str
    stem: str
    is_name: bool
    negates: bool


class Clause(Struct, frozen=True):
    words: list[Word]
    is_affirmed: bool
    text: str


def clauses(text: str) -> Iterator[Clause]:
    for sentence in _sentences(_plain(text)):
        for part, is_rejected in _sides(_REASON.sub("", sentence)):
            found = words(part)
            negations = is_rejected + sum(word.negates for word in found)
            if found and negations < 2 and not _UNDECIDED.search(part):
                yield Clause(found, not negations, " ".join(part.split()).strip(" ,()"))


def words(text: str) -> list[Word]:
    return list(map(_word, _TOKEN.findall(text)))


def _plain(text: str) -> str:
    text = _DASH_BEFORE_UNIT.sub(" ", _MARKUP.sub("", text))
    if "'" in text or "’" in text:
        text = _CONTRACTION.sub(" not", text)
    for pattern, replacement in _REWRITES if _ANY_PHRASE.search(text.lower()) else ():
        text = pattern.sub(replacement, text)
    return text


def _sentences(text: str) -> Iterator[str]:
    for sentence in SENTENCE_END.split(text):
        # After a colon, semicolons join the cells of a row or the items of a list.
        if ":" not in sentence:
            yield from sentence.split("; ")
        elif not sentence.rstrip().endswith(":"):
            yield sentence


def _sides(sentence: str) -> list[tuple[str, bool]]:
    """`Use A instead of B for C` affirms `Use A for C` and rejects `B for C`."""
    if contrast := _CONTRAST.search(sentence):
        start, end = contrast.span()
    elif preference := _PREFERENCE.search(sentence):
        start, end = preference.span(1)
    else:
        return [(sentence, False)]
    chosen, rejected = sentence[:start], sentence[end:]
    before, after = _PURPOSE.search(chosen), _PURPOSE.search(rejected)
    if before and not after:
        rejected += " " + before[0]
    elif after and not before:
        chosen += " " + after[0]
    return [(chosen, False), (rejected, True)]


@lru_cache(maxsize=50_000)
def _word(token: str) -> Word:
    text = token.strip("`")
    lower = text.lower()
    is_name = token != lower or not text.isalpha()
    if lower in _NUMBERS:
        lower = str(_NUMBERS.index(lower) + 1)
    root = stem(lower)
    negates = root in NEGATIONS or lower in OPPOSITES
    return Word(text, OPPOSITES.get(lower) or SAME.get(root, root), is_name, negates)
