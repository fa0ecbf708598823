"""Go."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from devmem.analysis.code.syntax import (
    MOST_NAMES,
    Declaration,
    Declared,
    Grammar,
    Parameter,
    Scope,
    child,
    kinds,
    parts,
    text,
    unquoted,
)
from devmem.records.code import Import, SymbolKind

_TEST = re.compile(r"(?:Test|Benchmark|Fuzz|Example)(?![a-z])")


def _declare(node: SgNode, scope: Scope) -> Declared:
    if node.kind() in ("function_declaration", "method_declaration"):
        yield _function(node, scope)
    elif node.kind() in ("type_declaration", "const_declaration", "var_declaration"):
        listed = child(node, "var_spec_list") or node
        keyword, grouped = text(node.child(0)), child(listed, "(") is not None
        for spec in parts(listed):
            yield from _specification(spec, keyword, spec if grouped else node)


def _function(node: SgNode, scope: Scope) -> Declaration:
    name = text(node, "name")
    public = name[:1].isupper()
    receiver = next(iter(parts(node.field("receiver"))), None)
    owner = text(receiver, "type").strip("*() ").partition("[")[0]
    kind: SymbolKind = "method" if owner else "function"
    if _TEST.match(name) and (
        scope.path.endswith("_test.go") or "*testing." in text(node, "parameters")
    ):
        kind = "test"
    result = node.field("result")
    listed = result and result.kind() == "parameter_list"
    types = (
        ", ".join(item.type for item in _parameters(result)) if result and listed else text(result)
    )
    return Declaration(
        f"{owner}.{name}" if owner else name,
        kind,
        node,
        node.field("body"),
        public and (not owner or owner[0].isupper()),
        parameters=node.field("parameters"),
        type=types or "()",
    )


def _specification(spec: SgNode, keyword: str, extent: SgNode) -> Declared:
    lead = keyword if extent is spec else ""
    for name in map(text, spec.field_children("name")[:MOST_NAMES]):
        public, held = name[:1].isupper(), spec.field("type")
        if name in ("_", ","):
            continue
        if keyword != "type":
            yield Declaration(
                name, "constant", extent, spec.field("value"), public, type=text(held), lead=lead
            )
        elif held and held.kind() in ("struct_type", "interface_type"):
            signature = f"type {name}{text(spec, 'type_parameters')} {text(held.child(0))}"
            yield Declaration(name, "type", extent, held, public, signature=signature, lead=lead)
        else:
            yield Declaration(name, "type", extent, None, public, lead=lead)


def _parameters(node: SgNode) -> Iterator[Parameter]:
    for item in parts(node):
        rest, held = item.kind() == "variadic_parameter_declaration", text(item, "type")
        for name in [text(name) for name in item.field_children("name")] or [""]:
            if name != ",":
                yield Parameter(name, held, rest, "rest" if rest else "position")


GRAMMAR = Grammar(
    declare=_declare,
    parameters=_parameters,
    import_rules=kinds("import_spec"),
    imports=lambda node: [Import(unquoted(node.field("path")))],
    doc_markers=(),
    plain_docs=("",),
)
