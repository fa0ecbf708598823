"""The terms in which a language describes itself to the shared walker."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal

from ast_grep_py import Rule, SgNode
from msgspec import Struct

from devmem.records.code import Import, SymbolKind

COMMENTS = frozenset({"comment", "line_comment", "block_comment"})
MOST_NAMES = 20
"""In `a, b, c = ...` every name shares the one statement, so their number is bounded."""
_TEST_PATH = re.compile(r"(?:^|[/_])[Tt]est(?:s|ing)?[/_.]")

Passing = Literal["position", "either", "keyword", "rest", "keywords"]
Place = Literal["module", "class", "interface", "suite"]


class Parameter(Struct, frozen=True):
    name: str
    type: str = ""
    """Empty where the language does not check it statically."""
    optional: bool = False
    passing: Passing = "position"


class Scope(Struct, frozen=True):
    path: str
    place: Place = "module"
    prefix: str = ""
    reachable: bool = True
    """No enclosing container is private."""
    open: bool = True
    """Members are public unless they say otherwise. A `private:` label turns this off."""
    variant: str = ""
    """Tells apart members of the same name, such as those of two trait implementations."""


class Group(Struct, frozen=True):
    """Nodes that hold declarations: a class body, a namespace, a `describe` block."""

    nodes: Sequence[SgNode]
    place: Place | None = None
    prefix: str = ""
    public: bool = True
    open: bool | None = None
    variant: str = ""


class Declaration(Struct, frozen=True):
    name: str
    kind: SymbolKind
    node: SgNode
    body: SgNode | None = None
    """The signature is what comes before this."""
    public: bool = True
    members: Group | None = None
    parameters: SgNode | None = None
    type: str = ""
    """What it returns or holds, where that is checked statically."""
    signature: str = ""
    """Only where the text before the body will not do."""
    lead: str = ""
    """Keywords that it shares with its neighbours, as in `const a = 1, b = 2`."""
    docstring: SgNode | None = None
    deprecated: bool = False
    initialiser: SgNode | None = None
    """Code that counts as body but lies outside it, as in `Foo() : size(0) {}`."""
    stub: bool = False
    """A prototype or an overload signature, which may have an implementation in the file."""

    @property
    def code(self) -> list[SgNode]:
        return [node for node in (self.initialiser, self.body) if node]


Declared = Iterable[Declaration | Group]


class Grammar(Struct, frozen=True):
    declare: Callable[[SgNode, Scope], Declared]
    parameters: Callable[[SgNode], Iterable[Parameter]]
    import_rules: Sequence[Rule]
    imports: Callable[[SgNode], Iterable[Import]]
    comments: Sequence[str] = ("comment",)
    doc_markers: tuple[str, ...] = ("/**",)
    plain_docs: tuple[str, ...] = ()
    """Endings of the paths in which any comment right above a declaration documents it."""
    decorators: Mapping[str, Sequence[str]] = {}
    """Node kinds by parser, because ast-grep rejects a kind that a parser does not have."""
    spellings: frozenset[str] = frozenset()
    """Words of a declaration that make no difference to its users."""
    test_decorator: str = ""
    export_decorator: str = ""
    transparent: frozenset[str] = frozenset()
    """Kinds whose children count as declared in the surrounding scope."""
    section: Callable[[SgNode], bool | None] | None = None
    """For a label such as `private:`, whether what follows is public."""
    visibility: Callable[[Sequence[SgNode]], Mapping[str, bool]] | None = None
    """Names that a separate statement among these nodes exports or hides."""
    docstring: Callable[[SgNode], SgNode | None] | None = None
    prepare: Callable[[str], str] | None = None
    """Blanks out what the parser would trip on, keeping every line."""
    simplify: Callable[[str], str] | None = None
    """More of that, for builds and the brain only: stored fingerprints depend on `prepare`."""
    implied: Callable[[SgNode], Iterable[str]] | None = None
    """Members that a statement makes without declaring them, as `attr_reader` does."""


def words(names: str) -> frozenset[str]:
    return frozenset(names.split())


def kinds(names: str) -> list[Rule]:
    return [{"kind": name} for name in names.split()]


def text(node: SgNode | None, field: str = "") -> str:
    found = node.field(field) if node and field else node
    return found.text() if found else ""


def parts(node: SgNode | None) -> list[SgNode]:
    """The named children, without comments."""
    return [part for part in node.named_children() if part.kind() not in COMMENTS] if node else []


def child(node: SgNode | None, *wanted: str) -> SgNode | None:
    return next((part for part in node.children() if part.kind() in wanted), None) if node else None


def unquoted(node: SgNode | None) -> str:
    written = text(node)
    return written[1:-1] if written[:1] in ("'", '"', "`") else written


def callable_kind(scope: Scope) -> SymbolKind:
    return "function" if scope.place == "module" else "method"


def is_among_tests(scope: Scope) -> bool:
    """Elsewhere, a name such as `test_connection` is the product's own."""
    return "Test" in scope.prefix or _TEST_PATH.search(scope.path) is not None
