"""What one source file declares, imports and says in comments."""

from collections.abc import Collection, Sequence

from ast_grep_py import SgNode
from msgspec import Struct

from devmem.analysis.code.comments import Comments
from devmem.analysis.code.languages import is_parsed, parser_name
from devmem.analysis.code.parsing import grammar_for, normalise, parse
from devmem.analysis.code.sentences import file_sentence
from devmem.analysis.code.syntax import COMMENTS, kinds
from devmem.analysis.code.walker import Definition, Walker, docstring_text
from devmem.records.code import Outline, Symbol


class ParsedFile(Struct, frozen=True):
    outline: Outline = Outline()
    definitions: Sequence[Definition] = ()
    source: str = ""
    refused: bool = False
    """It was too costly to parse, so nothing is known about it."""
    exported: Collection[str] = ()
    implied: Collection[str] = ()
    remarks: Sequence[SgNode] = ()
    """Its comments and its own docstring."""


def read_outline(path: str, source: str) -> Outline:
    return read_file(path, source).outline


def read_simplified(path: str, source: str) -> ParsedFile:
    """Truer than `read_file` where macros abound, but not what fingerprints are made from."""
    simplify = grammar_for(path).simplify if is_parsed(path) else None
    return read_file(path, simplify(source.replace("\r\n", "\n")) if simplify else source)


def read_file(path: str, source: str) -> ParsedFile:
    if not source or not is_parsed(path):
        return ParsedFile()
    source = normalise(path, source)
    root = parse(path, source)
    if root is None:
        return ParsedFile(Outline(broken=True), refused=True)
    grammar = grammar_for(path)
    decorator_kinds = grammar.decorators.get(parser_name(path), ())
    aside_kinds = [*grammar.comments, *decorator_kinds]

    # One pass in native code finds everything that may be at any depth.
    asides, importing, broken = [], [], False
    for node in root.find_all(
        any=[*kinds(" ".join([*aside_kinds, "ERROR"])), *grammar.import_rules]
    ):
        if node.kind() == "ERROR":
            broken = True
        elif node.kind() in aside_kinds:
            asides.append(node)
        else:
            importing.append(node)

    comment_nodes = [node for node in asides if node.kind() in COMMENTS]
    comments = Comments(source, comment_nodes, grammar.doc_markers)
    walker = Walker(source, grammar, comments, asides, decorator_kinds)
    definitions = walker.definitions(path, root)
    docstring = grammar.docstring(root) if grammar.docstring else None
    if grammar.docstring:
        doc = file_sentence(docstring_text(docstring), is_docstring=True)
    else:
        doc = comments.file_doc(_code_start(root))
    imports = (found for node in importing for found in grammar.imports(node) if found.module)
    outline = Outline(
        _symbols(definitions),
        tuple(dict.fromkeys(imports)),
        tuple(comments.unclaimed()),
        doc,
        broken,
    )
    remarks = [*comment_nodes, *filter(None, [docstring])]
    return ParsedFile(outline, definitions, source, False, walker.exported, walker.implied, remarks)


def _symbols(definitions: Sequence[Definition]) -> tuple[Symbol, ...]:
    implemented = {item.symbol.name for item in definitions if not item.declaration.stub}
    return tuple(
        item.symbol
        for item in definitions
        if not (item.declaration.stub and item.symbol.name in implemented)
    )


def _code_start(root: SgNode) -> int:
    preamble = COMMENTS | {"php_tag", "hash_bang_line", "shebang", "inner_attribute_item"}
    code = next((node for node in root.named_children() if node.kind() not in preamble), None)
    return code.range().start.index if code else root.range().end.index
