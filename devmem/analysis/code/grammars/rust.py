"""Rust."""

import re
from collections import defaultdict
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
    kinds,
    parts,
    text,
)
from devmem.records.code import Import

_TYPES = {"struct_item", "enum_item", "union_item", "type_item", "associated_type"}
_LONGEST_PATH = 500


def _declare(node: SgNode, scope: Scope) -> Declared:
    kind, name, body = node.kind(), text(node, "name"), node.field("body")
    public = scope.place == "interface" or text(child(node, "visibility_modifier")) == "pub"
    if kind in ("function_item", "function_signature_item"):
        parameters, returned = node.field("parameters"), text(node, "return_type") or "()"
        if scope.place != "module":
            returned = re.sub(r"\bSelf\b", lambda _: scope.prefix.split(".")[-2], returned)
        yield Declaration(
            name, callable_kind(scope), node, body, public, parameters=parameters, type=returned
        )
    elif kind in _TYPES:
        yield Declaration(name, "type", node, body, public)
    elif kind in ("const_item", "static_item"):
        if name != "_":
            yield Declaration(
                name, "constant", node, node.field("value"), public, type=text(node, "type")
            )
    elif kind == "trait_item":
        yield Declaration(name, "type", node, body, public, Group(parts(body), "interface"))
    elif kind == "impl_item":
        trait = "".join(text(node, "trait").split())
        prefix = f"{_type_name(node.field('type'))}."
        yield Group(
            parts(body), "interface" if trait else "class", prefix, variant=_unqualified(trait)
        )
    elif kind == "mod_item":
        yield Group(parts(body), prefix=f"{name}.", public=public)
    elif kind == "foreign_mod_item":
        yield Group(parts(body))
    elif kind == "macro_definition":
        yield Declaration(name, "function", node, node, False, signature=f"macro_rules! {name}")


def _unqualified(path: str) -> str:
    return re.sub(r"\b\w+::|'\w+", "", path[:_LONGEST_PATH])


def _type_name(node: SgNode | None) -> str:
    while node and (inner := node.field("type") or node.field("name") or node.field("trait")):
        node = inner
    return " ".join(text(node).split())


def _parameters(node: SgNode) -> Iterator[Parameter]:
    for item in parts(node):
        if item.kind() == "self_parameter":
            yield Parameter("self", item.text() if child(item, "&") else "self")
        elif item.kind() == "parameter":
            yield Parameter(text(item, "pattern"), text(item, "type"))


def _imports(node: SgNode) -> Iterator[Import]:
    if node.kind() == "extern_crate_declaration":
        yield Import(text(node, "name"))
    elif node.kind() == "mod_item":
        if not node.field("body"):
            yield Import(f"self::{text(node, 'name')}")
    else:
        modules: dict[str, list[str]] = defaultdict(list)
        for path in _used_paths(node):
            module, _, name = path.rpartition("::")
            modules[module or name] += [name] if module and name != "self" else []
        for module, names in modules.items():
            if local := _from_file_level(node, module):
                yield Import(local, tuple(names))


def _used_paths(node: SgNode) -> Iterator[str]:
    stack = [("", item) for item in node.field_children("argument")]
    while stack:
        prefix, item = stack.pop()
        if item.kind() in ("scoped_use_list", "use_list"):
            prefix += f"{text(item, 'path')}::" if item.field("path") else ""
            if len(prefix) < _LONGEST_PATH:
                stack += [(prefix, part) for part in reversed(parts(item.field("list") or item))]
        else:
            path = text(item, "path") if item.kind() == "use_as_clause" else item.text()
            yield "".join((prefix + path).split()).removeprefix("::")


def _from_file_level(node: SgNode, module: str) -> str:
    """In an inline `mod tests`, `super` is this very file and not its parent."""
    # Indentation stands in for the ancestors, which cost a walk from the root to find.
    if module.partition("::")[0] != "super" or node.range().start.column == 0:
        return module
    rest = module.removeprefix("super").removeprefix("::")
    return rest if not rest or rest.startswith("super") else f"self::{rest}"


GRAMMAR = Grammar(
    declare=_declare,
    parameters=_parameters,
    import_rules=kinds("use_declaration extern_crate_declaration mod_item"),
    imports=_imports,
    comments=("line_comment", "block_comment"),
    doc_markers=("///", "/**"),
    decorators={"rust": ["attribute_item"]},
    test_decorator=r"^#\[(?:\w+::)*(?:test|rstest|test_case|bench)\b",
    export_decorator="#[macro_export",
)
