"""Chooses, from a range's commits, the title and the words that explain its net change."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import sqrt

from devmem.analysis.kinds import is_peripheral
from devmem.base.text import counted
from devmem.pipeline.agents import summary
from devmem.records.brief import Quotation, Step, Story
from devmem.records.change import Change, FileChange, Message

_LISTED, _QUOTED, _CLOSED = 15, 5, 30
_ALL_QUOTES, _ONE_AMONG_MANY = 2500, 900
_FEW_COMMITS = 8
_HOUSEKEEPING = re.compile(
    r"(?:fixup|squash|amend)! |\W*wip\b(?!-)|\[pre-commit\.ci\] auto fixes"
    r"|(?:(?:chore|style|fix|ci): )?(?:"
    r"tmp|temp|oops|fix(?:up|es)?|updates?|more|save|checkpoint|\W+|\(no message\)"
    r"|(?:fix |run |apply )?(?:typos?|nits?|lint(?:er|ing)?|format(?:ting)?|\w*fmt)"
    r"|apply (?:suggestions? from .*|automated fixes)"
    r"|(?:address(?:ed)? )?(?:code |pr )?(?:review(?: comments| feedback)?|feedback|comments)"
    r")\.?$",
    re.IGNORECASE,
)
_SIDE_WORK = re.compile(
    r"\b(?:doc(?:s|umentation|strings?)?|tests?|typos?|lint\w*|noqa|mypy|clippy|changelog|readme"
    r"|comments?|clean ?up|refactor\w*|renam\w+|dev dependencies)\b",
    re.IGNORECASE,
)
_SQUASHED = re.compile(r"\(#\d+\)$")
_SQUASHED_ASIDE = re.compile(r"\* (?:tests?|ci|chore|docs|style|revert)\b", re.IGNORECASE)
_BOT_UPDATES = re.compile(r"^updated-dependencies:$|\Aupdates:\n- \[", re.MULTILINE)
_KIND_WEIGHTS = {"source": 1.0, "manifest": 0.3, "lock": 0.01, "generated": 0.01}
_TYPE_WEIGHTS = {"feat": 3.0, "feature": 3.0, "fix": 1.5, "perf": 1.5}


def tell(steps: Sequence[Step], change: Change) -> Story:
    """`steps` are oldest first, and `change` is what they add up to."""
    lasting = _lasting(steps, change)
    weights = _weights(lasting, change)
    ranked = sorted(lasting, key=lambda step: -weights[step.commit])
    main = [step for step in ranked if not _is_housekeeping(step)]
    listed = {step.commit for step in main[:_LISTED]}
    told = [step for step in lasting if not _is_housekeeping(step)]
    closes = dict.fromkeys(issue for step in lasting for issue in step.closes)
    references = dict.fromkeys(each for step in told for each in step.message.references)
    return Story(
        title=_title(main, weights, change),
        steps=tuple(told),
        listed=tuple(step for step in told if step.commit in listed),
        quotations=_quotations(ranked, [step.commit for step in [*main[:1], *lasting]]),
        closes=tuple(closes)[:_CLOSED],
        references=tuple(each for each in references if each not in closes)
        if len(told) <= _FEW_COMMITS
        else (),
    )


def _lasting(steps: Sequence[Step], change: Change) -> list[Step]:
    """Without the commits of which nothing is left."""
    present = {step.commit for step in steps}
    undone: set[str] = set()
    for step in reversed(steps):
        if step.commit not in undone and step.undoes in present:
            undone |= {step.commit, step.undoes}
    kept = [step for step in steps if step.commit not in undone]
    changed = {path for file in change.files for path in (file.path, file.old_path)}
    # Work on a new file that was renamed later lives on, under a name that it never touched.
    for step in reversed(kept):
        changed |= {old for old, new in step.renames if new in changed}
    return [step for step in kept if not step.paths or changed.intersection(step.paths)]


def _is_housekeeping(step: Step) -> bool:
    return _HOUSEKEEPING.match(step.message.subject) is not None


def _weights(steps: Sequence[Step], change: Change) -> dict[str, float]:
    """Each file's weight is shared among the commits that touched it, the earlier taking more."""
    sizes = {file.path: _file_weight(file) for file in change.files}
    touches: Counter[str] = Counter()
    weights = {}
    for step in steps:
        touches.update(step.paths)
        share = sum(sizes.get(path, 0) / touches[path] for path in step.paths)
        # A sweep over many files is seldom what a branch is for, and its first commit often is.
        focus = max(len(step.paths), 1) ** -0.3 * (1.5 if step is steps[0] else 1)
        weights[step.commit] = share * focus * _message_weight(step.message)
    return weights


