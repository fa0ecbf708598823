"""Masks secrets in a text before it reaches a model, a note, a view or a log."""

import re
from bisect import bisect
from collections.abc import Collection, Iterator

import msgspec

from devmem.redact import values
from devmem.redact.arguments import find_in_arguments
from devmem.redact.assignments import find_assigned, needs_its_path
from devmem.redact.encoded import find_encoded
from devmem.redact.finding import MASK, Finding
from devmem.redact.formats import find_formatted
from devmem.redact.kingfisher import find_by_rules
from devmem.redact.private_keys import find_private_keys
from devmem.redact.repeats import find_repeats
from devmem.redact.rule_cache import is_prepared, prepare
from devmem.redact.secret_files import is_secret_file

__all__ = [
    "MASK",
    "Redacted",
    "Secret",
    "is_prepared",
    "is_secret_file",
    "needs_its_path",
    "prepare",
    "redact",
]

_KNOWN_LABEL = "secret found elsewhere"
# A line without its indentation. The breaks are all those of str.splitlines.
_LINE_CONTENT = r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?"
_MAX_PASSES = 5


class Secret(msgspec.Struct, frozen=True):
    """One place where a secret stood. Lines count from 1."""

    line: int
    end_line: int
    label: str
    value: str

    def __repr__(self) -> str:
        return f"Secret(line={self.line}, end_line={self.end_line}, label={self.label!r})"

    def __rich_repr__(self) -> list[tuple[str, object]]:
        return [("line", self.line), ("end_line", self.end_line), ("label", self.label)]


class Redacted(msgspec.Struct, frozen=True):
    text: str
    secrets: tuple[Secret, ...]


def redact(
    text: str, path: str = "", known: Collection[str] = (), *, bulk: bool = False
) -> Redacted:
    """`text` with the same lines and each secret masked, as are the `known` values.

    `path` is empty for prose, such as a commit message. `bulk` says that hundreds of texts
    will follow: then loading the scanner once is cheaper than avoiding it each time.
    """
    secrets: list[Secret] = []
    labels = dict.fromkeys(known, _KNOWN_LABEL)
    # A mask can bring a keyword within reach of another value, so go on until nothing is new.
    for _ in range(_MAX_PASSES):
        findings = _find(text, path, bulk)
        labels |= {text[found.start : found.end]: found.label for found in reversed(findings)}
        findings = _merge([*findings, *find_repeats(text, labels)])
        if not findings:
            break
        secrets += _locate(text, findings)
        text = _mask(text, findings)
    return Redacted(text, tuple(sorted(secrets, key=lambda secret: secret.line)))


def _find(text: str, path: str, bulk: bool) -> list[Finding]:
    """All findings, those with the most telling labels first."""
    # Unlike text.lower(), this keeps every offset.
    lowered = text.encode("ascii", "replace").lower().decode()
    formatted = [*find_private_keys(text), *find_formatted(text, lowered)]
    assigned = [*find_assigned(text, lowered, path), *find_in_arguments(text, lowered)]
    scanned = list(find_by_rules(text, path, bulk=bulk))
    return [
        *formatted,
        *_narrow(text, scanned, [*formatted, *assigned]),
        *_narrow(text, assigned, formatted),
        *find_encoded(text),
    ]


def _narrow(text: str, findings: list[Finding], inner: list[Finding]) -> Iterator[Finding]:
    """Keeps a URL, a key block or a JSON object readable where the secret inside it is known."""
    starts = sorted(found.start for found in inner)
    for found in findings:
        value = text[found.start : found.end]
        holds_another = bisect(starts, found.start) < bisect(starts, found.end - 1)
        if MASK not in value and not (holds_another and re.search(r"\s|://|\\n", value)):
            yield found
            continue
        for run in re.compile(r"(?<!\\)[\w+/=]{24,}").finditer(text, found.start, found.end):
            if MASK not in run[0] and values.looks_random(run[0]):
                yield Finding(*run.span(), found.label)


def _merge(findings: list[Finding]) -> list[Finding]:
    """The findings in order, with those that overlap joined under the first one's label."""
    merged: list[Finding] = []
    for found in sorted(findings, key=lambda found: found.start):
        if not merged or found.start >= merged[-1].end:
            merged.append(found)
        elif found.end > merged[-1].end:
            merged[-1] = Finding(merged[-1].start, found.end, merged[-1].label)
    return merged


def _locate(text: str, findings: list[Finding]) -> Iterator[Secret]:
    line, position = 1, 0
    for start, end, label, _ in findings:
        line += text.count("\n", position, start)
        position = start
        yield Secret(line, line + text.count("\n", start, end - 1), label, text[start:end])


def _mask(text: str, findings: list[Finding]) -> str:
    pieces, position = [], 0
    for found in findings:
        for start, end in found.parts or [(found.start, found.end)]:
            pieces += [text[position:start], re.sub(_LINE_CONTENT, MASK, text[start:end])]
            position = end
    return "".join(pieces) + text[position:]
