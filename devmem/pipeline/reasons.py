"""Finds where a commit says why it was made."""

import re
from collections.abc import Callable, Sequence, Set

from msgspec import Struct

from devmem.records.change import Change, FileChange

_MAX_LENGTH = 1500
_COMMENTED_LINES = 8
_ITEM = re.compile(r"\s{0,3}[-*+]\s+(?=\S)")
# MyST and reStructuredText roles and markdown links, down to their words.
_MARKUP: tuple[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]], ...] = (
    (re.compile(r"(?<![\w`$/])\{(?:\w+:)?(\w+)\}(`[^`\s][^`]*`)"), r":\1:\2"),
    (re.compile(r":(?:issue|pr|pull):?`?#?(\d+)`"), r"#\1"),
    (re.compile(r":(ghsa|cve):`([\w-]+)`"), lambda role: f"{role[1].upper()}-{role[2]}"),
    (re.compile(r":(pep|rfc):`(\d+)`"), lambda role: f"{role[1].upper()} {role[2]}"),
    (re.compile(r"(:\w+:`)~(?:\w+\.)*"), r"\1"),
    (re.compile(r":\w+:(?=`)|(?<=`)`"), ""),
    (re.compile(r"\[([^\[\]]+)\]\([^()]+\)"), r"\1"),
)
_EXPLAINS = re.compile(
    r"\b(?:because|since|so that|otherwise|avoid|prevent|work ?around|due to|in order to|must|"
    r"needed|needs? to|can't|cannot|doesn't|does not|would|instead)\b",
    re.IGNORECASE,
)


class Reason(Struct, frozen=True):
    text: str
    source: str
    path: str = ""


def stated_reasons(change: Change) -> tuple[Reason, ...]:
    """The message's body and new changelog entries. Failing those, a new comment that explains."""
    reasons = []
    if change.message.body:
        reasons.append(Reason(_shortened(change.message.body), "the commit message"))
    for file in change.files:
        if (entries := changelog_entries(file)) and len(reasons) < 2:
            text = entries[0] if len(entries) == 1 else "\n".join(f"- {each}" for each in entries)
            reasons.append(Reason(_shortened(text), "", file.path))
    if reasons:
        return tuple(reasons)
    comments = [
        Reason(_shortened(comment.text), "a new comment in", file.path)
        for file in change.own_files
        if file.kind == "source" and file.status == "modified"
        for comment in file.new_comments
        if explains(comment.text) and not is_reworded(comment.text, _removed_words(file))
    ]
    # In a larger change, a comment explains its own few lines and not the commit.
    size = sum(file.added + file.removed for file in change.of_kind("source"))
    return tuple(comments) if len(comments) == 1 and size <= _COMMENTED_LINES else ()


def gist(reasons: Sequence[Reason]) -> str:
    """The first paragraph that is prose, and not a list of squashed commits."""
    paragraphs = (each for reason in reasons for each in reason.text.split("\n\n"))
    return next((each for each in paragraphs if not each.startswith("* ")), "")


def changelog_entries(file: FileChange) -> list[str]:
    """List items that a changelog file gained, each on one line. Reworded ones do not count."""
    if file.kind != "changelog" or file.whitespace_only:
        return []
    items: list[list[str]] = []
    previous = -1
    for line in file.added_lines:
        if marker := _ITEM.match(line.text):
            items.append([line.text[marker.end() :]])
        elif line.number == previous + 1 and line.text.strip() and items:
            items[-1].append(line.text)
        else:
            continue
        previous = line.number
    removed = _removed_words(file)
    entries = (" ".join(" ".join(item).split()) for item in items)
    return [
        without_markup(entry)
        for entry in entries
        if not is_reworded(entry, removed) and not entry.startswith("@")
    ]


def _removed_words(file: FileChange) -> set[str]:
    return set(re.findall(r"\w+", " ".join(line.text for line in file.removed_lines)))


def is_reworded(text: str, removed_words: Set[str]) -> bool:
    words = set(re.findall(r"\w+", text))
    return len(words & removed_words) > 0.7 * len(words)


def explains(comment: str) -> bool:
    """It gives a cause or a purpose, and does not only describe."""
    return len(comment.split()) >= 7 and _EXPLAINS.search(comment) is not None


def without_markup(text: str) -> str:
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text)
    return text


def _shortened(text: str) -> str:
    if len(text) <= _MAX_LENGTH:
        return text
    return text[:_MAX_LENGTH].rsplit("\n" if "\n" in text[:_MAX_LENGTH] else " ", 1)[0] + "\n[…]"
