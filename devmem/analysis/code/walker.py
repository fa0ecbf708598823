"""Finds a file's definitions, visiting only the nodes that can hold declarations."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from textwrap import dedent

from ast_grep_py import SgNode
from msgspec import Struct
from msgspec.structs import replace

from devmem.analysis.code.comments import Comments
from devmem.analysis.code.sentences import first_sentence
from devmem.analysis.code.syntax import COMMENTS, Declaration, Grammar, Group, Scope, text
from devmem.base.text import one_line
from devmem.records.code import Symbol

_DEEPEST = 40
_LONGEST_SIGNATURE = 300
_FILLER = COMMENTS | {"pass_statement", "empty_statement"}
_DEPRECATED_DECORATOR = re.compile(
    r"^(?:@|#?\[+)\\?(?:\w+[.\\])*[dD]eprecated\b|[\[,.]\s?Obsolete(?:Attribute)?\b"
)
_DEPRECATED_DOC = re.compile(
    r"(?:^|\s)[@\\]deprecated\b|^(?:Deprecated:|DEPRECATED\b|\.\. deprecated::)", re.MULTILINE
)
_DOCSTRING = re.compile(r"\w*(\"\"\"|'''|\"|')(.*)\1", re.DOTALL)
_PADDING = re.compile(r"(?<=[(\[]) |,? (?=[)\]])|, (?=>)")


class Definition(Struct, frozen=True):
    symbol: Symbol
    declaration: Declaration
    variant: str
    declared_public: bool
    """By its own words, whatever its container is."""
    decorators: Sequence[SgNode]
    fields: Sequence[SgNode]
    """What a container holds apart from its members."""
    docs: str
    raw: str
    """Its own text as written, without that of its members."""


def docstring_text(node: SgNode | None) -> str:
    found = _DOCSTRING.fullmatch(node.text()) if node else None
    first, _, rest = (found[2] if found else "").partition("\n")
    return f"{first}\n{dedent(rest)}".strip()


class Walker:
    def __init__(
        self,
        source: str,
        grammar: Grammar,
        comments: Comments,
        asides: Sequence[SgNode],
        decorator_kinds: Sequence[str],
    ) -> None:
        """`asides` are all the comments and decorators, in the order of the file."""
        self._source = source
        self._grammar = grammar
        self._comments = comments
        self._asides = asides
        self._aside_starts = [node.range().start.index for node in asides]
        self._decorator_kinds = decorator_kinds
        self._found: list[Definition] = []
        self.exported: set[str] = set()
        """By statements of their own, whether or not the file defines them."""
        self.implied: set[str] = set()

    def definitions(self, path: str, root: SgNode) -> list[Definition]:
        self._visit(root.named_children(), Scope(path), [], 0)
        self._found.sort(key=lambda found: (found.symbol.line, -found.symbol.end_line))
        return _hide_members_of_private_owners(self._found)

    def _visit(
        self, nodes: Sequence[SgNode], scope: Scope, fields: list[SgNode], depth: int
    ) -> None:
        if depth > _DEEPEST:
            fields += nodes
            return
        grammar = self._grammar
        visibility = grammar.visibility(nodes) if grammar.visibility else {}
        if depth == 0:
            self.exported.update(name for name in visibility if visibility[name])
        above: list[SgNode] = []
        for node in nodes:
            kind = node.kind()
            if kind in _FILLER:
                continue
            if kind in self._decorator_kinds:
                above.append(node)
                continue
            if grammar.implied:
                self.implied.update(scope.prefix + name for name in grammar.implied(node))
            if kind in grammar.transparent or kind == "ERROR":
                # An `#if` around a member is that member's affair, not its container's.
                condition = node.field("condition") if kind.startswith("preproc") else None
                inner = [
                    each for each in node.named_children() if not (condition and each == condition)
                ]
                self._visit(inner, scope, fields, depth + 1)
            elif grammar.section and (is_open := grammar.section(node)) is not None:
                scope = replace(scope, open=is_open)
            elif declared := list(grammar.declare(node, scope)):
                for item in declared:
                    if isinstance(item, Group):
                        self._visit(item.nodes, _enter(scope, item), fields, depth + 1)
                    elif item.name:
                        public = visibility.get(item.name, item.public)
                        self._define(item, public, above, scope, depth)
            elif not (self._found and node in self._found[-1].declaration.code):
                fields += [*above, node]
            above = []

    def _define(
        self, item: Declaration, public: bool, above: list[SgNode], scope: Scope, depth: int
    ) -> None:
        span = item.node.range()
        first = above[0].range().start if above else span.start
        start, end = span.start.index, span.end.index
        header_end = min((node.range().start.index for node in item.code), default=end)
        header, inner_decorators = self._header(start, header_end)
        decorators = [*above, *inner_decorators]
        decorator_texts = [node.text() for node in decorators]
        name = _shortened(scope.prefix + item.name)
        export = self._grammar.export_decorator
        exported = bool(export) and any(each.startswith(export) for each in decorator_texts)

        if self._grammar.docstring:
            doc = docstring_text(item.docstring)
        else:
            plain = scope.path.endswith(self._grammar.plain_docs)
            doc = self._comments.claim_above(first.index, first.line + 1, plain=plain)
            doc = "\n".join([doc, *self._comments.claim_within(first.index, start)]).strip()

        fields: list[SgNode] = []
        if item.members:
            inside = _enter(scope, replace(item.members, prefix=f"{item.name}.", public=public))
            # A container costs more depth than a block, since its digest reads all that it holds.
            self._visit(item.members.nodes, inside, fields, depth + 5)
            own = [self._source[start:header_end], *(node.text() for node in fields)]
        else:
            own = [self._source[start:end], text(item.initialiser)]
        is_type = item.kind in ("class", "type")
        field_docs = self._comments.claim_within(start, end) if is_type else []

        marker = self._grammar.test_decorator
        is_test = marker and not is_type and any(re.search(marker, t) for t in decorator_texts)
        symbol = Symbol(
            name=name,
            kind="test" if is_test else item.kind,
            signature=_tidy(item.signature or f"{item.lead} {header}"),
            line=first.line + 1,
            end_line=max(span.end.line + bool(span.end.column), first.line + 1),
            public=exported or (public and scope.reachable),
            doc=first_sentence(doc) if doc else "",
            deprecated=item.deprecated
            or any(map(_DEPRECATED_DECORATOR.search, decorator_texts))
            or ("eprecated" in doc.lower() and bool(_DEPRECATED_DOC.search(doc))),
        )
        docs = "\n".join([doc, *field_docs])
        raw = "\0".join([item.lead, *decorator_texts, *own])
        self._found.append(
            Definition(
                symbol, item, scope.variant, public or exported, decorators, fields, docs, raw
            )
        )

    def _header(self, start: int, end: int) -> tuple[str, list[SgNode]]:
        """The text without comments and decorators, and the decorators of the symbol itself."""
        pieces, decorators = [], []
        in_parameters = False
        starts = self._aside_starts
        for index in range(bisect_left(starts, start), bisect_left(starts, end)):
            if starts[index] < start:  # Inside the previous one.
                continue
            node = self._asides[index]
            pieces.append(self._source[start : starts[index]])
            in_parameters = in_parameters or "(" in pieces[-1]
            if not in_parameters and node.kind() not in COMMENTS:
                decorators.append(node)
            start = node.range().end.index
        return " ".join([*pieces, self._source[start:end]]), decorators


def _enter(scope: Scope, group: Group) -> Scope:
    return Scope(
        path=scope.path,
        place=group.place or scope.place,
        prefix=_shortened(scope.prefix + group.prefix),
        reachable=scope.reachable and group.public,
        open=scope.open if group.open is None else group.open,
        variant=group.variant,
    )


def _shortened(name: str) -> str:
    """Keeps both ends, because long test titles often differ only in their last words."""
    return name if len(name) <= 300 else f"{name[:150]}…{name[-149:]}"


def _tidy(header: str) -> str:
    line = _PADDING.sub("", " ".join(header[:4000].replace("\\\n", " ").split()))
    return one_line(line.removesuffix("=>").rstrip(" :;,{").removesuffix(" ="), _LONGEST_SIGNATURE)


def _hide_members_of_private_owners(found: list[Definition]) -> list[Definition]:
    """For members that are written outside their type: `impl`, `Foo.prototype`, `Foo::bar`."""
    names = {item.symbol.name for item in found}
    private = names - {item.symbol.name for item in found if item.symbol.public}
    private |= {
        item.symbol.name for item in found if item.declaration.stub and not item.symbol.public
    } - {item.symbol.name for item in found if item.declaration.stub and item.symbol.public}
    return [
        replace(item, symbol=replace(item.symbol, public=False))
        if item.symbol.public
        and (item.symbol.name in private or item.symbol.name.rpartition(".")[0] in private)
        else item
        for item in found
    ]
