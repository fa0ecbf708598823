"""Picks, from all that a commit says, the one passage that is about the target."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from devmem.app.why.edits import Edits
from devmem.app.why.passages import Passage, file_passages, message_passages, without_lead_in
from devmem.app.why.words import mentions, terms
from devmem.pipeline.reasons import explains
from devmem.records.change import Message
from devmem.records.lineage import Happening

# What a passage is worth for where it stands, and what being about the target adds at most.
_WORTH = {"message": 3.0, "changelog": 2.6, "merge": 2.0, "docs": 1.2, "comment": 1.1}
_ON_TARGET = 1.5
_SMALL_COMMIT = 3
_ADJACENT_LINES = 2
_LONG_BLOCK = 30
_MERGE_BOILERPLATE = re.compile(
    r"(?im)^(?:Merged? (?:branch|pull|remote|tag|commit|in)\b|See merge request |This reverts "
    r"commit |Reviewed-on: |\* .*:$(?:\n  .*)*).*"
)


class Focus(Struct, frozen=True):
    """What was asked about, as it stood in one commit."""

    question: str = ""
    name: str = ""
    path: str = ""
    lines: tuple[int, int] | None = None
    change: Happening | None = None


def choose(focus: Focus, message: Message, merge: Message | None, edits: Edits) -> Passage | None:
    judge = _Judge(focus, message, edits)
    best, highest = None, 0.0
    for origin, passages in _by_origin(focus, message, merge, edits):
        # What cannot win is not read.
        if highest >= judge.worth[origin] + _ON_TARGET:
            continue
        said = [each for each in passages if judge.adds_to_title(each)]
        for position, passage in enumerate(said):
            score = judge.score(passage, position, len(said))
            if score > highest:
                best, highest = passage, score
    return best


def _by_origin(
    focus: Focus, message: Message, merge: Message | None, edits: Edits
) -> Iterator[tuple[str, Iterator[Passage]]]:
    yield "message", iter(message_passages(_MERGE_BOILERPLATE.sub("", message.body), "message"))
    yield "changelog", (each for edit in edits.of_kind("changelog") for each in file_passages(edit))
    if merge:
        yield "merge", iter(message_passages(_MERGE_BOILERPLATE.sub("", merge.body), "merge"))
    # A document's own lines are the thing asked about, and not its reason.
    others = (edit for edit in edits.of_kind("docs") if edit.path != focus.path)
    yield "docs", (each for edit in others for each in file_passages(edit))
    if focus.change != "moved":
        code = filter(None, map(edits.at, [focus.path])) if focus.path else edits.of_kind("source")
        commented = (edit for edit in code if edit.kind not in ("docs", "changelog"))
        yield "comment", (each for edit in commented for each in file_passages(edit))


class _Judge:
    def __init__(self, focus: Focus, message: Message, edits: Edits) -> None:
        self._focus, self._edits = focus, edits
        self._title, self._subject = terms(message.description), terms(message.subject)
        self._is_small = edits.count("source") <= _SMALL_COMMIT
        self.worth = dict(_WORTH)
        if focus.lines and not focus.name and not self._is_small:
            # A large commit's message speaks of the whole, and a comment of these very lines.
            self.worth["comment"] = _WORTH["changelog"]
        self._names = [focus.name] if focus.name else self._names_at_place()
        self._wanted = terms(focus.question or " ".join(self._names))

    def adds_to_title(self, passage: Passage) -> bool:
        said = terms(re.sub(r"https?://\S+", "", without_lead_in(passage.text)))
        if passage.origin == "changelog":
            return len(said) >= 2 and (passage.is_item or not passage.text.endswith(":"))
        least = 1 if passage.origin == "message" and not passage.is_item else 2
        return len(said) > least and len(said - self._subject) >= least

    def score(self, passage: Passage, position: int, rivals: int) -> float:
        """0 for a passage that may be about something else."""
        said = terms(passage.text)
        named = any(mentions(passage.text, name) for name in self._names)
        asked, titled = _share(said, self._wanted), _share(said, self._title)
        fit = asked if self._focus.question else max(named, asked / 2)
        is_relevant = named or (asked >= 0.5 and len(said & self._wanted) >= 2)
        is_titled = titled >= 0.5 and len(said & self._title) >= 2
        worth = self.worth[passage.origin]
        if passage.origin in ("message", "merge"):
            is_aside = passage.is_item or (passage.is_follow_up and len(said & self._title) < 2)
            is_eligible = not is_aside or is_relevant or explains(passage.text)
            worth -= passage.is_item + 0.4 * bool(position)
        elif passage.origin == "changelog":
            is_only = rivals == 1 and (self._is_small or titled > 0)
            is_eligible = is_relevant or is_titled or is_only
        elif passage.origin == "docs":
            is_prose = len(said) >= 5 and not re.search(r"[=(){};] *$|^\S+ = ", passage.text)
            is_eligible = is_prose and (is_relevant or is_titled) and (named or titled > 0)
        else:
            is_here = self._is_here(passage, rivals)
            is_eligible = is_here or (is_relevant and not self._focus.lines)
            is_advice = self._focus.change == "deprecated" and "deprecat" in passage.text.lower()
            fit = max(0.7 * fit, 0.7 * is_here) + 0.3 * (is_advice or explains(passage.text))
            worth += is_advice
        return (worth + _ON_TARGET * min(0.85 * fit + 0.15 * titled, 1)) * is_eligible

    def _is_here(self, comment: Passage, rivals: int) -> bool:
        start, end = comment.lines
        edit = self._edits.at(comment.path)
        if self._focus.lines is None or edit is None:
            is_header = start <= _ADJACENT_LINES and bool(self._focus.path)
            is_only = rivals == 1 and self._is_small and explains(comment.text)
            return not self._focus.name and (is_header or is_only)
        first, last = self._focus.lines
        if end < first:
            return _leads_to(edit.lines[end : first - 1])
        if self._focus.name and start > first + 4 and len(edit.added) > _LONG_BLOCK:
            return False  # deep inside much new code, it speaks of a detail
        opens_block = "".join(edit.lines[last - 1 : last]).rstrip().endswith((":", "{"))
        return start <= last + opens_block

    def _names_at_place(self) -> list[str]:
        """The file's name, or the identifiers on the lines that are too odd to be plain words."""
        path, lines = self._focus.path, self._focus.lines
        edit = self._edits.at(path) if lines else None
        if not lines or not edit:
            return [path.rpartition("/")[2]] if path else []
        code = "\n".join(edit.lines[lines[0] - 1 : lines[1]][:_LONG_BLOCK])[:4000]
        words = dict.fromkeys(re.findall(r"[A-Za-z_]\w{3,}", code))
        return [word for word in words if re.search(r"[a-z][A-Z]|[^\W_]_[^\W_]", word)][:12]


def _leads_to(between: Sequence[str]) -> bool:
    """Whether a comment that these lines follow still covers the line after them."""
    code = [row for row in between if not row.lstrip().startswith(("#", "/", "*", "@", '"""'))]
    return len(code) <= _ADJACENT_LINES and all(row.strip() for row in code)


def _share(said: frozenset[str], wanted: frozenset[str]) -> float:
    return len(said & wanted) / len(wanted) if wanted else 0.0
