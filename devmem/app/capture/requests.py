"""Which of a conversation's prompts asked for the work in a commit."""

import re
from collections.abc import Sequence

from devmem.store.turns import Turn

_MOST_PROMPTS = 5
_ASSENT = (
    "y yes yeah yep yup ok okay k sure fine good great nice perfect cool lgtm agreed approved "
    "correct right exactly alright thanks thank thx option sí si oui ja да 好 好的 是 はい"
)
_GIT = "commit commits committing push ship stage amend squash 提交"
_FILLER_WORDS = (
    "a about again ahead all already also an and any appropriate are as awesome branch can carry "
    "change changed changes clear code continue conventional could create current d descriptive "
    "did do does done everything far files finish first fix for from git go going have i "
    "implement in is it its just keep let lets like ll look looks main make master me message "
    "messages much my next now of on one open origin our plan please pls pr proceed proper really "
    "remote repo resume retry run s save second so sounds staged step that the them "
    "then these this those to too try up us ve very want we well what with work working works "
    "would you your apply add meaningful suitable short separate separately logical both "
    "draft raise new write recommended recommendation recommendations suggested makes sense "
    "继续 続けて weiter continúa"
)
_LEADS = frozenset(f"{_ASSENT} {_GIT}".split())
_FILLER = _LEADS | frozenset(_FILLER_WORDS.split())
_ANSWERS = frozenset(["yes", "yeah", "yep", "yup", "commit", "push"])
_MESSAGE = re.compile(r"""\b(?:message|msg|as|-m)\b:? *(?:["'`“].*["'`”]|\w+(?:\(\w+\))?: .*)""")
_CHECKS = re.compile(r"\b(?:run (?:the )?tests|(?:if )?(?:the )?tests (?:pass|are green))\b")
_VAGUE_REQUEST = re.compile(r"\b(?:fix|implement|make an? change)\b", re.IGNORECASE)


def led_to(turns: Sequence[Turn]) -> list[str]:
    """For a commit made in the last of these turns. Oldest first."""
    chosen: list[str] = []
    for turn in reversed(turns):
        is_last = turn is turns[-1]
        if turn.has_commit and not is_last:
            break
        words = _words(turn.prompt)
        own = [word for word in words if word not in _FILLER]
        chosen += [turn.prompt] * bool(own)
        # "Yes, with redis" and "commit to the release branch" say something, but lean on others.
        opening = words[: words.index(own[0])] if own else words
        leans = _ANSWERS.intersection(opening) or (len(own) < 4 and _LEADS.intersection(opening))
        if is_last and own and not leans:
            break
    chosen = chosen or [turn.prompt for turn in turns[-1:] if _VAGUE_REQUEST.search(turn.prompt)]
    return list(dict.fromkeys(reversed(chosen[:_MOST_PROMPTS])))


def _words(prompt: str) -> list[str]:
    text = _CHECKS.sub("", prompt.lower())
    text = _MESSAGE.sub("", text) if "commit" in text else text
    return re.findall(r"[^\W\d_]+", text)
