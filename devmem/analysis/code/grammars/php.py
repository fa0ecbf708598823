"""PHP."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from devmem.analysis.code.syntax import (
    Declaration,
    Declared,
    Grammar,
    Group,
    Parameter,
    Scope,
    callable_kind,
    child,
    is_among_tests,
    kinds,
    parts,
    text,
)
from devmem.records.code import Import

_TYPES = {"interface_declaration", "trait_declaration", "enum_declaration"}
_INCLUDED = re.compile(
    r"""\(?\s*(__DIR__\s*\.\s*|dirname\(__FILE__\)\s*\.\s*)?['"]([^'"$]+)['"]\s*\)?"""
)


def _declare(node: SgNode, scope: Scope) -> Declared:
    kind, name, body = node.kind(), text(node, "name"), node.field("body")
    if kind in ("function_definition", "method_declaration"):
        public = text(child(node, "visibility_modifier")) != "private"
        is_test = name.startswith("test") and is_among_tests(scope)
        yield Declaration(
            name,
            "test" if is_test else callable_kind(scope),
            node,
            body,
            public,
            parameters=node.field("parameters"),
        )
    elif kind == "class_declaration" or kind in _TYPES:
        yield Declaration(
            name,
            "type" if kind in _TYPES else "class",
            node,
            body,
            members=Group(parts(body), "class"),
        )
    elif kind == "namespace_definition":
        yield Group(parts(body))
    elif kind == "const_declaration" and scope.place == "module":
        elements = [part for part in parts(node) if part.kind() == "const_element"]
        extent, lead = (node, "") if len(elements) == 1 else (None, "const")
        for element in elements:
            yield Declaration(
                text(element.child(0)), "constant", extent or element, parts(element)[-1], lead=lead
            )


def _parameters(node: SgNode) -> Iterator[Parameter]:
    for item in parts(node):
        rest = item.kind() == "variadic_parameter"
        optional = rest or item.field("default_value") is not None
        yield Parameter(text(item, "name"), "", optional, "rest" if rest else "either")


def _imports(node: SgNode) -> Iterator[Import]:
    if node.kind() == "namespace_use_declaration":
        prefix = text(child(node, "namespace_name"))
        for clause in parts(node.field("body") or node):
            if clause.kind() == "namespace_use_clause":
                name = text(child(clause, "qualified_name", "name"))
                yield Import(f"{prefix}\\{name}".lstrip("\\"))
    elif (target := node.child(1)) and not target.kind().startswith(("require", "include")):
        found = _INCLUDED.fullmatch(target.text())
        if found:
            yield Import(f"./{found[2].lstrip('/')}" if found[1] else found[2])


GRAMMAR = Grammar(
    declare=_declare,
    parameters=_parameters,
    import_rules=kinds(
        "namespace_use_declaration require_expression require_once_expression"
        " include_expression include_once_expression"
    ),
    imports=_imports,
    decorators={"php": ["attribute_list"]},
    test_decorator=r"[\[\\]Test\]",
    transparent=frozenset({"if_statement", "else_clause", "compound_statement"}),
)
