"""C and C++."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from devmem.analysis.code.grammars.macros import without_macros
from devmem.analysis.code.grammars.preprocessor import blank, without_inner_conditionals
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
)
from devmem.records.code import Import

_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++")
_RECORDS = {"class_specifier", "struct_specifier", "union_specifier", "enum_specifier"}
_TEST_MACRO = re.compile(r"(?:TYPED_)?TEST(?:_[FP])?|BOOST_\w+_TEST_CASE")
_HIDDEN_NAMESPACE = re.compile(r"\b(?:details?|internal|impl)\b")
# Without a preprocessor, these common macros would derail the parser.
_MACROS = re.compile(
    r"(?:^|(?=[A-Z_]))(?:"  # only for speed: it rules out most places at once
    r"(?:(?<=\bclass )|(?<=\bstruct ))[A-Z][A-Z0-9_]{2,60}(?= (?!final\b)\w+(?: final)?\s{0,9}[:{])"
    r"|^[ \t]{0,16}[A-Z0-9_]{0,40}(?:API|EXPORT|EXTERN|INLINE)(?= +\w+[ *&:<])"
    r"|\b[A-Z_]{0,30}(?:GUARDED_BY|LOCKS?_REQUIRED|LOCKS_EXCLUDED|LOCK_FUNCTION)\([^()\n]{0,80}\)(?=\s{0,9}[;{=])"
    r"|(?<=[\w*)] )(?<!define )(?:[A-Z_]{0,30}(?:CDECL|STDCALL)|WINAPI)(?= \w+\()"
    r'|^#\s?if.{0,20}__cplusplus\)?\s{1,9}(?:extern "C"\s{0,9}\{|\}.{0,40})\s{1,9}#\s?endif)',
    re.MULTILINE,
)
_WRAPPED_TYPE = re.compile(
    r"^((?:(?:static|extern|inline) ){0,3})([A-Z][A-Z0-9_]{1,60} ?\()([\w *]{1,80})\)"
    r"(?=(?: {1,40}\w+|[ *]{0,40}\n?(?![A-Z0-9_]+\b)\w+) ?\()",
    re.MULTILINE,
)


def _prepare(source: str) -> str:
    source = _MACROS.sub(lambda found: blank(found[0]), source)
    return _with_plain_types(without_inner_conditionals(source))


def _with_plain_types(source: str) -> str:
    return _WRAPPED_TYPE.sub(lambda found: f"{found[1]}{blank(found[2])}{found[3]} ", source)


def _declare(outer: SgNode, scope: Scope) -> Declared:
    node = outer
    while node.kind() in ("template_declaration", "friend_declaration") and (inner := parts(node)):
        node = inner[-1]
    kind, name, body = node.kind(), text(node, "name"), node.field("body")
    # Macros and types in a source file cannot be seen from any other.
    shared = scope.open and scope.path.endswith(_HEADERS)
    if kind in ("namespace_definition", "linkage_specification"):
        nodes = (
            parts(body) if body and body.kind() == "declaration_list" else [*filter(None, [body])]
        )
        is_hidden = not name or _HIDDEN_NAMESPACE.search(name)
        yield Group(nodes, public=kind == "linkage_specification" or not is_hidden)
    elif kind in ("preproc_def", "preproc_function_def"):
        value, parameters = node.field("value"), node.field("parameters")
        if value or parameters or not re.search(r"_H(?:PP|H|XX)?_*$|_INCLUDED|__h$", name):
            yield Declaration(
                name,
                "function" if parameters else "constant",
                node,
                value,
                shared,
                parameters=parameters,
            )
    elif kind in _RECORDS:
        if body and name:
            yield _record(name, outer, node, scope)
    elif kind in ("alias_declaration", "concept_definition"):
        yield Declaration(name, "type", outer, None, shared)
    elif kind in ("function_definition", "declaration", "field_declaration", "type_definition"):
        held = node.field("type")
        declarators = node.field_children("declarator")[:MOST_NAMES]
        record = held if held and held.kind() in _RECORDS and held.field("body") else None
        if record and kind == "type_definition" and declarators:
            name = _name(_unwrap(declarators[0])[0])
            signature = f"typedef {text(record.child(0))} {name}"
            yield Declaration(
                name, "type", outer, record.field("body"), shared, signature=signature
            )
        elif record and record.field("name"):
            yield _record(text(record, "name"), outer, record, scope)
        else:
            for declarator in declarators:
                yield from _declarator(outer, node, declarator, scope)


def _record(name: str, outer: SgNode, node: SgNode, scope: Scope) -> Declaration:
    body, is_class = node.field("body"), node.kind() == "class_specifier"
    members = (
        None if node.kind() == "enum_specifier" else Group(parts(body), "class", open=not is_class)
    )
    public = scope.open and scope.path.endswith(_HEADERS)
    return Declaration(_dotted(name), "class" if is_class else "type", outer, body, public, members)


def _declarator(outer: SgNode, node: SgNode, declarator: SgNode, scope: Scope) -> Declared:
    target, function, marks = _unwrap(declarator)
    name, held, body = _name(target), text(node, "type") + marks, node.field("body")
    storage = {part.text() for part in parts(node) if part.kind() == "storage_class_specifier"}
    in_header = scope.path.endswith(_HEADERS)
    public = (
        scope.open
        if scope.place == "class"
        else "static" not in storage or (in_header and "inline" in storage)
    )
    if node.kind() == "type_definition":
        yield Declaration(name, "type", outer, None, scope.open and in_header)
    elif function:
        parameters = function.field("parameters")
        if (
            not held and re.fullmatch(r"[A-Z][A-Z0-9_]+", name) and scope.prefix != f"{name}."
        ):  # A macro, not a function.
            arguments = [item.text() for item in parts(parameters)]
            if body and arguments:
                is_test = _TEST_MACRO.fullmatch(name)
                title = ".".join(arguments) if is_test else f"{name}({arguments[0]})"
                yield Declaration(title, "test" if is_test else "function", outer, body, False)
        elif name not in ("if", "for", "while", "switch"):
            # Default arguments are written in the class, so only that can show a break.
            outside = "." in name
            yield Declaration(
                name,
                "method" if outside else callable_kind(scope),
                outer,
                body,
                public,
                parameters=None if outside else parameters,
                type="" if text(node, "type") == "auto" else held,
                initialiser=child(node, "field_initializer_list"),
                stub=body is None,
            )
    elif scope.place == "module" and body is None:
        value = declarator.field("value")
        yield Declaration(
            name, "constant", outer, value, public, type=held, stub="extern" in storage
        )


def _unwrap(declarator: SgNode | None) -> tuple[SgNode | None, SgNode | None, str]:
    """The name in a declarator, the function that it declares, and what it adds to the type."""
    function, marks = None, []
    while declarator and declarator.kind().endswith("declarator"):
        kind = declarator.kind()
        if "function" in kind:
            function = declarator
        elif "pointer" in kind or "array" in kind or "reference" in kind:
            function = None  # A pointer to a function is a variable.
            marks.append(text(declarator.child(0)) if "reference" in kind else "*")
        inner = declarator.field("declarator")
        if not inner and ("reference" in kind or "parenthesized" in kind or "attributed" in kind):
            inner = next(iter(parts(declarator)), None)
        declarator = inner
    if (
        declarator
        and declarator.kind() in ("operator_cast", "qualified_identifier")
        and not function
    ):
        function = (
            declarator.find(kind="abstract_function_declarator")
            if "operator " in declarator.text()
            else None
        )
    return declarator, function, "".join(marks)


def _name(node: SgNode | None) -> str:
    owner, *rest = re.split(r"\boperator\b", text(node)[:500], maxsplit=1)
    if not rest:
        return _dotted(owner)
    operator = rest[0]
    if operator[:1] == " " and operator[1:2].isalpha():
        return f"{_dotted(owner)}operator {operator.partition('(')[0].strip()}"
    return f"{_dotted(owner)}operator{''.join(operator.split())}"


def _dotted(name: str) -> str:
    """`Table<K, V>::find` as `Table.find`."""
    name, removed = "".join(name[:500].split()), 1
    while removed:
        name, removed = re.subn(r"<[^<>]*>", "", name)
    return name.removeprefix("::").replace("::", ".")


def _parameters(node: SgNode) -> Iterator[Parameter]:
    for item in node.children():
        if item.kind() in ("...", "variadic_parameter", "variadic_parameter_declaration"):
            yield Parameter("", "", True, "rest")
        elif item.kind() == "identifier":
            yield Parameter(item.text())
        elif item.kind().endswith("parameter_declaration") and item.text() != "void":
            name, _, marks = _unwrap(item.field("declarator"))
            # Passing by value or by reference looks the same to the caller.
            held = text(item, "type") + marks.replace("&", "")
            yield Parameter(text(name), held, item.field("default_value") is not None)


def _imports(node: SgNode) -> Iterator[Import]:
    path = text(node, "path")
    if path[:1] in ('"', "<"):
        yield Import(path.strip('"'))  # `<stdio.h>` keeps its brackets, which change the search.


GRAMMAR = Grammar(
    declare=_declare,
    parameters=_parameters,
    import_rules=kinds("preproc_include"),
    imports=_imports,
    doc_markers=("/**", "///", "/*!"),
    plain_docs=_HEADERS,
    decorators={"c": ["attribute_declaration"], "cpp": ["attribute_declaration"]},
    transparent=frozenset(
        {"preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif", "preproc_elifdef"}
    ),
    section=lambda node: node.text() != "private" if node.kind() == "access_specifier" else None,
    prepare=_prepare,
    simplify=lambda source: without_macros(_with_plain_types(source)),
)
