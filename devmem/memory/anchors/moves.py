"""Where code went in the one step that took it from its place."""

from collections.abc import Iterable
from os.path import commonprefix

from devmem.analysis.code.languages import family
from devmem.memory.anchors.fingerprints import read_fingerprint
from devmem.memory.anchors.matching import fingerprinted, is_present, match, places_in
from devmem.memory.anchors.source import likeness
from devmem.memory.anchors.versions import Version
from devmem.records.memory import Anchor

_MOST_FILES = 200
_SAME_THING = 0.5
_NAMESAKE_BONUS = 0.3
_FEWEST_TELLING_WORDS = 8
_SHORTEST_TELLING_TEXT = 40


def successor(step: Version, anchor: Anchor, place: Anchor) -> Anchor | None:
    """Only what arrived in this step counts: a copy that was there before is something else."""
    before = step.parent
    if place.lines and not is_telling(before, anchor, place):
        return None
    # It may have been changed before it moved, and may yet be changed back.
    was = anchor if anchor.lines else fingerprinted(before, place) or anchor
    paths = likeliest(place.path, step.changed)
    for renamed in (False, True):
        for path in paths:
            for found in places_in(step, path, place, renamed=renamed):
                if is_present(before, anchor, found) or not match(step, was, found):
                    continue
                if not renamed or path == place.path or is_telling(step, was, found):
                    return found
    if place.lines:
        return None
    text = _text(before, place)
    scored = [
        (likeness(text, _text(step, found)) + _NAMESAKE_BONUS * _is_namesake(place, found), found)
        for path in paths
        for found in places_in(step, path, place, renamed=False)
        if not is_present(before, anchor, found)
    ]
    score, best = max(scored, key=lambda pair: pair[0], default=(0.0, None))
    return best if score >= _SAME_THING else None


def likeliest(home: str, paths: Iterable[str]) -> list[str]:
    """The files of the same language: `home`, then those of its name, then the nearest."""
    language, name = family(home), file_name(home)
    return sorted(
        (path for path in dict.fromkeys(paths) if family(path) == language),
        key=lambda path: (file_name(path) != name, -len(commonprefix([home, path]))),
    )[:_MOST_FILES]


def is_telling(version: Version, anchor: Anchor, place: Anchor) -> bool:
    """Whether there is so much code that its like elsewhere is no accident."""
    source = version.file(place.path)
    if place.lines:
        wanted = read_fingerprint(anchor.fingerprint)
        return bool(wanted and wanted.length >= _SHORTEST_TELLING_TEXT)
    if source and place.symbol:
        return source.symbols[place.symbol].size >= _FEWEST_TELLING_WORDS
    return bool(source and source.size >= _SHORTEST_TELLING_TEXT)


def _is_namesake(place: Anchor, other: Anchor) -> bool:
    return (
        place.symbol == other.symbol
        if place.symbol
        else file_name(place.path) == file_name(other.path)
    )


def _text(version: Version, place: Anchor) -> str:
    source = version.file(place.path)
    if source and place.symbol:
        return source.symbols[place.symbol].text if place.symbol in source.symbols else ""
    return source.text if source else ""


def file_name(path: str) -> str:
    return path.rpartition("/")[2]
