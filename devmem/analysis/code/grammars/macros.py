"""C++ macros that stand for keywords and namespaces, after which the parser loses its place."""

import re

from devmem.analysis.code.grammars.preprocessor import blank

_NAME = r"[A-Z][A-Z0-9]{0,20}_[A-Z0-9_]{1,60}"
_PASSED_OVER = r"//.*|/\*(?s:.*?)(?:\*/|\Z)|\"(?:\\.|[^\"\\\n])*+\"?"
_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\)){0,400}+\)"
_NO_BODY = r"(?=\s{1,40}[\w}#]|\n\s{0,40}/)"
_MACRO = re.compile(
    r'(?:^|(?=[A-Z/"]))(?:'  # only for speed: it rules out most places at once
    rf"{_PASSED_OVER}|(?P<directive>^[ \t]*+#(?:.*\\\n)*+.*)|(?P<alone>^{_NAME}$)"
    # Calls that stand where a declaration would.
    rf"|(?P<call>^{_NAME}{_ARGUMENTS};|^ {{0,2}}{_NAME}{_ARGUMENTS}{_NO_BODY})"
    rf"|(?P<condition>\b{_NAME}_IF{_ARGUMENTS}(?=>))|\b(?P<name>{_NAME})\b)",
    re.MULTILINE,
)
_SPECIFIER = re.compile(
    r"_(?:CONSTEXPR\w*|CONSTEVAL|INLINE|NOINLINE|NOEXCEPT|OVERRIDE|FINAL|EXPLICIT|NODISCARD"
    r"|NORETURN|DEPRECATED|UNUSED|API|EXPORT|FUNC)$"
)
_BEFORE_KEYWORD = re.compile(
    r"\s{1,40}(?:auto|void|bool|static|inline|constexpr|explicit|template|typename|typedef)\b"
)
_BEFORE_DECLARATION = re.compile(r"\s{1,40}(?:[\w~{(]|->)")
_INITIALISER_IF = re.compile(r"(?<= :\n)#if.*\n((?:[^#\n].*\n){1,9})#endif.*")
_INLINE_COMMENT = re.compile(r"/\*[^*\n]*\*/")
_HIDDEN_NAMESPACE = re.compile(r"(?=.*NAMESPACE)(?=.*(?:DETAIL|INTERNAL)).*?(BEGIN|END)")


def without_macros(source: str) -> str:
    """Keeps every line."""
    return _MACRO.sub(_replacement, _INITIALISER_IF.sub(r"\n\1", source))


def _replacement(found: re.Match[str]) -> str:
    if found["directive"]:
        return _INLINE_COMMENT.sub(" ", found[0])
    if found["call"]:
        return blank(found[0])
    if found["condition"]:
        return "int = 0" + "\n" * found[0].count("\n")
    if found["alone"]:
        if edge := _HIDDEN_NAMESPACE.match(found[0]):
            return "namespace detail {" if edge[1] == "BEGIN" else "}"
        is_marker = re.search("BEGIN|END|NAMESPACE", found[0]) or _SPECIFIER.search(found[0])
        return "" if is_marker else found[0]
    name, source, end = found["name"], found.string, found.end()
    if not name:
        return found[0]
    follows_list = source.endswith((") ", ") const "), 0, found.start())
    is_specifier = _SPECIFIER.search(name) and (
        _BEFORE_DECLARATION.match(source, end) or follows_list
    )
    return blank(name) if is_specifier or _BEFORE_KEYWORD.match(source, end) else name
