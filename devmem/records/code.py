"""What a parser finds in source code."""

from typing import Literal

from msgspec import Struct

SymbolKind = Literal["function", "method", "class", "type", "constant", "test"]


class Symbol(Struct, frozen=True):
    name: str
    """Qualified within its file by dots in every language, as in `Flask.run`."""
    kind: SymbolKind
    signature: str
    """The declaration on one line, without body, decorators or comments."""
    line: int
    end_line: int
    public: bool
    doc: str = ""
    """The first sentence of its documentation."""
    deprecated: bool = False


class Import(Struct, frozen=True):
    module: str
    """As written: `.helpers`, `../util`, `crate::walk`, `net/http`."""
    names: tuple[str, ...] = ()


class Comment(Struct, frozen=True):
    """A run of adjacent comment lines, without their markers. Not a symbol's documentation."""

    line: int
    end_line: int
    text: str


class Outline(Struct, frozen=True):
    symbols: tuple[Symbol, ...] = ()
    imports: tuple[Import, ...] = ()
    comments: tuple[Comment, ...] = ()
    doc: str = ""
    """The first sentence of the file's own documentation. Never a licence header."""
    broken: bool = False
    """The parser had to skip something."""


class SymbolChange(Struct, frozen=True):
    change: Literal["added", "changed", "removed"]
    symbol: Symbol
    """As it is now, or as it was if removed."""
    before: Symbol | None = None
    aspect: Literal["signature", "body", "docs"] | None = None
    """For a changed symbol, the weightiest part that differs."""
    breaking: bool = False
    """The new signature rejects calls that the old one took."""
    overload: bool = False
    """It came or went beside others of the same name."""
    digest: str = ""
    """For an added or removed symbol: equal for the same code under another name or in another
    file. Empty where the code is too trivial to tell."""
    is_still_offered: bool = False
    """Its definition was removed, but the file passes on another under that name."""


class SourceComparison(Struct, frozen=True):
    before: Outline
    after: Outline
    changes: tuple[SymbolChange, ...]
    comments_only: bool = False


class DangerousCall(Struct, frozen=True):
    line: int
    call: str
    """A fixed label such as `pickle.loads`, never text from the file."""
    why: str
