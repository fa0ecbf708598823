"""C#."""

from collections.abc import Iterator

from ast_grep_py import SgNode

from devmem.analysis.code.grammars.preprocessor import without_inner_conditionals
from devmem.analysis.code.syntax import (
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
)
from devmem.records.code import Import

_CLASSES = {"class_declaration", "struct_declaration", "record_declaration"}
_MEMBERS = {
    "method_declaration",
    "constructor_declaration",
    "destructor_declaration",
    "property_declaration",
    "indexer_declaration",
    "event_declaration",
    "operator_declaration",
    "conversion_operator_declaration",
}


def _declare(node: SgNode, scope: Scope) -> Declared:
    kind, name, body = node.kind(), text(node, "name"), node.field("body")
    if kind == "namespace_declaration":
        yield Group(parts(body))
        return
    if kind == "global_statement" and (function := child(node, "local_function_statement")):
        node, kind, name, body = (
            function,
            "method_declaration",
            text(function, "name"),
            function.field("body"),
        )
    modifiers = {part.text() for part in parts(node) if part.kind() == "modifier"}
    public = not modifiers & {"private", "file"} and bool(
        modifiers & {"public", "protected"}
        or (scope.place == "interface" and "internal" not in modifiers)
    )
    parameters = node.field("parameters") or child(node, "parameter_list")
    if kind in _CLASSES:
        yield Declaration(
            name, "class", node, body, public, Group(parts(body), "class"), parameters
        )
    elif kind == "interface_declaration":
        yield Declaration(name, "type", node, body, public, Group(parts(body), "interface"))
    elif kind in ("enum_declaration", "delegate_declaration"):
        yield Declaration(name, "type", node, body, public, parameters=parameters)
    elif kind in _MEMBERS:
        held = text(node, "returns") or text(node, "type")
        if kind == "indexer_declaration":
            name = "this[]"
        elif kind == "destructor_declaration":
            name = f"~{name}"
        elif "operator" in kind:
            name = f"operator {text(node, 'operator') or held}"
        body = body or node.field("accessors")
        initialiser = child(node, "constructor_initializer") or node.field("value")
        yield Declaration(
            name,
            callable_kind(scope),
            node,
            body,
            public,
            parameters=parameters,
            type=held,
            initialiser=initialiser,
        )


def _parameters(node: SgNode) -> Iterator[Parameter]:
    for item in parts(node):
        if item.kind() == "parameter":
            modifiers = [part.text() for part in parts(item) if part.text() in ("ref", "out")]
            held = " ".join([*modifiers, text(item, "type")])
            yield Parameter(text(item, "name"), held, child(item, "=") is not None, "either")
    if rest := node.field("name"):  # The parser gives `params` no node of its own.
        yield Parameter(rest.text(), text(node, "type"), True, "rest")


GRAMMAR = Grammar(
    declare=_declare,
    parameters=_parameters,
    import_rules=kinds("using_directive"),
    imports=lambda node: [
        Import(part.text().removeprefix("global::")) for part in parts(node)[-1:]
    ],
    doc_markers=("///", "/**"),
    decorators={"csharp": ["attribute_list"]},
    test_decorator=r"[\[,]\s?(?:\w+\.)*(?:\w*Fact|\w*Theory|Test|TestCase|(?:Data)?TestMethod)\b",
    prepare=without_inner_conditionals,
    transparent=frozenset({"preproc_if", "preproc_elif", "preproc_else"}),
)
