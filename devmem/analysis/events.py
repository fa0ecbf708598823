"""Reads the symbol changes of all files together, to see moves, renames and whole types."""

from collections import Counter
from collections.abc import Callable, Sequence

from devmem.analysis.kinds import is_internal
from devmem.records.change import Event, FileChange, Verb
from devmem.records.code import SymbolChange

_Located = tuple[str, SymbolChange]


def symbol_events(files: Sequence[FileChange]) -> tuple[Event, ...]:
    located = [
        (file.path, each)
        for file in files
        if file.kind == "source"
        for each in file.symbols
        # Rust keeps a file's tests, and their helpers, in a module inside it.
        if each.symbol.kind != "test" and not each.symbol.name.startswith("tests.")
    ]
    origins = _origins(located)
    arrivals_and_departures = {
        (path, each.change, each.symbol.name) for path, each in located if each.change != "changed"
    }
    members: Counter[tuple[str, str, str]] = Counter()
    outermost = []
    for path, each in located:
        owner = (path, each.change, each.symbol.name.rpartition(".")[0])
        if owner in arrivals_and_departures:
            members[owner] += 1
        else:
            outermost.append((path, each))
    relocated = {(path, each.symbol.name) for path, each in origins.values()}
    events = []
    for path, each in outermost:
        name = each.symbol.name
        if each.change == "removed" and (path, name) in relocated:
            continue
        old_path, origin = origins.get((path, name), ("", None))
        before = origin.symbol if origin else each.before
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
                api=(before or each.symbol).public and not is_internal(old_path or path),
            )
        )
    return tuple(events)


def _verb(each: SymbolChange, origin: SymbolChange | None) -> Verb:
    if origin:
        return "moved" if origin.symbol.name == each.symbol.name else "renamed"
    if each.change != "changed":
        return each.change
    if each.symbol.deprecated and each.before and not each.before.deprecated:
        return "deprecated"
    if each.aspect == "signature":
        return "redeclared"
    return "documented" if each.aspect == "docs" else "changed"


def _origins(located: Sequence[_Located]) -> dict[tuple[str, str], _Located]:
    """For each added symbol that is a removed one in a new place, that removal."""
    identities: tuple[Callable[[SymbolChange], object], ...] = (
        lambda each: each.digest,
        lambda each: (each.symbol.name, each.symbol.signature),
    )
    origins: dict[tuple[str, str], _Located] = {}
    for identity in identities:
        sides: dict[object, dict[str, list[_Located]]] = {}
        for path, each in located:
            if each.change != "changed" and (key := identity(each)):
                side = sides.setdefault(key, {"added": [], "removed": []})
                side[each.change].append((path, each))
        for side in sides.values():
            # Anything but one for one would be a guess.
            if len(side["added"]) == len(side["removed"]) == 1:
                path, arrived = side["added"][0]
                origins.setdefault((path, arrived.symbol.name), side["removed"][0])
    return origins
