"""What the words of a passage say about how it hangs together with its neighbours."""

import re

FRAGMENT_WORDS = 5

_FORBIDS = re.compile(
    r"\b(?:don['’]?ts?|not|never|avoid|forbidden|prohibited|banned|disallowed|anti-?patterns?"
    r"|bad|wrong|incorrect|mistakes|deprecated|obsolete|rejected|non-goals|out of scope)\b|[❌🚫⛔]"
    r"|^\W*(?:always|ask first)\W*$|:$",
    re.IGNORECASE,
)
_BOTH_WAYS = re.compile(r"\b(?:do['’]?s?|good)(?: and | ?[&/] ?| vs\.? )", re.IGNORECASE)
_VERDICT = r"[✅❌]|(?:never|always|do not|don['’]t|avoid|prefer|instead)\b"
_HAS_VERDICT = re.compile(_VERDICT, re.IGNORECASE)
_RULE = re.compile(rf"{_VERDICT}|(?:use|no|do|only|keep)\b", re.IGNORECASE)
_ANNOUNCES = re.compile(
    r"\b(?:the following|as follows|(?:of|do|use|avoid) these|below)\b", re.IGNORECASE
)
_SEQUENCE = re.compile(
    r"\b(?:steps?|workflow|process|procedure|flows?|cycle|loop|order|how to|setup|start(?:ed)?"
    r"|adding|creating|releas\w+)\b|^(?:to|when|before|after) ",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(
    r"\**(?:(?:Why|Reason|Rationale|How to apply|Exception|Instead|Otherwise|However|But|It|They"
    r"|That|Then)\b(?!-)|This (?!project|repo|app|code|package|file|doc|is an? |library|service))"
)
_BOLD_LINE = re.compile(r"\W{0,4}\*\*[^*]*[^*.!]\*\*:?")


def turns_the_sense(title: str) -> bool:
    """Such as "Don'ts": what stands under it would mean something else alone."""
    return bool(_FORBIDS.search(title) and not _BOTH_WAYS.search(title))


def has_verdict(text: str) -> bool:
    """Says itself whether it is to be done."""
    return bool(_HAS_VERDICT.match(text))


def is_rule(text: str) -> bool:
    return bool(_RULE.match(text))


def announces(sentence: str) -> bool:
    is_title = is_fragment(sentence) and sentence[-1] not in ".!?"
    return is_title or bool(_ANNOUNCES.search(sentence))


def names_a_sequence(title: str) -> bool:
    return bool(_SEQUENCE.search(title))


def refers_back(text: str) -> bool:
    return bool(_REFERS_BACK.match(text))


def is_fragment(text: str) -> bool:
    return text.count(" ") < FRAGMENT_WORDS


def is_label(markdown: str) -> bool:
    """A few bold words in place of a heading."""
    return is_fragment(markdown) and bool(_BOLD_LINE.fullmatch(markdown))


def leads_on(text: str) -> bool:
    return text.endswith((":", "："))