def _file_weight(file: FileChange) -> float:
    is_aside = file.whitespace_only or is_peripheral(file.path)
    kind = _KIND_WEIGHTS.get(file.kind, 0.15) * (0.3 if is_aside else 1)
    return kind * sqrt(1 + file.added + file.removed)


def _message_weight(message: Message) -> float:
    if message.breaking:
        return 4
    if message.type:
        return _TYPE_WEIGHTS.get(message.type, 0.3)
    return 0.3 if _SIDE_WORK.search(message.subject) else 1


def _title(main: Sequence[Step], weights: Mapping[str, float], change: Change) -> str:
    """The weightiest subject, which owns up where it is not most of the story."""
    if not main:
        facts = summary.headline(change, summary.analyse(change))
        return facts.removesuffix(".") if change.files else "No visible change"
    lead, *rest = main
    outweighs_rest = weights[lead.commit] >= sum(weights[step.commit] for step in rest)
    if outweighs_rest or len(rest) < 2:
        return lead.message.subject
    return f"{lead.message.subject}, and {counted(len(rest), 'more commit')}"


def _quotations(ranked: Sequence[Step], order: Sequence[str]) -> tuple[Quotation, ...]:
    """The weightiest commits' words, each said once, in `order`."""
    alike: dict[str, list[Quotation]] = {}
    for each in (quotation for step in ranked for quotation in _words(step)):
        alike.setdefault(" ".join(each.text.lower().split()), []).append(each)
    # A prompt was written for the record, so it is the last to be left out.
    groups = sorted(alike.values(), key=lambda group: group[0].kind != "prompt")
    chosen: list[Quotation] = []
    room = _ALL_QUOTES
    for first, *repeats in groups:
        text = _fitted(first.text, min(room, _ONE_AMONG_MANY) if chosen or groups[3:] else room)
        commits = {commit for each in (first, *repeats) for commit in each.commits}
        chosen.append(
            Quotation(first.kind, text, tuple(sorted(commits, key=order.index)), first.model)
        )
        room -= len(text)
        if room < 200 or len({each.commits[0] for each in chosen}) == _QUOTED:
            break
    return tuple(sorted(chosen, key=lambda each: order.index(each.commits[0])))


def _words(step: Step) -> Iterator[Quotation]:
    commits = (step.commit,)
    if step.prompt:
        yield Quotation("prompt", step.prompt, commits)
    if _is_housekeeping(step):
        return
    if reason := _reason(step.message):
        yield Quotation("message", reason, commits)
    if step.account:
        yield Quotation("model", step.account, commits, step.model)


def _reason(message: Message) -> str:
    """The body, less what tools write there: a squash's list of subjects, a bot's of versions."""
    if _BOT_UPDATES.search(message.body):
        return ""
    if not (_SQUASHED.search(message.subject) and message.body.startswith("* ")):
        return message.body
    # A subject stays where it has a body, which would otherwise seem to be about the whole.
    parts = re.split(r"\n+(?=\* )", message.body)
    return "\n\n".join(part for part in parts if "\n" in part and not _SQUASHED_ASIDE.match(part))


def _fitted(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    start = text[:room]
    for boundary in (r"\n\n", r"(?<=[.!?])\s", r"\s"):
        ends = [found.start() for found in re.finditer(boundary, start)]
        if ends and ends[-1] > room / 3:
            return start[: ends[-1]] + "\n\n[…]"
    return start + "\n\n[…]"
