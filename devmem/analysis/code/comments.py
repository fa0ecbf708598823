"""Comments: which document a symbol or the file, and what they say."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from textwrap import dedent

from ast_grep_py import SgNode
from msgspec import Struct

from devmem.base.text import one_line
from devmem.records.code import Comment

_OPENER = re.compile(r"/\*[*!]*|//[/!]*|#+|=begin")
_STAR = re.compile(r"^[ \t]*\*+(?= |$)", re.MULTILINE)
_DIRECTIVE = re.compile(
    r"#!|//go:|// ?\+build|///? ?<reference|.{0,12}(?:coding[:=]|frozen_string_literal|typed:"
    r"|eslint|@ts-|@flow|@jsx|prettier-|biome-|deno-|nolint|NOLINT|noqa|rubocop:|pylint:|mypy:"
    r"|ruff:|clang-format|:nodoc:|-\*-|vim:|ReSharper)"
)
_LICENCE = re.compile(
    r"copyright|©|\(c\) |spdx-|all rights reserved|licensed (?:under|to)|@license|\blicen[cs]e\b"
    r"(?: file|:|,? v)|\b(?:mit|bsd|apache|public)\W(?:style )?licen[cs]e|permission is hereby"
    r"|free software|provided .as is",
    re.IGNORECASE,
)
_SUMMARY_TAG = re.compile(r"^[@\\](?:brief|file(?:overview)?|desc(?:ription)?|summary)\b\s*")
_MARKUP = re.compile(r'\{@\w+ ([^{}]*)\}|<\w+ (?:cref|name|langword)="([^"]*)" ?/>')
_HTML = re.compile(r"</?(?:summary|para|p|c|code|b|i|em|tt|inheritdoc)\b[^<>]*>")
_PARAGRAPH_END = re.compile(r"\n\s*(?:\n|[@\\]\w|:\w[\w ]*:\s|[=~-]{3})|</summary>")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!\bvs)[.!?](?=\s)|。")


class Run(Struct):
    start: int
    end: int
    line: int
    end_line: int
    marker: str
    alone: bool
    """No code comes before it on its line."""
    texts: list[str]
    claimed: bool = False

    @property
    def text(self) -> str:
        return dedent("\n".join(self.texts)).strip()


class Comments:
    def __init__(self, source: str, nodes: Iterable[SgNode], doc_markers: tuple[str, ...]) -> None:
        self._source = source
        self._doc_markers = doc_markers
        self._runs: list[Run] = []
        for node in nodes:
            self._add(node)
        self._starts = [run.start for run in self._runs]

    def _add(self, node: SgNode) -> None:
        span, written = node.range(), node.text().rstrip()
        start, line = span.start.index, span.start.line + 1
        opener = _OPENER.match(written)
        marker = opener[0] if opener else ""
        words = written[len(marker) :].removesuffix("=end")
        if marker.startswith("/*"):
            words = _STAR.sub("", words.removesuffix("/").rstrip("*"))
        alone = (
            span.start.column < 200 and not self._source[start - span.start.column : start].strip()
        )
        run = Run(start, start + len(written), line, line + written.count("\n"), marker, alone, [])
        last = self._runs[-1] if self._runs else None
        directive = _DIRECTIVE.match(written)
        if (
            last
            and last.alone
            and alone
            and last.end_line + 1 == line
            and (directive or (last.marker == marker and marker != "/**"))
        ):
            last.end, last.end_line = run.end, run.end_line
            run = last
        else:
            self._runs.append(run)
        if not directive:
            run.texts.append(words)

    def claim_above(self, start: int, line: int, *, plain: bool) -> str:
        """The documentation of the declaration that begins at `start`."""
        index = bisect_left(self._starts, start)
        for run in reversed(self._runs[max(index - 3, 0) : index]):
            if start - run.end > 200 or self._source[run.end : start].strip():
                break
            # A comment that opens the file and stands apart is about the file.
            adjacent = line - run.end_line <= 1
            if (
                (adjacent or run.line > 3)
                if run.marker in self._doc_markers
                else (plain and adjacent and run.alone)
            ):
                if run.line <= 3 and _LICENCE.search(run.text):
                    break
                run.claimed = True
                return run.text
            start, line = run.start, line if plain else run.line
        return ""

    def claim_within(self, start: int, end: int) -> list[str]:
        """Documentation comments in a range that nothing has claimed yet, as on fields."""
        runs = self._runs[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        found = [run for run in runs if run.marker in self._doc_markers and not run.claimed]
        for run in found:
            run.claimed = True
        return [run.text for run in found]

    def file_doc(self, code_start: int) -> str:
        leading = [run for run in self._runs[:10] if run.start < code_start and not run.claimed]
        leading.sort(key=lambda run: not run.marker.endswith("!"))  # Rust's `//!` comes first.
        return next(filter(None, (file_sentence(run.text) for run in leading)), "")

    def unclaimed(self) -> Iterator[Comment]:
        for run in self._runs:
            if not run.claimed and (words := run.text.strip()):
                yield Comment(run.line, run.end_line, words)


def first_sentence(doc: str) -> str:
    opening = _SUMMARY_TAG.sub("", doc[:1000].strip().lstrip("=~-*# \n"))
    if not opening or opening.startswith("@"):
        return ""
    paragraph = _PARAGRAPH_END.split(opening, maxsplit=1)[0]
    paragraph = _HTML.sub("", _MARKUP.sub(lambda found: found[1] or found[2] or "", paragraph))
    end = _SENTENCE_END.search(paragraph)
    return one_line(paragraph[: end.end()] if end else paragraph)


def file_sentence(doc: str, *, is_docstring: bool = False) -> str:
    """A docstring may close with a copyright line. A comment that has one is a licence header."""
    sentence = first_sentence(doc)
    return "" if _LICENCE.search(sentence if is_docstring else doc[:2000]) else sentence
