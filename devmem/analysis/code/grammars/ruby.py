"""Ruby."""

from collections.abc import Iterator, Sequence

from ast_grep_py import SgNode
from msgspec.structs import replace

from devmem.analysis.code.syntax import (
    Declaration,
    Declared,
    Grammar,
    Group,
    Parameter,
    Passing,
    Scope,
    callable_kind,
    is_among_tests,
    parts,
    text,
    unquoted,
)
from devmem.base.text import one_line
from devmem.records.code import Import

_SUITES = {"describe", "context", "feature", "shared_examples", "shared_examples_for", "xdescribe"}
_TESTS = {"it", "specify", "test", "scenario", "should", "xit"}
_SECTIONS = {"public": True, "protected": False, "private": False}
_VISIBILITY = _SECTIONS | {
    "private_class_method": False,
    "private_constant": False,
    "module_function": True,
}
_ACCESSORS = {"attr_reader": [""], "attr_writer": ["="], "attr_accessor": ["", "="]}
_PASSING: dict[str, Passing] = {
    "keyword_parameter": "keyword",
    "splat_parameter": "rest",
    "forward_parameter": "rest",
    "hash_splat_parameter": "keywords",
}


def _declare(node: SgNode, scope: Scope) -> Declared:
    kind, body = node.kind(), node.field("body")
    if kind in ("method", "singleton_method"):
        yield _method(node, scope)
    elif kind in ("class", "module"):
        name = text(node, "name")
        members = Group(parts(body), "class", open=True)
        signature = f"{kind} {name} {text(node, 'superclass')}"
        yield Declaration(
            name.lstrip(":").replace("::", "."),
            "class",
            node,
            body,
            members=members,
            signature=signature,
        )
    elif kind == "singleton_class":
        yield Group(parts(body), open=True)
    elif kind == "assignment" and scope.place != "suite":
        target = node.field("left")
        if target and target.kind() == "constant":
            # The text of a heredoc is the next node, not a part of the assignment.
            after = node.next() if "<<" in node.text() else None
            heredoc = after if after and after.kind() == "heredoc_body" else None
            yield Declaration(
                target.text(), "constant", node, node.field("right"), initialiser=heredoc
            )
    elif kind == "call":
        yield from _call(node, scope)


def _method(node: SgNode, scope: Scope) -> Declaration:
    name, owner, parameters = text(node, "name"), text(node, "object"), node.field("parameters")
    written = text(parameters)
    listed = written if written[:1] in ("(", "") else f"({written})"
    return Declaration(
        name,
        "test" if name.startswith("test_") and is_among_tests(scope) else callable_kind(scope),
        node,
        node.field("body"),
        scope.open or bool(owner),
        # A method without a list takes no arguments, which its name node also says.
        parameters=parameters or node.field("name"),
        signature=f"def {owner}{'.' if owner else ''}{name}{'' if '#' in listed else listed}",
    )


def _call(node: SgNode, scope: Scope) -> Declared:
    method, arguments, block = (
        text(node, "method"),
        parts(node.field("arguments")),
        node.field("block"),
    )
    if method in _VISIBILITY and arguments and arguments[0].kind().endswith("method"):
        yield replace(_method(arguments[0], scope), node=node, public=_VISIBILITY[method])
    elif block:
        title = one_line(unquoted(arguments[0]), 1000) if arguments else ""
        ours = title and text(node, "receiver") in ("", "RSpec")
        if ours and method in _SUITES:
            yield Group(parts(block.field("body")), "suite", f"{title} > ")
        elif ours and method in _TESTS:
            yield Declaration(title, "test", node, block, False)
        elif scope.place == "suite" and method.startswith("each"):
            yield Group(parts(block.field("body")))


def _visibility(nodes: Sequence[SgNode]) -> dict[str, bool]:
    return {
        argument.text().lstrip(":"): _VISIBILITY[text(node, "method")]
        for node in nodes
        if node.kind() == "call" and text(node, "method") in _VISIBILITY
        for argument in parts(node.field("arguments"))
        if argument.kind() == "simple_symbol"
    }


def _implied(node: SgNode) -> Iterator[str]:
    if node.kind() == "alias":
        yield text(node, "name").lstrip(":")
    elif node.kind() == "call" and (endings := _ACCESSORS.get(text(node, "method"))):
        for argument in parts(node.field("arguments")):
            yield from (argument.text().lstrip(":") + ending for ending in endings)
    elif node.kind() == "call" and text(node, "method") == "alias_method":
        yield from (each.text().lstrip(":") for each in parts(node.field("arguments"))[:1])


def _parameters(node: SgNode) -> Iterator[Parameter]:
    for item in parts(node) if node.kind() == "method_parameters" else []:
        if item.kind() != "block_parameter":
            passing = _PASSING.get(item.kind(), "position")
            optional = passing in ("rest", "keywords") or item.field("value") is not None
            yield Parameter(text(item.field("name") or item), "", optional, passing)


def _imports(node: SgNode) -> Iterator[Import]:
    for argument in parts(node.field("arguments"))[-1:]:
        module = unquoted(argument) if argument.kind() == "string" else ""
        if module and "#{" not in module:
            relative = text(node, "method") == "require_relative" and not module.startswith(".")
            yield Import(f"./{module}" if relative else module)


GRAMMAR = Grammar(
    declare=_declare,
    parameters=_parameters,
    import_rules=[
        {
            "kind": "call",
            "has": {"field": "method", "regex": "^(require|require_relative|autoload)$"},
        }
    ],
    imports=_imports,
    doc_markers=(),
    plain_docs=("",),
    transparent=frozenset({"if", "unless", "elsif", "else", "then", "begin"}),
    section=lambda node: _SECTIONS.get(node.text()) if node.kind() == "identifier" else None,
    visibility=_visibility,
    implied=_implied,
)
