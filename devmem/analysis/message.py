"""Takes a commit message apart."""

import re

from devmem.base.text import one_line, printable
from devmem.records.change import Message

_CONVENTIONAL = re.compile(
    r"(?P<type>feat(?:ure)?|fix|bugfix|perf|refactor|docs?|tests?|build|ci|chore|style|revert"
    r"|deps|security)(?:\((?P<scope>[^)]*)\))?(?P<breaking>!)?: *(?P<description>.+)",
    re.IGNORECASE,
)
# Bookkeeping, which says who or where but not why.
_NOT_A_REASON = re.compile(
    r"^(?:[\w-]+-(?:by|id|to)|cc|link|refs?|pr(?:-url)?): .*$|^-{3,}$"
    r"|^(?:(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|pr):? +"
    r"(?>(?:https?://\S+|[\w./-]*#\d+)[,. ]*)++)++$"
    r"|^\(cherry picked from commit \w+\)$|^# Conflicts:(?:\n#.*)*|^.{0,3}Generated with \[.*$",
    re.IGNORECASE | re.MULTILINE,
)
# Git wants a continuation indented. People wrap without that, and we take a line in lower case.
_TO_REMEMBER = re.compile(r"^(?i:remember): *(\S.*(?:\n(?:[ \t]+\S|(?![\w-]+: )[a-z]).*)*)", re.M)
_REFERENCE = re.compile(r"(?<![\w&/])#\d{1,7}\b")
_LOGGED_SUBJECT = re.compile(r"^Date: .*\n\n {4}(.+)", re.MULTILINE)
_REVERTS = re.compile(r"^This reverts commit ([0-9a-f]{40,64})", re.MULTILINE)


def parse_message(text: str) -> Message:
    first, _, rest = _unsquashed(printable(text).strip()).partition("\n")
    continuation, _, later = rest.partition("\n\n")
    # Like git, read a wrapped first paragraph as the subject, unless it is plainly more.
    if continuation[:1].islower() and len(continuation) < 80 and "\n" not in continuation:
        first, rest = f"{first} {continuation}", later
    subject = one_line(first) or "(no message)"
    rest = "\n".join(line.rstrip() for line in rest.split("\n"))
    # A squash lists the commits that it folds, a paragraph each.
    rest = re.sub(r"(?m)^(\* .*)\n\n(?=\* )", r"\1\n", rest)
    conventional = _CONVENTIONAL.fullmatch(subject)
    parts = conventional.groupdict("") if conventional else {}
    reverts = _REVERTS.search(rest)
    return Message(
        subject=subject,
        body=re.sub(r"\n{3,}", "\n\n", _NOT_A_REASON.sub("", rest)).strip("\n"),
        references=tuple(dict.fromkeys(_REFERENCE.findall(f"{subject}\n{rest}")))[:8],
        type=parts.get("type", "").lower(),
        scope=parts.get("scope", ""),
        description=parts.get("description", subject),
        breaking=bool(parts.get("breaking") or re.search(r"^BREAKING[ -]CHANGE:", rest, re.M)),
        reverts=reverts[1] if reverts else "",
        to_remember=tuple(" ".join(each.split()) for each in _TO_REMEMBER.findall(rest)[:10]),
    )


def _unsquashed(text: str) -> str:
    """The log that `git merge --squash` writes, as a title and a list like a server's squash."""
    subjects = _LOGGED_SUBJECT.findall(text)[::-1] if text.startswith("Squashed commit of") else []
    if not subjects:
        return text
    more = f" (squashed with {len(subjects) - 1} more)" if subjects[1:] else ""
    return f"{subjects[0]}{more}\n\n" + "".join(f"* {each}\n" for each in subjects if more)
