"""The sentence that a comment or docstring opens with. Nothing here needs a parser."""

import re

from devmem.base.text import one_line

DIRECTIVE = re.compile(
    r"#!|//go:|// ?\+build|///? ?<reference|.{0,12}(?:coding[:=]|frozen_string_literal|typed:"
    r"|eslint|@ts-|@flow|@jsx|prettier-|biome-|deno-|nolint|NOLINT|noqa|rubocop:|pylint:|mypy:"
    r"|ruff:|clang-format|:nodoc:|-\*-|vim:|ReSharper)"
)
LICENCE = re.compile(
    r"copyright|©|\(c\) |spdx-|all rights reserved|licensed (?:under|to)|@license|\blicen[cs]e\b"
    r"(?: file|:|,? v)|\b(?:mit|bsd|apache|public)\W(?:style )?licen[cs]e|permission is hereby"
    r"|free software|provided .as is",
    re.IGNORECASE,
)
_SUMMARY_TAG = re.compile(r"^[@\\](?:brief|file(?:overview)?|desc(?:ription)?|summary)\b\s*")
_NOT_PROSE = re.compile(r"@|\{@inherit|>>> |\w+ = ")
_MARKUP = re.compile(r'\{@\w+ ([^{}]*)\}|<\w+ (?:cref|name|langword)="([^"]*)" ?/>')
_HTML = re.compile(r"</?(?:summary|para|a|p|c|code|b|i|em|tt|inheritdoc)\b[^<>]*>")
_PARAGRAPH_END = re.compile(r"\n\s*(?:\n|[@\\]\w|:\w[\w ]*:\s|[=~-]{3})|</summary>")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!\bvs)[.!?](?=\s)|。")


def first_sentence(doc: str) -> str:
    opening = _SUMMARY_TAG.sub("", doc[:1000].strip().lstrip("=~-*# \n"))
    if not opening or _NOT_PROSE.match(opening):
        return ""
    paragraph = _PARAGRAPH_END.split(opening, maxsplit=1)[0]
    paragraph = _HTML.sub("", _MARKUP.sub(lambda found: found[1] or found[2] or "", paragraph))
    end = _SENTENCE_END.search(paragraph)
    return one_line(paragraph[: end.end()] if end else paragraph).removesuffix(":")


def file_sentence(doc: str, *, is_docstring: bool = False) -> str:
    """A docstring may close with a copyright line. A comment that has one is a licence header."""
    sentence = first_sentence(doc)
    return "" if LICENCE.search(sentence if is_docstring else doc[:2000]) else sentence
