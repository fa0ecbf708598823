"""Python."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from devmem.analysis.code.syntax import (
    MOST_NAMES,
    Declaration,
    Declared,
    Grammar,
    Group,
    Parameter,
    Passing,
    Scope,
    callable_kind,
    child,
    is_among_tests,
    kinds,
    parts,
    text,
)
from devmem.records.code import Import

_WARNING = re.compile(r"(?:\w+\.)?warn\(.*DeprecationWarning", re.DOTALL)
_SPLATS: dict[str, Passing] = {"list_splat_pattern": "rest", "dictionary_splat_pattern": "keywords"}
_CONDITIONAL = {
    "if_statement",
    "elif_clause",
    "else_clause",
    "try_statement",
    "except_clause",
    "finally_clause",
    "with_statement",
}


def _declare(node: SgNode, scope: Scope) -> Declared:
    kind = node.kind()
    if kind in ("function_definition", "class_definition", "decorated_definition"):
        yield _definition(node, scope)
    elif kind in _CONDITIONAL:
        if "__main__" not in text(node, "condition"):
            for part in parts(node):
                if part.kind() == "block":
                    yield Group(part.named_children())
                elif part.kind() in _CONDITIONAL:
                    yield Group([part])
    elif scope.place != "module":
        return
    elif kind == "type_alias_statement":
        name = text(node, "left").partition("[")[0]
        yield Declaration(name, "type", node, node.field("right"), _is_public(name))
    elif kind == "expression_statement" and (assignment := child(node, "assignment")):
        yield from _variables(node, assignment)


def _definition(outer: SgNode, scope: Scope) -> Declaration:
    node = outer.field("definition") or outer
    name, body = text(node, "name"), node.field("body")
    docstring, public = _docstring(body), _is_public(name)
    if node.kind() == "class_definition":
        members = Group([part for part in parts(body) if part != docstring], "class")
        return Declaration(name, "class", outer, body, public, members, docstring=docstring)
    decorators = [part.text() for part in parts(outer) if part.kind() == "decorator"]
    is_fixture = any(
        "fixture" in decorator.partition("(")[0].split(".")[-1].strip("@").split("_")
        for decorator in decorators
    )
    opening = "test_" if scope.place == "module" else "test"
    is_test = name.startswith(opening) and is_among_tests(scope) and not is_fixture
    return Declaration(
        name,
        "test" if is_test else callable_kind(scope),
        outer,
        body,
        public,
        parameters=node.field("parameters"),
        docstring=docstring,
        deprecated=_always_warns(body),
        stub=any(decorator.endswith(("@overload", ".overload")) for decorator in decorators),
    )


def _variables(statement: SgNode, assignment: SgNode) -> Declared:
    targets, value = [assignment.field("left")], assignment.field("right")
    while value and value.kind() == "assignment":
        targets.append(value.field("left"))
        value = value.field("right")
    names = [
        name.text()
        for target in filter(None, targets)
        for name in (parts(target) if "pattern" in target.kind() else [target])
        if name.kind() == "identifier" and name.text() != "_"
    ]
    is_type = text(assignment, "type").endswith("TypeAlias")
    for name in names[:MOST_NAMES]:
        yield Declaration(
            name, "type" if is_type else "constant", statement, value, _is_public(name)
        )


def _is_public(name: str) -> bool:
    return not name.startswith("_") or (name.startswith("__") and name.endswith("__"))


def _docstring(body: SgNode | None) -> SgNode | None:
    first = next(iter(parts(body)), None)
    if first and first.kind() == "expression_statement":
        return first if [part.kind() for part in first.children()] == ["string"] else None
    return None


def _always_warns(body: SgNode | None) -> bool:
    if "DeprecationWarning" in text(body):
        for statement in parts(body):
            if _WARNING.match(statement.text()):
                return True
            if statement.find(kind="return_statement"):
                break
    return False


def _parameters(node: SgNode) -> Iterator[Parameter]:
    items = parts(node)
    slash = next((i for i, item in enumerate(items) if item.kind() == "positional_separator"), -1)
    keyword_only = False
    for index, item in enumerate(items):
        target = item.field("name") or (item.child(0) if item.kind() == "typed_parameter" else item)
        name, kind = text(target), (target or item).kind()
        if kind in ("keyword_separator", "list_splat_pattern"):
            keyword_only = True
        if kind in _SPLATS:
            yield Parameter(name, optional=True, passing=_SPLATS[kind])
        elif kind == "identifier" and not (index == 0 and name in ("self", "cls")):
            # Callers do not name a parameter that starts with an underscore.
            unnamed = index < slash or name.startswith("_")
            passing: Passing = "keyword" if keyword_only else "position" if unnamed else "either"
            yield Parameter(name, optional=item.field("value") is not None, passing=passing)


def _imports(node: SgNode) -> Iterator[Import]:
    names = tuple(text(item.field("name") or item) for item in node.field_children("name"))
    if node.kind() == "import_statement":
        yield from map(Import, names)
    else:
        yield Import("".join(text(node, "module_name").split()), names or ("*",))


GRAMMAR = Grammar(
    declare=_declare,
    parameters=_parameters,
    import_rules=kinds("import_statement import_from_statement"),
    imports=_imports,
    doc_markers=(),
    decorators={"python": ["decorator"]},
    docstring=_docstring,
)
