"""Reads the symbol changes of all files together, to see moves, renames and whole types."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from pathlib import PurePosixPath

from devmem.analysis.kinds import is_internal
from devmem.records.change import Event, FileChange, Verb
from devmem.records.code import SymbolChange

_Located = tuple[str, SymbolChange]
_Origins = dict[tuple[str, str], _Located]
_Key = tuple[str, str, str]
# Unrelated files declare these in the same words.
_STOCK_NAMES = ("default", "main", "init", "__all__")


def symbol_events(files: Sequence[FileChange], tree: Collection[str]) -> tuple[Event, ...]:
    located = [
        (file.path, each)
        for file in files
        if file.kind == "source"
        for each in file.symbols
        # Rust keeps a file's tests, and their helpers, in a module inside it.
        if each.symbol.kind != "test" and not each.symbol.name.startswith("tests.")
    ]
    origins = _origins(located)
    folded = _folded(located, origins)
    # A member that went with its type lives on in another only by chance, or as a copy.
    origins = {
        key: origin
        for key, origin in origins.items()
        if _key(*origin) not in folded or origin[1].symbol.name == key[1]
    }
    members = Counter((path, change, _owner(name)) for path, change, name in folded)
    relocated = {(path, each.symbol.name) for path, each in origins.values()}
    events = []
    for path, each in located:
        name = each.symbol.name
        if _key(path, each) in folded or (each.change == "removed" and (path, name) in relocated):
            continue
        old_path, origin = origins.get((path, name), ("", None))
        before = origin.symbol if origin else each.before
        is_public = (before or each.symbol).public and not (origin or each).is_still_offered
        events.append(
            Event(
                verb=_verb(each, origin),
                path=path,
                symbol=each.symbol,
                before=before,
                old_path=old_path if old_path != path else "",
                breaking=each.breaking,
                overload=each.overload,
                members=members[path, each.change, name],
                api=is_public and not is_internal(old_path or path),
                is_sealed=_is_in_rust_program(path, tree),
            )
        )
    return tuple(events)


def _is_in_rust_program(path: str, tree: Collection[str]) -> bool:
    source = "".join(path.rpartition("src/")[:2])
    return path.endswith(".rs") and f"{source}main.rs" in tree and f"{source}lib.rs" not in tree


def _folded(located: Sequence[_Located], origins: _Origins) -> set[_Key]:
    """Members that came or went with their type, and so need no event of their own."""
    whole = {_key(path, each) for path, each in located if each.change != "changed"}
    moved = {name for (_, name), (_, origin) in origins.items() if origin.symbol.name == name}
    sides = {(change, name) for _, change, name in whole}
    folded = {
        (path, change, name)
        for path, change, name in whole
        if (path, change, _owner(name)) in whole
        # A type may gain or lose a member as it moves.
        and (_owner(name) not in moved or sides >= {("added", name), ("removed", name)})
    }
    # What went into a new type from outside it has left a gap there.
    return folded - {
        (path, "added", name)
        for (path, name), origin in origins.items()
        if _key(*origin) not in folded
    }


def _key(path: str, each: SymbolChange) -> _Key:
    return path, each.change, each.symbol.name


def _owner(name: str) -> str:
    return name.rpartition(".")[0]


def _verb(each: SymbolChange, origin: SymbolChange | None) -> Verb:
    if origin:
        return "moved" if origin.symbol.name == each.symbol.name else "renamed"
    if each.change != "changed":
        return each.change
    if each.symbol.deprecated and each.before and not each.before.deprecated:
        return "deprecated"
    # An export or a `private` elsewhere in the file leaves the declaration as it was.
    if (
        each.aspect == "signature"
        and each.before
        and each.before.signature != each.symbol.signature
    ):
        return "redeclared"
    return "documented" if each.aspect == "docs" else "changed"


def _origins(located: Sequence[_Located]) -> _Origins:
    """For each added symbol that is a removed one in a new place, that removal."""
    identities: tuple[Callable[[str, SymbolChange], object], ...] = (
        lambda _, each: each.digest,
        lambda _, each: (
            each.symbol.name not in _STOCK_NAMES and (each.symbol.name, each.symbol.signature)
        ),
        # A class that its file is named after, even if it was rewritten on the way.
        lambda path, each: (
            each.symbol.kind in ("class", "type")
            and PurePosixPath(path).stem == each.symbol.name
            and each.symbol.name
        ),
    )
    origins: _Origins = {}
    for identity in identities:
        sides: dict[object, dict[str, list[_Located]]] = {}
        for path, each in located:
            if each.change != "changed" and (key := identity(path, each)):
                side = sides.setdefault(key, {"added": [], "removed": []})
                side[each.change].append((path, each))
        for side in sides.values():
            # Anything but one for one would be a guess.
            if len(side["added"]) == len(side["removed"]) == 1:
                path, arrived = side["added"][0]
                origins.setdefault((path, arrived.symbol.name), side["removed"][0])
    return origins
