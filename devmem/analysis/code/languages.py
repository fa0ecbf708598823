"""Which files are parsed, and as what."""

_EXTENSIONS = {
    "python": "py pyi pyw",
    "javascript": "js jsx mjs cjs",
    "typescript": "ts mts cts",
    "tsx": "tsx",
    "go": "go",
    "rust": "rs",
    "java": "java",
    "c": "c",
    # The C++ parser reads C headers too, and one parser keeps two versions of a file comparable.
    "cpp": "h cc cpp cxx c++ hh hpp hxx h++ ipp",
    "csharp": "cs",
    "ruby": "rb rake",
    "php": "php",
}
_PARSERS = {suffix: name for name, suffixes in _EXTENSIONS.items() for suffix in suffixes.split()}
_FAMILIES = {"typescript": "javascript", "tsx": "javascript", "cpp": "c"}


def parser_name(path: str) -> str:
    """ast-grep's name for the file's language, or ""."""
    _, dot, suffix = path.rpartition(".")
    return _PARSERS.get(suffix.lower(), "") if dot else ""


def family(path: str) -> str:
    """As `parser_name`, with TypeScript counted as JavaScript and C++ as C."""
    name = parser_name(path)
    return _FAMILIES.get(name, name)


def is_parsed(path: str) -> bool:
    return bool(parser_name(path))
