"""What a README says that the project is and does."""

import re

from devmem.analysis.headings import headings
from devmem.base.text import one_line

README = re.compile(r"readme(?:\.(?:md|rst|txt))?", re.IGNORECASE)
_MARKUP = (
    (re.compile(r"!\[[^\[\]]*\][(\[][^()\[\]]*[)\]]|</?\w[^<>]*>|\*\*"), ""),
    (re.compile(r"\[([^\[\]]*)\][(\[][^()\[\]]*[)\]]"), r"\1"),
    (re.compile(r"`([^`<]+?)(?: <[^>]*>)?`_+"), r"\1"),
    (re.compile(r"\[([A-Z][\w ]*)\]"), r"\1"),
)
# Code is matched only to be passed over.
_EMPHASIS = re.compile(r"`[^`\n]+`|(?<![\w`*])([_*])(?=\w)([^_*\n]+)\1(?![\w`])")
_FEATURES = re.compile(r"\b(?:features|highlights|overview)\b", re.IGNORECASE)
_INSTRUCTIONS = re.compile(r"(?im)^#{2,} +(?:install|usage|getting started|quick ?start)")
_NOTICE = re.compile(r"(?i)\b(?:to announce|now available|sponsored by)\b")
_ITEM = re.compile(r"^[-*+] +(.+(?:\n +[^-*+\s].*)*)", re.MULTILINE)
_LINK = re.compile(r"\[[^\[\]]*\]\([^()]*\)")
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


def introduction(text: str) -> str:
    """The first paragraph that is prose and no notice, unless the instructions begin before it."""
    opening = _INSTRUCTIONS.split(_FENCED.sub("", text[:20_000]), maxsplit=1)[0]
    for paragraph in re.split(r"\n\s*\n", opening):
        prose = re.sub(r"\A(?:#.*\n|.*\n[=-]{3,}\s*\n)", "", paragraph.strip("\n") + "\n")
        plain = _plain(prose, 500)
        is_link = not re.search(r"\w", _LINK.sub("", _LINK.sub("", prose)))
        if (
            len(plain.split()) >= 5
            and prose[:1] not in " \t<|>-.:"
            and (plain[:1].isalnum() or plain[:1] in "`{")
            and not (is_link or _NOTICE.search(plain))
        ):
            return plain
    return ""


def listed_features(path: str, text: str) -> tuple[str, ...]:
    lines = text.splitlines()
    found = list(headings(path, lines))
    for (start, title), (end, _) in zip(found, [*found[1:], (len(lines), "")], strict=False):
        if _FEATURES.search(title) and (items := _ITEM.findall("\n".join(lines[start:end]))):
            return tuple(_plain(item, 160) for item in items[:12])
    return ()


def _plain(text: str, limit: int) -> str:
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text)
    text = _EMPHASIS.sub(lambda found: found[2] or found[0], text)
    return one_line(text, limit)
