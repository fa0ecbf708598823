"""Java."""

from collections.abc import Iterator

from ast_grep_py import SgNode

from devmem.analysis.code.syntax import (
    Declaration,
    Declared,
    Grammar,
    Group,
    Parameter,
    Scope,
    child,
    kinds,
    parts,
    text,
)
from devmem.records.code import Import

_CLASSES = {"class_declaration", "record_declaration"}
_INTERFACES = {"interface_declaration", "annotation_type_declaration"}
_METHODS = {
    "method_declaration",
    "constructor_declaration",
    "compact_constructor_declaration",
    "annotation_type_element_declaration",
}


def _declare(node: SgNode, scope: Scope) -> Declared:
    kind, name, body = node.kind(), text(node, "name"), node.field("body")
    modifiers, parameters = child(node, "modifiers"), node.field("parameters")
    # Subclasses in other packages depend on what is protected.
    public = bool(child(modifiers, "public", "protected")) or (
        scope.place == "interface" and not child(modifiers, "private")
    )
    if kind in _METHODS:
        yield Declaration(
            name, "method", node, body, public, parameters=parameters, type=text(node, "type")
        )
    elif kind in _CLASSES or kind in _INTERFACES or kind == "enum_declaration":
        members = Group(parts(body), "interface" if kind in _INTERFACES else "class")
        yield Declaration(
            name, "class" if kind in _CLASSES else "type", node, body, public, members, parameters
        )


def _parameters(node: SgNode) -> Iterator[Parameter]:
    for item in parts(node):
        if item.kind() == "spread_parameter":
            held = next((part for part in parts(item) if part.kind() != "modifiers"), None)
            yield Parameter("", text(held), True, "rest")
        elif item.kind() == "formal_parameter":
            yield Parameter(text(item, "name"), text(item, "type") + text(item, "dimensions"))


def _imports(node: SgNode) -> Iterator[Import]:
    module = text(child(node, "scoped_identifier", "identifier"))
    if child(node, "asterisk"):
        yield Import(module, ("*",))
    elif child(node, "static"):
        owner, _, name = module.rpartition(".")
        yield Import(owner, (name,))
    else:
        yield Import(module)


GRAMMAR = Grammar(
    declare=_declare,
    parameters=_parameters,
    import_rules=kinds("import_declaration"),
    imports=_imports,
    comments=("line_comment", "block_comment"),
    decorators={"java": ["annotation", "marker_annotation"]},
    test_decorator=r"^@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b",
    transparent=frozenset({"enum_body_declarations"}),
)
