"""Which symbols differ between two versions of a file, and in what."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from hashlib import blake2b
from typing import Literal

from msgspec.structs import replace

from devmem.analysis.code.compatibility import accepts, fits
from devmem.analysis.code.languages import family
from devmem.analysis.code.outline import ParsedFile, read_simplified
from devmem.analysis.code.parsing import grammar_for
from devmem.analysis.code.sentences import DIRECTIVE
from devmem.analysis.code.syntax import Parameter, child, parts
from devmem.analysis.code.tokens import STRUCTURE, tokens
from devmem.analysis.code.walker import Definition
from devmem.records.code import Outline, SourceComparison, SymbolChange

_FEWEST_TELLING_TOKENS = 6
_MOST_OVERLOADS = 50
_OVERLOADING = ("java", "csharp", "c")
_WORD = re.compile(r"\w+")
_DEFAULT_EXPORT = re.compile(r"^export default\b", re.MULTILINE)
_TYPE_LISTS = ("type_parameters", "type_parameter_list", "template_parameter_list")
_TYPE_PARAMETER = re.compile(r"(?<![\w'])(?!(?:typename|class|const|in|out)\b)\w+")


class _Version:
    """A definition, with the parts that are worked out only if its text differs."""

    def __init__(self, path: str, definition: Definition) -> None:
        self.path = path
        self.definition = definition
        self.declaration = definition.declaration
        self.symbol = definition.symbol

    @cached_property
    def header(self) -> Hashable:
        item, definition = self.declaration, self.definition
        skip = {*definition.decorators, *item.code}
        # Structure is left out, so that a value in `X = (...)` or a wrapper does not show here.
        found = tokens([item.node], family(self.path), skip)
        words = [*item.lead.split(), *(word for word in found if not word.startswith(STRUCTURE))]
        spellings = grammar_for(self.path).spellings
        telling = tuple(word for word in words if word not in spellings)
        return definition.declared_public, definition.variant, telling

    @cached_property
    def body(self) -> Hashable:
        item, definition = self.declaration, self.definition
        own = definition.fields if item.members else item.code
        skip = set(filter(None, [item.docstring]))
        return tuple(tokens([*definition.decorators, *own], family(self.path), skip))

    @cached_property
    def docs(self) -> Hashable:
        return tuple(self.definition.docs.split())

    @cached_property
    def parameters(self) -> list[Parameter]:
        node = self.declaration.parameters
        return list(grammar_for(self.path).parameters(node)) if node else []

    @cached_property
    def type_parameters(self) -> set[str]:
        """Its own, and those of the types around it."""
        node = self.declaration.parameters
        lists = (child(each, *_TYPE_LISTS) for each in node.ancestors()) if node else ()
        return {
            name[0]
            for each in lists
            for item in parts(each)
            if (name := _TYPE_PARAMETER.search(item.text()))
        }

    def general(self, written: str) -> str:
        """A type, with `any` for each type parameter, whose name is nothing to a caller."""
        return _WORD.sub(lambda w: "any" if w[0] in self.type_parameters else w[0], written)

    def digest(self) -> str:
        item = self.declaration
        skip = set(filter(None, [item.docstring]))
        found = tokens(item.code, family(self.path), skip)
        telling = sum(
            token[-1:].isalnum() or token[-1:] == '"' for token in found if token[:1] != STRUCTURE
        )
        if telling < _FEWEST_TELLING_TOKENS:
            return ""
        name = item.name.rpartition(".")[2]
        anonymous = "\1".join("" if token == name else token for token in found)
        return blake2b(anonymous.encode(), digest_size=8).hexdigest()


def compare_sources(path: str, old: str, new: str) -> SourceComparison:
    """`old` is "" for a new file, and `new` is "" for a deleted one."""
    before = read_simplified(path, old)
    after = before if new == old else read_simplified(path, new)
    changes = () if before.refused or after.refused else tuple(_changes(path, before, after))
    comments_only = (
        bool(old and new)
        and all(each.aspect == "docs" for each in changes)
        and _code_lines(old, before) == _code_lines(new, after)
    )
    return SourceComparison(
        _outline(before, after), _outline(after, before), changes, comments_only
    )


def _outline(file: ParsedFile, other: ParsedFile) -> Outline:
    """With the imports that it has as well, where a broken parse passed over them."""
    if not file.outline.broken:
        return file.outline
    found = dict.fromkeys(file.outline.imports)
    missed = (
        each
        for each in other.outline.imports
        if each not in found
        and file.source.count(each.module) >= other.source.count(each.module) > 0
    )
    return replace(file.outline, imports=(*found, *missed))


def _code_lines(source: str, file: ParsedFile) -> list[str]:
    """As written, because the text that was parsed may have code blanked out."""
    remarks = {
        (index, row.strip())
        for node in file.remarks
        if not DIRECTIVE.match(node.text())
        for index, row in enumerate(node.text().split("\n"), node.range().start.line)
    }
    lines = enumerate(map(str.rstrip, source.removeprefix("\ufeff").split("\n")))
    return [line for index, line in lines if line and (index, line.lstrip()) not in remarks]


def _changes(path: str, before: ParsedFile, after: ParsedFile) -> Iterator[SymbolChange]:
    olds, news = _by_name(path, before), _by_name(path, after)
    missed_before, missed_after = _overlooked(after, before), _overlooked(before, after)
    for name, versions in news.items():
        if name in olds:
            if change := _changed(olds[name], versions):
                yield change
        elif name in before.implied:
            yield SymbolChange("changed", versions[0].symbol, versions[0].symbol, "body")
        elif not missed_before(versions[0]):
            yield _whole("added", versions[0])
    imported = (name for each in after.outline.imports for name in each.names)
    offered = {*after.exported, *(imported if family(path) == "python" else ())}
    for name, versions in olds.items():
        symbol = versions[0].symbol
        if name in news or missed_after(versions[0]):
            continue
        if name in after.implied:
            yield SymbolChange("changed", symbol, symbol, "body")
        else:
            is_offered = name in offered or _is_stood_in_for(versions[0], after.source)
            yield replace(_whole("removed", versions[0]), is_still_offered=is_offered)


def _is_stood_in_for(removed: _Version, source: str) -> bool:
    """By another default export, an attribute, or the inherited method that it overrode."""
    symbol, name = removed.symbol, re.escape(removed.declaration.name)
    if symbol.kind != "method":
        return all(map(_DEFAULT_EXPORT.search, (symbol.signature, source)))
    overrides = rf"@Override\b|\b(?:super(?:\(\))?\.|parent::){name}\("
    return bool(
        "override" in symbol.signature.partition("(")[0].split()
        or re.search(overrides, removed.definition.raw)
        or ("@property" in removed.definition.raw and re.search(rf"self\.{name} = ", source))
    )


def _by_name(path: str, file: ParsedFile) -> dict[str, list[_Version]]:
    grouped = defaultdict(list)
    is_lost = file.outline.broken and family(path) == "c"
    words = set(_WORD.findall(file.source) if is_lost else ())
    for definition in file.definitions:
        # A parser that has lost its place runs words together, and takes that for a name.
        if not is_lost or words.issuperset(_WORD.findall(definition.declaration.name)):
            grouped[definition.symbol.name].append(_Version(path, definition))
    for versions in grouped.values():
        versions.sort(key=lambda version: version.declaration.stub)
    return grouped


def _overlooked(file: ParsedFile, other: ParsedFile) -> Callable[[_Version], bool]:
    """Tells whether the other file still has a symbol's opening line, where it failed to parse."""
    if not other.outline.broken:
        return lambda _: False
    lines = [line.strip() for line in file.source.split("\n")]
    missing = Counter(lines) - Counter(line.strip() for line in other.source.split("\n"))
    # If the other version has fewer lines that name an owner, the owner was renamed or removed.
    owners = {item.symbol.name: item.symbol.line for item in file.definitions}

    def overlooked(version: _Version) -> bool:
        symbol, opening = version.symbol, version.symbol.line - 1
        short = version.declaration.name.rpartition(".")[2]
        naming = next((line for line in lines[opening : opening + 8] if short in line), None)
        owner = owners.get(symbol.name.rpartition(".")[0])
        return (
            bool(naming) and naming not in missing and not (owner and lines[owner - 1] in missing)
        )

    return overlooked


