"""JavaScript calls that declare something: tests, suites, routes and module wrappers."""

import re

from ast_grep_py import SgNode

from devmem.analysis.code.syntax import Declaration, Declared, Group, Scope, parts, text, unquoted
from devmem.base.text import one_line

FUNCTION_VALUES = {"arrow_function", "function_expression", "generator_function"}
_ROUTE_CALL = re.compile(r"[\w$]+\.(get|post|put|patch|delete|options|head|all)")
_TEST_CALL = re.compile(
    r"(?:(?P<suite>[fx]?describe|context|suite|test\.describe)|[fx]?it|test|specify|Deno\.test)"
    r"(?:\.(?:only|skip|todo|each|for|concurrent|serial|parallel|skipIf|runIf|fails|failing))*"
    r"(?:$|[(`<])"
)


def declared_by_call(outer: SgNode, node: SgNode, scope: Scope) -> Declared:
    callee, arguments = node.field("function"), parts(node.field("arguments"))
    callback = next((item for item in arguments if item.kind() in FUNCTION_VALUES), None)
    test = _TEST_CALL.match(text(callee))
    if test and callback and callback != arguments[0]:
        title, body = one_line(unquoted(arguments[0]), 1000), callback.field("body")
        if test["suite"]:
            yield Group(parts(body), "suite", f"{title} > ")
        else:
            signature = f"{test[0].rstrip('(`<')}({arguments[0].text()})"
            yield Declaration(title, "test", outer, body, False, signature=signature)
    elif callback and scope.place == "module" and (route := _route(callee, arguments[0])):
        signature = f"{text(callee)}({arguments[0].text()})"
        yield Declaration(
            route, "function", outer, node.field("arguments"), False, signature=signature
        )
    elif callback and (scope.place == "suite" or text(callee).endswith(".forEach")):
        yield Group(parts(callback.field("body")), "suite")
    elif scope.place == "module":
        # A file wrapped in `(function () { ... })()`.
        inner: SgNode | None = node
        while inner and inner.kind() in (
            "call_expression",
            "unary_expression",
            "parenthesized_expression",
            "member_expression",
        ):
            inner = next(iter(parts(inner)), None)
        if inner and inner.kind() in FUNCTION_VALUES:
            yield Group(parts(inner.field("body")))


def _route(callee: SgNode | None, path: SgNode) -> str:
    """`GET /users` for `router.get("/users", ...)`, whose handler has no name of its own."""
    method = _ROUTE_CALL.fullmatch(text(callee))
    is_path = path.kind() == "string" and unquoted(path).startswith(("/", "*"))
    return f"{method[1].upper()} {one_line(unquoted(path))}" if method and is_path else ""
