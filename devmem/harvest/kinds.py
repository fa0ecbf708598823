"""Guesses the type of a statement from its wording, which is taken to be English."""

import re

_CLAUSE = r"(?:^|[.:;!] | - |— ?)\W{0,4}"
# The first that matches wins.
_WORDINGS = {
    "decision": r"\b(?:decided|decisions?(?::|$)|(?:we|i|team) (?:chose|picked|agreed|settled"
    r"|went with|switched|moved|migrated|adopted|opted|use \S+ (?:because|instead|over|rather))"
    r"|(?:was|were) (?:chosen|picked)|chose \S+ over)",
    # A status fades with time, so only plain signs of one count.
    "status": r"^\W{0,4}(?:(?:current )?status:(?! current|[^.]*`)|todo:|wip\b|in progress"
    r"|next up|blocked (?:on|by)"
    r"|waiting (?:on|for)|(?:currently|still) (?:working|migrating|blocked|waiting))"
    r"|\b(?:is|are) (?:still|currently) (?:in progress|blocked|broken|failing|being)"
    r"|^(?!.*\b(?:while|when|if)\b).* is in progress|\bas of (?:today|\d{4}-\d\d)",
    "constraint": r"\b(?:must|never|shall|forbidden|prohibited|mandatory|not allowed|don'ts)\b"
    rf"|{_CLAUSE}(?:always|do not|don't|avoid|no|only|ensure|make sure)\b(?!-)"
    r"|, (?:always|do not|don't)\b|\brequired(?: for|\W*$)|\bshould(?: not|n't| always)",
    "pitfall": r"\b(?:gotchas?|pitfalls?|beware|careful|watch out|caveats?|flaky|silently|footgun"
    r"|workaround|known (?:issue|bug)s?|(?:common )?mistakes|will (?:fail|break|crash|hang)"
    r"|(?:fails|breaks|crashes|hangs) (?:if|when|unless|without|on))\b|\b(?:warning|symptom):",
    "preference": r"\b(?:prefer(?:s|red|ably|ences?)?|favou?rs?|(?:i|user) (?:like|dislike|want)s?"
    r"|rather than|instead of|default to)\b",
    "procedure": rf"{_CLAUSE}(?:run|execute|install|how to|to \w+[^.:,]{{0,60}}[,:])(?: |$)"
    r"|(?:^|\s)1\. |```(?:bash|sh|shell|console|zsh|powershell)\b"
    r"|(?:^|: )`(?:npm|pnpm|yarn|npx|bun|make|cargo|go|uv|pip|pytest|docker|git|\./\S+) ",
}
_PATTERNS = {name: re.compile(wording) for name, wording in _WORDINGS.items()}


def guess_type(text: str) -> str:
    """One of `records.memory.TYPES`."""
    words = text.lower().replace("’", "'")
    return next((name for name, pattern in _PATTERNS.items() if pattern.search(words)), "fact")
