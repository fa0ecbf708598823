"""Finds what a message states as lasting. By English wording, and silent when in doubt."""

import re
from typing import Literal

from msgspec import Struct

from devmem.app.capture.prose import paragraphs
from devmem.harvest.kinds import guess_type

_FEWEST_WORDS, _LONGEST = 3, 300
# In a longer message, a bare "always" or "never" mostly specifies the task in hand.
_SHORT_MESSAGE = 600

_OPENING = re.compile(
    r"(?:(?:ok(?:ay)?|and|also|but|so|oh|btw|by the way|fyi|please|pls|just|actually|again|yes"
    r"|note|important|one more thing|thanks|great|good|hey|wait|nope|wrong|that's wrong)\b[\s,:!-]+"
    r"|no+[,!:]+\s*|no [-—] )*",
    re.I,
)
_HENCEFORTH = (
    r"(?:from now on|from here on(?: out)?|going forward|in (?:the )?future|as a (?:general )?rule"
    r"|for future reference)"
)
_CUE = re.compile(
    r"(?:(?:always )?(?:remember|keep in mind|bear in mind|don't forget)"
    r"(?: (?:this )?for (?:next time|later|the future))?(?: that\b,?|(?: this)? ?[:,]| -"
    r"|(?= (?:we|our|i prefer|to (?:always|never))\b)(?: to)?)"
    rf"|{_HENCEFORTH}\b[,:]?)\s*(?:please )?",
    re.I,
)
_CUE_LAST = re.compile(r",? (?:from now on|going forward)(?=[.!]*$|,)", re.I)
_HERE = r"(?:in|for|on) (?:this|our) (?:project|repo(?:sitory)?|codebase|team)"
_VERBS = (
    "use run commit push write add edit modify touch change delete remove create put keep make "
    "ask check call import prefer include update merge rebase deploy log store hardcode mock "
    "format test respond reply answer read install start name mention sign squash skip disable "
    "expose wrap pin bump follow validate force force-push amend leave rely assume do pass print"
)
_VERB = rf"(?:{_VERBS.replace(' ', '|')})\b"
_RULE = re.compile(
    rf"(?:{_HERE},? )?(?:(?:(?:you|we) (?:should|must) |we )?(?:always|never(?: ever)?)"
    rf"|(?:don't|do not) ever) {_VERB}",
    re.I,
)
_CUSTOM = re.compile(
    rf"(?:{_HERE},? (?:we|use|don't|do not|all)\b"
    r"|we(?: only| don't| do not)? use .*(?:\b(?:because|not|never|instead of|here|rather than)\b"
    rf"|{_HERE})|(?:don't |do not )?use .* {_HERE}"
    r"|(?:this|our) (?:project|repo|codebase) uses .*\bnot\b"
    r"|our (?:convention|policy|rule) is\b)",
    re.I,
)
_DECISION = re.compile(
    r"(?:(?:we|the team)(?:'ve| have| has)? (?:decided|agreed|settled on|standardi[sz]ed on)"
    r"|(?:we|i)(?:'ve| have|'re| are)? (?:chose|chosen|picked|went with|going with|decided)\b"
    r".*\b(?:because|since|over|instead of)|decision(?=:))\b",
    re.I,
)
_PREFERENCE = re.compile(
    r"i (?:(?:always|generally|usually) prefer|prefer .*\b(?:over|rather than|instead of|not))\b",
    re.I,
)
_REPROACH = re.compile(
    r"i(?:'ve| have)? (?:already )?told you(?: before| already)?(?: to| that|[,:])? ", re.I
)
_AGENT_DECISION = re.compile(
    r"(?:decision: |we(?:'ve| have)? (?:decided|agreed|chose) "
    r"|i(?:'ve| have)? (?:decided (?:on|to use)|chose) .*\b(?:over|instead of|rather than) .*"
    r"\b(?:because|since) )",
    re.I,
)
_PASSING = re.compile(
    r"\b(?:for now|right now|today|tonight|tomorrow|yesterday|this time|yet|for the moment|earlier"
    r"|above|below|the following|as follows|(?:can|could|would) you|let's|please|maybe|i think"
    r"|i (?:want|need|asked)|we (?:need|were|had|just|discussed|talked)|you (?:just|said|did|were|have)"
    r"|(?:so|and|then) (?:now|fix|implement|go ahead)|(?:option|step|phase|line) \w?\d*\b)",
    re.I,
)
_POINTS = re.compile(
    r"\b(?:this|these|those)\b(?! (?:project|repo|repository|codebase|team|machine|app)\b)"
    r"|\b(?:do|like|use|about|with|for|of|on|to) that\b|\bthat (?:one|file|way|again)\b|\bthe same\b"
    r"|^(?:\S+ ){0,3}(?:it|them|they|that|there)\b",
    re.I,
)
_REASON = re.compile(
    r"(?:because|otherwise|it (?:breaks|is|causes)|it's|they (?:are|break))\b", re.I
)


class Statement(Struct, frozen=True):
    text: str
    type: str
    by: Literal["user", "agent"] = "user"


def statements_in(message: str) -> list[Statement]:
    """Of a user's message."""
    found, prose = [], list(paragraphs(message))
    is_short = sum(len(sentence) for each in prose for sentence in each) <= _SHORT_MESSAGE
    for sentences in prose:
        for sentence, following in zip(sentences, [*sentences[1:], ""], strict=True):
            text = _lasting(_without(_OPENING, sentence), is_short=is_short)
            if _stands_alone(text):
                is_reason = _REASON.match(following) and _is_statement(following)
                text = " ".join(map(_sentence, [text, following] if is_reason else [text]))
                found.append(Statement(text, _type_of(text)))
    return found


def decisions_in(reply: str) -> list[Statement]:
    """Of an agent's reply."""
    sentences = (sentence for each in paragraphs(reply) for sentence in each)
    return [
        Statement(_sentence(text), "decision", "agent")
        for text in sentences
        if _AGENT_DECISION.match(text) and _stands_alone(text)
    ]


def _lasting(sentence: str, *, is_short: bool) -> str:
    """Without the words that only say that it is to last. Empty if nothing says so."""
    if _CUE.match(sentence):
        return _without(_CUE, _without(_CUE, sentence))
    if _CUE_LAST.search(sentence):
        return _CUE_LAST.sub("", sentence)
    sentence = _without(_REPROACH, sentence)
    if _DECISION.match(sentence) or _PREFERENCE.match(sentence) or _CUSTOM.match(sentence):
        return sentence
    return sentence if is_short and _RULE.match(sentence) else ""


def _stands_alone(text: str) -> bool:
    is_whole = len(text.split()) >= _FEWEST_WORDS and text.count('"') % 2 == 0
    return is_whole and _is_statement(text) and not _POINTS.search(text)


def _is_statement(text: str) -> bool:
    is_open = "?" in text or text.endswith((":", ",", "…", "..."))
    return len(text) <= _LONGEST and not is_open and not _PASSING.search(text)


def _type_of(text: str) -> str:
    if _DECISION.match(text):
        return "decision"
    guess = guess_type(text)
    return "preference" if guess in ("fact", "procedure") and re.match(_VERB, text, re.I) else guess


def _without(opening: re.Pattern[str], text: str) -> str:
    found = opening.match(text)
    return text[found.end() :] if found else text


def _sentence(text: str) -> str:
    """One form, so that saying it again with another full stop adds nothing."""
    text = text.rstrip(".! ")
    is_word = text.split()[0].replace("'", "").isalpha() and text[:2].islower()
    return f"{text[0].upper() if is_word else text[0]}{text[1:]}."
