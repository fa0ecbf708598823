"""Tests on the arguments of a call. Each returns the argument at fault, or True for the call."""

import re
from collections.abc import Callable, Sequence

from ast_grep_py import SgNode

from devmem.analysis.code.syntax import parts, text, words

Check = Callable[[Sequence[SgNode]], SgNode | bool | None]

_STRINGS = words(
    "string template_string encapsed_string string_literal raw_string_literal text_block"
    " interpreted_string_literal verbatim_string_literal interpolated_string_expression heredoc"
    " subshell shell_command_expression"
)
_HOLES = words(
    "interpolation template_substitution variable_name member_access_expression"
    " subscript_expression member_call_expression"
)
_JOINS = words(
    "binary_operator binary_expression binary concatenated_string parenthesized_expression"
    " argument reference_expression heredoc_body jsx_expression"
)
_FORMAT_CALL = re.compile(r"(?:fmt\.Sprintf|[sS]tring\.[fF]ormat|format!|sprintf)\(")
_SQL = re.compile(
    r"""["'`]\s{0,40}(?:select\s.{0,500}?\sfrom\s|insert\s+into\s|update\s.{1,100}?\sset\s"""
    r"|delete\s+from\s|(?:drop|alter|create)\s+table\s)",
    re.IGNORECASE | re.DOTALL,
)
_MADE_SAFE = re.compile(
    r"[\w.:]{0,60}?(?:quote|escape|sanitiz|purify|shellwords|placeholder)", re.IGNORECASE
)


def variable_parts(node: SgNode) -> list[SgNode]:
    """What an expression holds besides literals, constants and escaped values."""
    found, stack = [], [node]
    while stack:
        part = stack.pop()
        kind = part.kind()
        if kind in _JOINS:
            stack += parts(part)
        elif kind in _STRINGS:
            stack += [inner for inner in parts(part) if inner.kind() in _HOLES | _JOINS]
        elif kind in ("interpolation", "template_substitution"):
            stack += [inner for inner in parts(part) if "brace" not in inner.kind()][:1]
        elif not any(word in kind for word in ("integer", "number", "int_", "content", "null")):
            written = part.text()
            if not written.rpartition(".")[2].isupper() and not _MADE_SAFE.match(written):
                found.append(part)
    return found


def variable(position: int = 0) -> Check:
    def check(arguments: Sequence[SgNode]) -> SgNode | None:
        return next((item for item in arguments[position:][:1] if variable_parts(item)), None)

    return check


def matching(pattern: str) -> Check:
    return lambda arguments: next(
        (item for item in arguments if re.match(pattern, item.text())), None
    )


def without(pattern: str) -> Check:
    return lambda arguments: not matching(pattern)(arguments)


def lone_variable(arguments: Sequence[SgNode]) -> SgNode | bool | None:
    """A command given as one string, not as a list of arguments."""
    listed = [item for item in arguments if item.kind() != "pair"]
    alone = len(listed) == 1 and listed[0].kind() not in (
        "splat_argument",
        "array",
        "array_creation_expression",
    )
    return variable()(listed) if alone else None


def variable_with_shell(arguments: Sequence[SgNode]) -> SgNode | bool | None:
    option = matching(r"shell\s*=\s*True|(?s:\{.*\bshell:\s*true)")(arguments)
    return option if variable()(arguments) else None


def variable_after_shell_flag(arguments: Sequence[SgNode]) -> SgNode | None:
    for shell, flag, command in zip(arguments, arguments[1:], arguments[2:], strict=False):
        is_shell = re.fullmatch(r'"(?:.*/)?(?:sh|bash|zsh|cmd(?:\.exe)?)"', shell.text())
        if is_shell and flag.text() in ('"-c"', '"/c"', '"/C"') and variable_parts(command):
            return command
    return None


def built_sql(arguments: Sequence[SgNode]) -> SgNode | None:
    for item in arguments[:2]:
        written = item.text()[:2000].lstrip("&")
        statement = _SQL.search(written)
        if not statement:
            continue
        formats = _FORMAT_CALL.match(written) or (
            text(item.field("function"), "attribute") == "format" and statement.start() < 4
        )
        # Only a string can open this early: `text("SELECT ...")` is a call, with its own check.
        is_string = re.fullmatch(r"[(\s]*(?:[fFrR$@]{0,2})[\"']{0,2}", written[: statement.start()])
        if formats or (is_string and variable_parts(item)):
            return item
    return None


def built_string(arguments: Sequence[SgNode]) -> SgNode | bool | None:
    first = arguments[:1]
    return variable()(first) if first and first[0].kind() in _STRINGS else None