def _whole(change: Literal["added", "removed"], version: _Version) -> SymbolChange:
    return SymbolChange(change, version.symbol, digest=version.digest())


def _unmatched(
    olds: Sequence[_Version], news: Sequence[_Version], key: Callable[[_Version], Hashable]
) -> tuple[list[_Version], list[_Version]]:
    """What is left on each side when those with equal keys cancel out."""

    def left(these: Sequence[_Version], those: Sequence[_Version]) -> Iterator[_Version]:
        available = Counter(map(key, those))
        for version in these:
            available[key(version)] -= 1
            if available[key(version)] < 0:
                yield version

    return list(left(olds, news)), list(left(news, olds))


def _as_written(version: _Version) -> Hashable:
    item = version.definition
    return item.raw, item.docs, item.declared_public, item.variant


def _changed(olds: list[_Version], news: list[_Version]) -> SymbolChange | None:
    """Compares all that share a name: overloads, accessors, conditional definitions."""
    if list(map(_as_written, olds)) == list(map(_as_written, news)):
        return None
    gone, come = _unmatched(olds, news, _as_written)
    gone, come = _unmatched(gone, come, lambda each: (each.header, each.body, each.docs))
    if not gone:
        come = _without_forward_declarations(come, olds)
    if not come:
        gone = _without_forward_declarations(gone, news)
    if not gone and not come:
        return None

    old_variants, new_variants = ({v.definition.variant for v in side} for side in (olds, news))
    if not gone and come[0].definition.variant not in old_variants:
        return _whole("added", come[0])
    if not come and gone[0].definition.variant not in new_variants:
        return _whole("removed", gone[0])

    old_headers, new_headers = ({version.header for version in side} for side in (olds, news))
    lost = [version for version in gone if version.header not in new_headers]
    gained = [version for version in come if version.header not in old_headers]
    if bool(lost) != bool(gained) and family(olds[0].path) in _OVERLOADING:
        if gained:
            return SymbolChange("added", gained[0].symbol, overload=True)
        breaking = any(_breaks(old, news) for old in lost)
        return SymbolChange("removed", lost[0].symbol, breaking=breaking, overload=True)
    aspect: Literal["signature", "body", "docs"] = "signature"
    if lost or gained:
        gone, come = lost, gained
    elif any(recoded := _unmatched(gone, come, lambda each: (each.header, each.body))):
        aspect, (gone, come) = "body", recoded
    else:
        aspect = "docs"
    now = (come or news)[0]
    was = next((old for old in gone if old.header == now.header), (gone or olds)[0])
    breaking = now.symbol.kind != "test" and any(_breaks(old, news) for old in lost)
    return SymbolChange("changed", now.symbol, was.symbol, aspect, breaking)


def _without_forward_declarations(these: list[_Version], others: list[_Version]) -> list[_Version]:
    if not these or family(these[0].path) != "c":
        return these
    known = {tuple(item.type for item in other.parameters) for other in others}
    return [
        version
        for version in these
        if not version.declaration.stub
        or tuple(item.type for item in version.parameters) not in known
    ]


def _breaks(old: _Version, news: list[_Version]) -> bool:
    if len(news) > _MOST_OVERLOADS or (old.declaration.stub and family(old.path) == "python"):
        return False
    if old.symbol.public:
        news = [new for new in news if new.symbol.public]
    return not any(_serves(old, new) for new in news)


def _serves(old: _Version, new: _Version) -> bool:
    was, now = old.declaration, new.declaration
    given, wanted = (
        [replace(item, type=each.general(item.type)) for item in each.parameters]
        for each in (old, new)
    )
    if was.parameters and now.parameters and not accepts(given, wanted):
        return False
    comparable = (was.kind == "constant") == (now.kind == "constant")
    if not comparable or was.type.lstrip(": ") in ("void", "()"):
        return True
    return fits(new.general(now.type), old.general(was.type))
