"""JavaScript and TypeScript."""

import re
from collections.abc import Iterator, Sequence

from ast_grep_py import SgNode
from msgspec.structs import replace

from devmem.analysis.code.grammars.javascript_calls import FUNCTION_VALUES, declared_by_call
from devmem.analysis.code.syntax import (
    MOST_NAMES,
    Declaration,
    Declared,
    Grammar,
    Group,
    Parameter,
    Scope,
    callable_kind,
    child,
    kinds,
    parts,
    text,
    unquoted,
    words,
)
from devmem.records.code import Import

_FUNCTIONS = {
    "function_declaration",
    "generator_function_declaration",
    "function_signature",
    "method_definition",
    "method_signature",
    "abstract_method_signature",
}
_CLASSES = {"class", "class_declaration", "abstract_class_declaration"}
_TYPES = {"interface_declaration", "enum_declaration", "type_alias_declaration"}
_VARIABLES = {"lexical_declaration", "variable_declaration"}
_BLOCKS = {"statement_block", "if_statement", "else_clause", "for_statement", "for_in_statement"}
_EXPORT_TARGET = re.compile(r"(?:module\.)?exports(?:\.([\w$]+))?")
_MEMBER_TARGET = re.compile(r"[\w$]+(?:\.[\w$]+)+")
_REQUIRE = re.compile(r"(?:await )?(?:require|import)\(")


def _declare(outer: SgNode, scope: Scope) -> Declared:
    node, public = (
        outer,
        scope.place == "module" and scope.path.endswith(".d.ts") and bool(scope.prefix),
    )
    while node.kind() in ("export_statement", "ambient_declaration"):
        inner = node.field("declaration") or node.field("value") or next(iter(parts(node)), None)
        if inner is None:
            return
        if inner == node.field("value") and inner.kind() != "identifier":
            yield _valued(text(inner, "name") or "default", outer, inner, True, scope)
            return
        public = public or node.kind() == "export_statement" or scope.path.endswith(".d.ts")
        node = inner
    kind = node.kind()
    if kind == "expression_statement" and (expression := node.child(0)):
        node, kind = expression, expression.kind()
    if kind in _BLOCKS:
        yield Group(
            [
                part
                for part in parts(node)
                if "statement" in part.kind()
                or part.kind() == "else_clause"
                or (kind == "statement_block" and node != outer)
            ]
        )
    elif kind in ("call_expression", "unary_expression", "parenthesized_expression"):
        yield from declared_by_call(outer, node, scope)
    elif scope.place == "suite":
        return
    elif scope.place == "class":
        yield from _member(node, scope)
    elif kind in _FUNCTIONS or kind in _CLASSES:
        yield _valued(text(node, "name"), outer, node, public, scope)
    elif kind in _TYPES:
        body = node.field("body") or node.field("value")
        yield Declaration(text(node, "name"), "type", outer, body, public)
    elif kind in ("internal_module", "module"):
        prefix = f"{unquoted(node.field('name'))}."
        yield Group(parts(node.field("body")), prefix=prefix, public=public)
    elif kind in _VARIABLES:
        yield from _variables(outer, node, public, scope)
    elif kind == "assignment_expression":
        yield from _assignment(outer, node, scope)


def _valued(
    name: str, outer: SgNode, value: SgNode | None, public: bool, scope: Scope
) -> Declaration:
    """A name for a function, a class or any other value."""
    kind = value.kind() if value else ""
    if value and kind in _CLASSES:
        body = value.field("body")
        return Declaration(name, "class", outer, body, public, Group(parts(body), "class"))
    if value and (kind in _FUNCTIONS or kind in FUNCTION_VALUES):
        return Declaration(
            name,
            "method" if "." in name else callable_kind(scope),
            outer,
            value.field("body"),
            public,
            parameters=value.field("parameters") or value.field("parameter"),
            type=text(value, "return_type"),
            stub=kind in ("function_signature", "method_signature"),
        )
    return Declaration(name, "constant", outer, value, public)


def _member(node: SgNode, scope: Scope) -> Declared:
    value = node if node.kind() in _FUNCTIONS else node.field("value")
    if value and (value is node or value.kind() in FUNCTION_VALUES):
        name = unquoted(node.field("name") or node.field("property"))
        private = name.startswith("#") or text(child(node, "accessibility_modifier")) == "private"
        yield _valued(name, node, value, not private, scope)


