"""The definitions in a version of a file, and which lines are worth parsing one for."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from devmem.analysis.code.languages import family
from devmem.records.code import Outline, Symbol, SymbolKind
from devmem.search.lineage.past import Past, split_lines
from devmem.search.lineage.standing import is_copy

_DOCSTRING = re.compile(r"^\s*r?(\"{3}|'{3}).*?\1", re.DOTALL | re.MULTILINE)
_KEYWORD = (
    r"\b(?:def|class|fn|func|function|struct|enum|trait|type|interface|const|let|var|static|mod"
    r"|module|record|union|define|namespace|macro_rules!)[\s*&]+(?:mut |self\.|\([^()]*\)\s*)?"
)
# Each must match every line that names a definition. The parser has the last word.
_SHAPES = {
    "python": r"^\s*(?:(?:async )?def|class|type)\s+NAME|^(?: {0,4}|\t)(?:\w+, )*NAME(?:, \w+)*"
    r"(?:\s*:|\s+=|=.*[^,)\s]\s*$)|^ {8}(?=[A-Z_]+\b)NAME =",
    "rust": f"{_KEYWORD}NAME",
    "go": rf"{_KEYWORD}NAME|^\t(?:\w+, )*NAME(?:\s*$|,| +[^:\s]|\(.*\) \S)",
    "ruby": rf"{_KEYWORD}(?:\w+(?:::|\.))*NAME|^\s*NAME\s*=|^\s*(?:attr_|alias|define_).*NAME",
    "javascript": rf"{_KEYWORD}NAME|(?:exports|prototype)\.NAME\s*=|^\w+\.NAME\s*="
    r"|^\s*(?:\w+ )*[*#]?NAME[?!]?\s*(?:[=<]|:.*[^,\s]\s*$|:.*(?:=>|function)"
    r"|\((?:.*[{(]|.*\):.*)?\s*$)",
}
_TYPED_SHAPE = (
    rf"{_KEYWORD}NAME|^NAME\s*\(|\}}\s*NAME|\(\*NAME\)|^\s*NAME\s*\([^;]*$"
    r"|^\s*(?!return\b|new\b|else\b)[\w@<][^=(]*[\s*&:~]NAME\s*(?:[(<={;\[]|$)"
    # After a macro or an attribute that takes arguments, as in `API(int) name(`.
    r"|^\s*(?!return\b)(?:\w+ )*(?:[A-Z_@]\w*) ?\([^=;]*\)[\w\s*&]*(?<!\w)NAME\s*\("
)


class Site(Struct, frozen=True):
    """A definition, in one commit."""

    commit: str
    path: str
    symbol: Symbol
    source: tuple[str, ...]
    """Its lines, with the comments above it."""

    @property
    def name(self) -> str:
        return self.symbol.name

    @property
    def span(self) -> tuple[int, int]:
        return self.symbol.line, self.symbol.end_line

    @property
    def text(self) -> str:
        return "\n".join(self.source)

    def first_line(self, pattern: re.Pattern[str]) -> int | None:
        """The first of its lines whose code matches."""
        code = set(filter(pattern.search, code_lines(self.source)))
        rows = enumerate(self.source, self.symbol.end_line - len(self.source) + 1)
        return next((number for number, line in rows if line in code), None)


def last_part(name: str) -> str:
    return name.rpartition(".")[2].removeprefix("#")


def whole_word(word: str) -> re.Pattern[str]:
    # The word comes first, so that the search can skip ahead to it.
    escaped = re.escape(word)
    return re.compile(rf"{escaped}(?<!\w{escaped})(?!\w)")


def is_comment(line: str) -> bool:
    return f"{line.strip()} ".startswith(("//", "/*", "* ", "*/", "# ", "#:"))


def code_lines(lines: Sequence[str]) -> list[str]:
    """Without comments and docstrings."""
    bare = _DOCSTRING.sub("", "\n".join(lines)).split("\n")
    return [line for line in bare if not is_comment(line)]


def may_define(path: str, line: str, word: str) -> bool:
    language = family(path)
    return bool(language) and len(line) < 1000 and bool(_shape(language, word).search(line))


@cache
def _shape(language: str, word: str) -> re.Pattern[str]:
    shape = _SHAPES.get(language, _TYPED_SHAPE)
    return re.compile(shape.replace("NAME", rf"{re.escape(word)}(?![\w$])"))


class Definitions:
    def __init__(self, past: Past, *, reads_copies: bool = True) -> None:
        self._past, self._reads_copies = past, reads_copies
        self._outlines: dict[tuple[str, str], Outline] = {}

    def reads(self, path: str) -> bool:
        return self._reads_copies or not is_copy(path)

    def at(self, commit: str, path: str, word: str = "") -> dict[str, Site]:
        """By qualified name: all, or those that end in `word`. Of overloads, the longest."""
        text = self._past.text(commit, path) if self.reads(path) else None
        if not text or word not in text:
            return {}
        key = path.rpartition(".")[2], text
        if key not in self._outlines:
            self._outlines[key] = _outline(path, text)
        outline, lines = self._outlines[key], split_lines(text)
        symbols = [each for each in outline.symbols if not word or last_part(each.name) == word]
        if word and outline.broken and not symbols:
            symbols = list(_by_indentation(path, lines, word))
        return {
            symbol.name: Site(commit, path, symbol, _source(lines, symbol))
            for symbol in sorted(symbols, key=lambda each: each.end_line - each.line)
        }


def _outline(path: str, text: str) -> Outline:
    """Overload signatures count as part of the implementation that follows them."""
    # Loading the parser takes as long as a small query, and some need none.
    from devmem.analysis.code.outline import read_file

    found: list[Symbol] = []
    is_after_stub = False
    parsed = read_file(path, text)
    for definition in parsed.definitions:
        symbol = definition.symbol
        if is_after_stub and found[-1].name == symbol.name:
            stub = found.pop()
            deprecated = stub.deprecated or symbol.deprecated
            symbol = replace(symbol, line=stub.line, deprecated=deprecated)
        found.append(symbol)
        is_after_stub = definition.declaration.stub
    return Outline(tuple(found), broken=parsed.outline.broken)


def _by_indentation(path: str, lines: list[str], word: str) -> Iterator[Symbol]:
    """Blocks that open with the name, in a file whose syntax is newer than the parser."""
    owner = ""
    for row, line in enumerate(lines):
        indent = line[: len(line) - len(line.lstrip())]
        if word in line and line.rstrip().endswith("{") and may_define(path, line, word):
            ends = (at for at in range(row, len(lines)) if lines[at].startswith(indent + "}"))
            is_member = bool(owner and indent)
            name = f"{owner}.{word}" if is_member else word
            kind: SymbolKind = "method" if is_member else "function"
            yield Symbol(name, kind, line.strip(), row + 1, next(ends, row) + 1, public=True)
        if opening := re.match(r"(?:\w+ )*class (\w+)|\}", line):
            owner = opening[1] or ""


def comment_start(lines: list[str], number: int) -> int:
    """The first line of the comment above line `number`, or else that line."""
    while number > 1 and is_comment(lines[number - 2]):
        number -= 1
    return number


def _source(lines: list[str], symbol: Symbol) -> tuple[str, ...]:
    return tuple(lines[comment_start(lines, symbol.line) - 1 : symbol.end_line])
