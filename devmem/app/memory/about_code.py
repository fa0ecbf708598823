"""The memories that bear on some code, or on a question."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from devmem.app.memory.library import Library, consult
from devmem.app.memory.querying import Wanted, anchored, query
from devmem.app.memory.space import Space
from devmem.base.files import read_text
from devmem.git.repository import Repository
from devmem.memory.ageing import is_expired
from devmem.records.change import Change
from devmem.records.memory import Anchor, Shown

_ANSWERS, _ANSWER_SCORE = 3, 0.4
_ELSEWHERE = "(no symbol)"


def about_places(repository: Repository, places: Sequence[Anchor]) -> list[Shown]:
    space = Space(repository)
    found = consult(space, anchored) if space.has_anything() else []
    return [each for each in found if _is_about(repository, each, places)]


def about_question(repository: Repository, question: str) -> list[Shown]:
    def ask(library: Library) -> list[Shown]:
        return query(library, question, Wanted(), _ANSWERS, _ANSWER_SCORE)

    space = Space(repository)
    return consult(space, ask) if space.has_anything() else []


def about_change(repository: Repository, change: Change) -> list[Shown]:
    """The team's alone, since this is published."""
    places = [
        Anchor(path, name)
        for file in change.files
        for path in filter(None, (file.path, file.old_path))
        for name in [each.symbol.name for each in file.symbols] or [_ELSEWHERE]
    ]
    stale = {each.key for each in change.stale_memories}
    space = Space(repository)
    return [
        each
        for each in (consult(space, _as_the_team_sees) if space.has_anything() else [])
        if each.entry.id in stale or _is_about(repository, each, places)
    ]


def _as_the_team_sees(library: Library) -> list[Shown]:
    """My own keys and choices neither hide nor flag them."""
    entries = sorted(library.index.anchored(), key=lambda each: each.id)
    live = [x for x in entries if x.memory.scope == "team" and not is_expired(x, library.now)]
    return [replace(each, standing="current") for each in library.show(live)]


def _is_about(repository: Repository, shown: Shown, places: Sequence[Anchor]) -> bool:
    return any(
        _meet(repository.root, each.now, place) for each in shown.anchors for place in places
    )


def _meet(root: Path, anchor: Anchor, place: Anchor) -> bool:
    """A folder, a file or a class meets all that is in it."""
    if anchor.path != place.path:
        return _is_nested(f"{anchor.path}/", f"{place.path}/")
    if anchor.symbol and place.symbol:
        return _is_nested(f"{anchor.symbol}.", f"{place.symbol}.")
    if not ((anchor.symbol or anchor.lines) and (place.symbol or place.lines)):
        return True
    one, other = (
        each.lines or _spans(root / each.path).get(each.symbol) for each in (anchor, place)
    )
    return bool(one and other and one[0] <= other[1] and other[0] <= one[1])


def _is_nested(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


@lru_cache(maxsize=1)
def _outline_spans(name: str, source: str) -> dict[str, tuple[int, int]]:
    from devmem.analysis.code.outline import read_outline

    return {each.name: (each.line, each.end_line) for each in read_outline(name, source).symbols}


def _spans(file: Path) -> dict[str, tuple[int, int]]:
    is_plain = file.is_file() and not file.is_symlink()
    return _outline_spans(file.name, read_text(file) or "") if is_plain else {}