def _variables(outer: SgNode, node: SgNode, public: bool, scope: Scope) -> Declared:
    declarators = parts(node)
    lead = ("export " if outer.kind() == "export_statement" else "") + text(node.child(0))
    for declarator in declarators:
        target, value = declarator.field("name"), declarator.field("value")
        if target is None or _REQUIRE.match(text(value)):
            continue
        value, assigned = _final_value(value)
        exported = public or any(map(_EXPORT_TARGET.fullmatch, assigned))
        if target.kind() == "identifier":
            names = [target.text()]
        else:  # Destructuring is mostly a way to import, unless it is exported.
            bound = [part.field("value") or part for part in parts(target)] if public else []
            names = [part.text() for part in bound if "identifier" in part.kind()]
        for name in names[:MOST_NAMES]:
            item = _valued(name, outer, value, exported, scope)
            if item.kind == "constant":
                item = replace(item, type=text(declarator, "type"))
            yield item if len(declarators) == 1 else replace(item, node=declarator, lead=lead)


def _final_value(value: SgNode | None) -> tuple[SgNode | None, list[str]]:
    """The value at the end of `a = b = value`, and the targets on the way."""
    targets = []
    while value and value.kind() == "assignment_expression":
        targets.append(text(value, "left"))
        value = value.field("right")
    return value, targets


def _assignment(outer: SgNode, node: SgNode, scope: Scope) -> Declared:
    value, targets = _final_value(node)
    kind = value.kind() if value else ""
    for target in dict.fromkeys(t.removeprefix("module.") for t in targets[:MOST_NAMES]):
        export = _EXPORT_TARGET.fullmatch(target)
        if kind == "object" and (target == "exports" or target.endswith(".prototype")):
            owner = "" if export else target.removesuffix("prototype")
            for part in parts(value):
                member = part.field("value") or part
                if "identifier" not in member.kind() and part.kind() != "spread_element":
                    name = unquoted(part.field("key") or part.field("name"))
                    yield _valued(owner + name, part, member, True, scope)
        elif export:
            if kind != "identifier" or export[1] not in (None, text(value)):
                yield _valued(
                    export[1] or text(value, "name") or "default", outer, value, True, scope
                )
        elif kind in FUNCTION_VALUES and _MEMBER_TARGET.fullmatch(target):
            yield _valued(target.replace(".prototype.", "."), outer, value, True, scope)


def _exported(nodes: Sequence[SgNode]) -> dict[str, bool]:
    values: list[SgNode | None] = []
    for node in nodes:
        if node.kind() == "export_statement" and not node.field("source"):
            values += [item.field("name") for item in parts(child(node, "export_clause"))]
            values += _with_members(child(node, "identifier", "object"))
        elif node.kind() == "expression_statement":
            value, targets = _final_value(node.child(0))
            if any(map(_EXPORT_TARGET.fullmatch, targets)):
                values += _with_members(value)
    return {value.text(): True for value in values if value and "identifier" in value.kind()}


def _with_members(value: SgNode | None) -> list[SgNode | None]:
    members = parts(value) if value and value.kind() == "object" else []
    return [value, *(member.field("value") or member for member in members)]


def _parameters(node: SgNode) -> Iterator[Parameter]:
    for item in [node] if node.kind() == "identifier" else parts(node):
        target = item.field("pattern") or item.field("left") or item
        name = target.text() if target.kind() == "identifier" else ""
        if target.kind() == "rest_pattern":
            yield Parameter(name, text(item, "type"), True, "rest")
        elif target.kind() != "this":
            # A bare identifier is plain JavaScript's, where any argument may be left out.
            optional = item.kind() in ("optional_parameter", "assignment_pattern", "identifier")
            yield Parameter(name, text(item, "type"), optional or bool(item.field("value")))


def _imports(node: SgNode) -> Iterator[Import]:
    if node.kind() == "call_expression":
        source = next(iter(parts(node.field("arguments"))), None)
    else:
        source = (child(node, "import_require_clause") or node).field("source")
    if source and source.kind() == "string":
        listed = child(child(node, "import_clause"), "named_imports") or child(
            node, "export_clause"
        )
        yield Import(unquoted(source), tuple(text(item, "name") for item in parts(listed)))


GRAMMAR = Grammar(
    declare=_declare,
    parameters=_parameters,
    import_rules=[
        *kinds("import_statement export_statement"),
        {
            "kind": "call_expression",
            "has": {
                "field": "function",
                "any": [{"kind": "import"}, {"kind": "identifier", "regex": "^require$"}],
            },
        },
    ],
    imports=_imports,
    decorators={parser: ["decorator"] for parser in ("javascript", "typescript", "tsx")},
    spellings=words("function const let var = =>"),
    visibility=_exported,
)
