"""What happened to a definition while it stayed in one file."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from devmem.records.lineage import Happening, Milestone
from devmem.search.lineage.definitions import Definitions, Site, code_lines, is_comment, last_part
from devmem.search.lineage.formatting import likeness, weigh
from devmem.search.lineage.lives import Life, Stay
from devmem.search.lineage.past import Past

_WEIGHTIEST = 2
_SPARE_CHECKS = 3
_MOST_RESTARTS = 5
_MOST_LINES_REPLAYED = 200
_CODE_TO_COMMENT = 4
_LINE_WEIGHT = 25
_DEPRECATION = re.compile(r"deprecat|obsolete", re.IGNORECASE)
_WARNING = re.compile(r"\bwarn\w*\(\s*([\w.]*)")


class Revision(Struct, frozen=True):
    """A commit that touched the lines, which git may have widened beyond the definition."""

    commit: str
    parent: str
    old_path: str
    path: str
    name: str
    weight: int = 0
    may_deprecate: bool = False
    changes_code: bool = True
    span: tuple[int, int] | None = None
    """Where the lines are still known to be those of the definition, so it need not be parsed."""


def list_revisions(past: Past, definitions: Definitions, stay: Stay) -> list[Revision]:
    """Newest first."""
    if len(stay.last.source) > _MOST_LINES_REPLAYED:
        return _surviving_revisions(past, stay.last)
    found: list[Revision] = []
    site, word = stay.last, last_part(stay.last.name)
    for _ in range(_MOST_RESTARTS):
        is_exact = True
        for place, start, old, new in _range_history(past, site, stay.first):
            if word in "".join(old):
                is_exact = is_exact and _has_same_ends(old, new, word)
                above = next((row for row, line in enumerate(new) if not is_comment(line)), 0)
                span = (start + above, start + len(new) - 1) if is_exact else None
                found.append(_weighed(past, place, old, new, span))
                continue
            # Git loses track of what moves within a file.
            before, after = _versions(definitions, place)
            if before and after:
                found.append(_weighed(past, place, [*before.source], [*after.source], after.span))
                site = before
                break
        else:
            break
    return [each for each in found if each.weight and each.commit not in past.ignored]


def _surviving_revisions(past: Past, site: Site) -> list[Revision]:
    """Replaying a large class takes seconds, so its changes weigh as much as is left of them."""
    owners = past.blame(site.commit, site.path, [site.span])
    return [
        Revision(
            each.commit,
            *each.previous,
            each.path,
            site.name,
            len(each.lines) * _LINE_WEIGHT,
            site.symbol.deprecated,
        )
        for each in sorted(owners, key=lambda each: -each.time)
        if each.previous
        and each.commit not in past.ignored
        and not any(map(past.is_excluded, (each.path, each.previous[1])))
    ]


def _range_history(
    past: Past, site: Site, since: Site | None
) -> Iterator[tuple[Revision, int, list[str], list[str]]]:
    if since and since.commit == site.commit:
        return
    last = site.symbol.end_line
    span = f"-L{last - len(site.source) + 1},{last}:{site.path}"
    for logged in past.log(span, "-M50%", site.commit, *([f"^{since.commit}"] if since else [])):
        for patch in logged.patches() if len(logged.parents) == 1 else ():
            if not patch.old_path or any(map(past.is_excluded, (patch.old_path, patch.path))):
                return
            edits = list(patch.edits())
            place = Revision(
                logged.commit, logged.parents[0], patch.old_path, patch.path, site.name
            )
            old = [line for edit in edits for line in edit.old]
            if new := [line for edit in edits for line in edit.new]:
                yield place, edits[0].new_start, old, new


def _has_same_ends(old: list[str], new: list[str], word: str) -> bool:
    """Comments all open alike, so a neighbour shows only as more code above the name."""
    before, after = (
        next((row for row, line in enumerate(code_lines(side)) if word in line), 0)
        for side in (old, new)
    )
    return before <= after + 1 and all(
        old[end] == new[end] or likeness(old[end], new[end]) > 0.6 for end in (0, -1)
    )


def _weighed(
    past: Past, place: Revision, old: list[str], new: list[str], span: tuple[int, int] | None
) -> Revision:
    weight = weigh(old, new)
    code_weight = weight and weigh(code_lines(old), code_lines(new))
    return replace(
        place,
        weight=weight + (_CODE_TO_COMMENT - 1) * code_weight,
        may_deprecate=_adds_deprecation(past, place, old, new),
        changes_code=bool(code_weight),
        span=span,
    )


def _adds_deprecation(
    past: Past, place: Revision | Site, old: Sequence[str], new: Sequence[str]
) -> bool:
    def notices(lines: Sequence[str]) -> int:
        # Its own name may have the word in it.
        text = re.sub(rf"\b{re.escape(last_part(place.name))}\b", "", "\n".join(lines))
        return len(_DEPRECATION.findall(text))

    if notices(new) > notices(old) or notices(code_lines(new)) > notices(code_lines(old)):
        return True
    before, after = (_WARNING.findall("\n".join(code_lines(side))) for side in (old, new))
    if len(after) <= len(before):
        return False
    if notices(new) and not notices(code_lines(old)):
        return True
    # The warning may be a constant, which says what it is where it is made or imported.
    constants = {each for each in after if each.isupper() and each not in before}
    rows = (past.text(place.commit, place.path) or "").split("\n") if constants else []
    return any(_DEPRECATION.search(row) for row in rows for each in constants if each in row)


def choose(
    past: Past, definitions: Definitions, life: Life, revisions: list[Revision], limit: int | None
) -> tuple[list[Milestone], int]:
    """Deprecations, the latest and the weightiest changes, and how many others there are.

    `revisions` are newest first. With a `limit`, that many of the newest changes are taken.
    """
    told = {each.commit for each in life.milestones}
    rest = {each.commit: each for each in revisions if each.commit not in told}
    chosen = []
    for revision in _possible_deprecations(life, list(rest.values())):
        if deprecation := _deprecation(past, definitions, life, revision):
            chosen.append(deprecation)
            del rest[revision.commit]

    def take(candidates: list[Revision], wanted: int) -> None:
        enough = len(chosen) + wanted
        for revision in candidates[: None if limit else wanted + _SPARE_CHECKS]:
            if len(chosen) == enough:
                return
            del rest[revision.commit]
            chosen.extend(filter(None, [_change(definitions, revision)]))

    changes = list(rest.values())
    take(changes, limit or 1)
    if not limit:
        shown = {each.commit for each in chosen}
        if not any(each.changes_code for each in changes if each.commit in shown):
            take([each for each in rest.values() if each.changes_code], 1)
        take(sorted(rest.values(), key=lambda each: -each.weight), _WEIGHTIEST)
    return chosen, len(rest)


def _change(definitions: Definitions, revision: Revision) -> Milestone | None:
    if revision.span:
        return Milestone(revision.commit, "changed", revision.path, revision.span)
    old, new = _versions(definitions, revision)
    return _milestone(new, "changed") if old and new and weigh(old.source, new.source) else None


def _deprecation(
    past: Past, definitions: Definitions, life: Life, revision: Revision
) -> Milestone | None:
    if revision.span and not _has_members(life):
        return Milestone(revision.commit, "deprecated", revision.path, revision.span)
    old, new = _versions(definitions, revision)
    return (
        _milestone(new, "deprecated") if old and new and _deprecates(past, life, old, new) else None
    )


def mark_deprecating_moves(past: Past, life: Life) -> None:
    """Code is often set apart, in a file for such things, as it is deprecated."""
    for left, stay in pairwise(life.stays):
        if (new := stay.first) and _deprecates(past, life, left.last, new):
            moved, marked = _milestone(new, "moved"), _milestone(new, "deprecated")
            life.milestones[:] = [marked if each == moved else each for each in life.milestones]


def _deprecates(past: Past, life: Life, old: Site, new: Site) -> bool:
    is_marked = new.symbol.deprecated and not old.symbol.deprecated
    is_about_itself = new.symbol.deprecated or not _has_members(life)
    return is_marked or (is_about_itself and _adds_deprecation(past, new, old.source, new.source))


def _has_members(life: Life) -> bool:
    return life.site.symbol.kind in ("class", "type")


def _possible_deprecations(life: Life, revisions: list[Revision]) -> list[Revision]:
    # A large class mentions deprecation whenever one of its members is deprecated.
    was_deprecated = any(stay.last.symbol.deprecated for stay in life.stays)
    hinted = [each for each in revisions if each.may_deprecate]
    return hinted if was_deprecated or len(hinted) <= 2 or not _has_members(life) else []


def _versions(definitions: Definitions, revision: Revision) -> tuple[Site | None, Site | None]:
    word = last_part(revision.name)
    news = definitions.at(revision.commit, revision.path, word)
    new = news.get(revision.name) or (next(iter(news.values())) if len(news) == 1 else None)
    if new is None:
        return None, None
    olds = definitions.at(revision.parent, revision.old_path, word)
    gone = [old for name, old in olds.items() if name not in news]
    alike = max(gone, key=lambda old: likeness(old.text, new.text), default=None)
    return olds.get(new.name) or alike, new


def _milestone(site: Site, change: Happening) -> Milestone:
    return Milestone(site.commit, change, site.path, site.span)
