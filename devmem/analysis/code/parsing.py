"""The one place that calls the parser."""

import re
from importlib import import_module

from ast_grep_py import SgNode, SgRoot

from devmem.analysis.code.languages import family, parser_name
from devmem.analysis.code.syntax import Grammar

_LONG_LINE = 2_000
_MOST_COLUMN_WORK = 500_000_000
_MOST_RESCANNING = 20_000_000
_UNENCODABLE = re.compile("[\0\ud800-\udfff]")


def normalise(path: str, source: str) -> str:
    """The text to parse. Its lines are those of `source`."""
    source = _UNENCODABLE.sub("\ufffd", source.removeprefix("\ufeff").replace("\r\n", "\n"))
    prepare = grammar_for(path).prepare
    return prepare(source) if prepare else source


def grammar_for(path: str) -> Grammar:
    grammar: Grammar = import_module(f"devmem.analysis.code.grammars.{family(path)}").GRAMMAR
    return grammar


def parse(path: str, source: str) -> SgNode | None:
    """The tree of normalised source in a parsed language, or None if it would take too long."""
    if _is_minified(source) or (family(path) not in ("python", "ruby") and _is_unclosed(source)):
        return None
    return SgRoot(source, parser_name(path)).root()


def _is_minified(source: str) -> bool:
    # ast-grep counts from the start of the line whenever it is asked where a node is.
    lines = (line for line in source.split("\n") if len(line) > _LONG_LINE)
    return sum(len(line) * sum(map(line.count, ";,({=@*")) for line in lines) > _MOST_COLUMN_WORK


def _is_unclosed(source: str) -> bool:
    # The lexer reads to the end of the file for every comment that is never closed.
    tail = source.rpartition("*/")[2]
    return tail.count("/*") * len(tail) > _MOST_RESCANNING
