"""Digests of a tree's source files, and which of them the rest lean on."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from devmem.analysis.code.languages import is_parsed
from devmem.analysis.code.outline import read_simplified
from devmem.analysis.kinds import language, looks_generated
from devmem.analysis.snapshot import Snapshot
from devmem.base.text import one_line, to_text
from devmem.records.code import Outline, Symbol
from devmem.records.project import KeyFile, Marker, ModuleDigest
from devmem.redact.secrets import redact

MARKER = re.compile(
    r"\b(?:(?:TODO|FIXME)(?:\([^()]{,40}\))?[: -]|(?:HACK|XXX|BUG):)[: -]*\w.*", re.DOTALL
)
_MAX_MODULES = 400
_MAX_BYTES = 5 << 20
_MAX_FILE_BYTES = 400_000
_KEY_FILES = 12


def digest_modules(
    snapshot: Snapshot, sources: Sequence[str], cache: dict[str, ModuleDigest]
) -> dict[str, ModuleDigest]:
    """By path, shallowest first. `cache` is by blob, and is left holding only what was used."""
    parsed = sorted(filter(is_parsed, sources), key=lambda path: (path.count("/"), path))
    digests, used, bytes_left = {}, {}, _MAX_BYTES
    for path in parsed[:_MAX_MODULES]:
        key = f"{snapshot.entries[path].blob}.{path.rpartition('.')[2]}"
        digest = cache.get(key) or _digest(path, snapshot.content(path, _MAX_FILE_BYTES))
        if digest.size:
            used[key] = digest
        digests[path] = digest
        bytes_left -= digest.size
        if bytes_left < 0:
            break
    cache.clear()
    cache.update(used)
    return digests


def key_files(snapshot: Snapshot, digests: Mapping[str, ModuleDigest]) -> tuple[KeyFile, ...]:
    importers: Counter[str] = Counter()
    for path, digest in digests.items():
        found = (snapshot.resolver.resolve(path, each) for each in digest.imports)
        importers.update({target for targets in found for target in targets} - {path})

    def weight(path: str) -> float:
        # Size alone favours tables, and importers alone favour three-line helpers.
        return float((importers[path] + 1) * digests[path].size)

    telling = [path for path, digest in digests.items() if digest.names or digest.doc]
    chosen = sorted(telling, key=weight, reverse=True)[:_KEY_FILES]
    return tuple(KeyFile(path, digests[path], importers[path]) for path in chosen)


def _digest(path: str, content: bytes) -> ModuleDigest:
    generated = looks_generated(content, "source")
    outline = Outline() if generated else read_simplified(path, to_text(content)).outline
    named = [each for each in outline.symbols if each.kind != "test"]
    extent = Counter[str]()
    for symbol in named:
        extent[symbol.name.partition(".")[0]] += symbol.end_line - symbol.line + 1
    # Go declares methods apart from their type, and then they are what the file holds.
    # Ruby wraps every file in the project's one module, which says nothing about the file.
    wrappers = {each.name.rpartition(".")[0] for each in named if each.kind in ("class", "type")}
    is_ruby = language(path) == "Ruby"
    named = [each for each in named if not (is_ruby and each.name in wrappers)]
    declared = {each.name for each in named}
    outermost = [each for each in named if each.name.rpartition(".")[0] not in declared | {"tests"}]
    public = [each for each in outermost if each.public and not each.name.startswith("__")]
    shown = [each for each in public if each.kind != "constant"] or outermost

    def lines(symbol: Symbol) -> int:
        return extent.get(symbol.name, symbol.end_line - symbol.line)

    shown.sort(key=lines, reverse=True)
    # A class speaks for its file only where it is most of that file.
    is_main = shown and shown[0].kind == "class" and lines(shown[0]) > sum(map(lines, shown[1:]))
    main_doc = shown[0].doc if is_main else ""
    # In these, an opening comment is as often about the first lines as about the file.
    is_doubtful = language(path) in ("C", "C++", "Ruby") and (main_doc or outline.doc[:1].islower())
    doc = main_doc if is_doubtful else outline.doc or main_doc
    marked = [comment for comment in outline.comments if MARKER.search(comment.text)][:20]
    markers = ((each.line, MARKER.search(redact(each.text, path).text)) for each in marked)
    return ModuleDigest(
        size=len(content),
        doc=one_line(redact(doc, path).text, 160) if doc else "",
        names=tuple(dict.fromkeys(each.name for each in shown))[:4],
        imports=outline.imports,
        markers=tuple(Marker(line, one_line(found[0], 160)) for line, found in markers if found),
    )
