"""Code as a list of tokens that is the same however it is formatted.

Every node opens with its kind and closes with a mark. That structure makes most punctuation
redundant, and shows a change of nesting even where only indentation or a line break made it.
"""

import re
from collections.abc import Collection, Iterable

from ast_grep_py import SgNode

from devmem.analysis.code.syntax import COMMENTS, child, parts, words

STRUCTURE = "\0"
"""Starts every token that is not source text. Normalised source has no NUL."""

_IGNORED = COMMENTS | {"line_continuation", "empty_statement", "pass_statement"}
_PUNCTUATION = frozenset({",", ";", "(", ")", "\n"})
_CLOSERS = (")", "]", "}")
# Where the tree does not say what the punctuation does.
_PUNCTUATED = {"token_tree", "token_tree_pattern", "ERROR", "for_statement", "for_clause", "array"}
_WRAPPERS = words(
    "parenthesized_expression parenthesized_statements parenthesized_type formal_parameters"
    " method_parameters arguments argument_list block body_statement modifiers"
    " decorated_definition union_type with_clause statement_list"
)
_SYNONYMS = {"expression_list": "tuple", "pattern_list": "tuple_pattern"}
# Their children do not cover all of their text.
_VERBATIM = words(
    "string_literal raw_string_literal interpreted_string_literal char_literal character_literal"
    " format_specifier heredoc_body heredoc nowdoc"
)
_QUOTED = frozenset({"string", "encapsed_string", "concatenated_string"})
_STRING = re.compile(r"([A-Za-z]{0,2})(\"\"\"|'''|\"|')(.*)\2", re.DOTALL)
# Only double quotes give these a meaning.
_DOUBLE_QUOTED_ONLY = {"ruby": re.compile(r"\\|#\{"), "php": re.compile(r"[\\$]")}
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_MACRO_TOKEN = re.compile(
    r"""//.*|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|\w+|[-+<>=!&|#]+|[^\s\\]"""
)


def tokens(nodes: Iterable[SgNode], language: str, skip: Collection[SgNode] = ()) -> list[str]:
    found: list[str] = []
    stack: list[SgNode | None] = [*reversed(list(nodes))]
    while stack:
        node = stack.pop()
        if node is None:
            found.append(STRUCTURE)
            continue
        kind = node.kind()
        if kind in _IGNORED or (skip and node in skip):
            continue
        if kind in _QUOTED and (literal := _plain_string(node, language)) is not None:
            found.append(literal)
        elif kind == "string_content":
            found.append(_unescape_quotes(node.text()))
        elif node.is_leaf() or kind in _VERBATIM:
            found += _leaf(kind, node.text())
        elif kind != "jsx_expression" or not _is_jsx_spacing(node):
            is_bracketed_name = kind == "tuple_pattern" and not child(node, ",")
            if kind not in _WRAPPERS and not is_bracketed_name:
                found.append(STRUCTURE + _SYNONYMS.get(kind, kind))
                stack.append(None)
            stack += reversed(_meaningful_children(node, kind))
    return found


def _is_jsx_spacing(node: SgNode) -> bool:
    """`{" "}`, which formatters add where they wrap, or a comment in braces."""
    return all(part.kind() == "string" and part.text()[1:-1] == " " for part in parts(node))


def _meaningful_children(node: SgNode, kind: str) -> list[SgNode]:
    children = node.children()
    if kind in _PUNCTUATED:
        children = [part for part in children if part.kind() not in COMMENTS]
        if len(children) > 2 and children[-2].kind() == "," and children[-1].kind() in _CLOSERS:
            del children[-2]
        return children
    if kind == "union_type" and children[0].kind() == "|":
        del children[0]
    elif kind in ("match_arm", "closure_expression") and children[-1].kind() == "block":
        # rustfmt adds and removes these braces as the line grows and shrinks.
        inner = parts(children[-1])
        if len(inner) == 1 and inner[0].kind() not in ("expression_statement", "let_declaration"):
            children[-1] = inner[0]
    return [part for part in children if part.kind() not in _PUNCTUATION]


def _leaf(kind: str, written: str) -> list[str]:
    if kind == "jsx_text":
        return written.split()
    if kind == "preproc_arg":
        return [token for token in _MACRO_TOKEN.findall(written) if not token.startswith("//")]
    if kind in ("string_start", "string_end"):
        return [written.rstrip("'\"").lower()]
    return [written] if written else []


def _plain_string(node: SgNode, language: str) -> str | None:
    """One spelling for a string without interpolation, however it is quoted or split."""
    prefix, contents = "", []
    for piece in parts(node) if node.kind() == "concatenated_string" else [node]:
        if any(part.kind() == "interpolation" for part in piece.children()):
            return None
        found = _STRING.fullmatch(piece.text())
        if not found:
            return None
        letters, quote, content = found[1].lower(), found[2], found[3]
        prefix = "b" if "b" in letters else ""
        content = content.replace("\\", "\\\\") if "r" in letters else _unescape_quotes(content)
        if language in _DOUBLE_QUOTED_ONLY and _DOUBLE_QUOTED_ONLY[language].search(content):
            prefix = quote
        contents.append(content)
    return f'{prefix}"{"".join(contents)}"'


def _unescape_quotes(content: str) -> str:
    if "\\" not in content:
        return content
    return _ESCAPE.sub(lambda found: found[1] if found[1] in "'\"" else found[0], content)
