"""What happened to a definition while it stayed in one file."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from devmem.git.blame import blame
from devmem.git.gateway import GitError
from devmem.records.lineage import Happening, Milestone
from devmem.search.lineage.definitions import Definitions, Site, is_comment, last_part
from devmem.search.lineage.formatting import likeness, weigh
from devmem.search.lineage.lives import Life, Stay
from devmem.search.lineage.past import Past

_MOST_CHANGES = 3
_MOST_CHECKED = 6
_MOST_RESTARTS = 5
_MOST_LINES_REPLAYED = 200
_CODE_TO_COMMENT = 4
_LINE_WEIGHT = 25


class Revision(Struct, frozen=True):
    """A commit that touched the lines, which git may have widened beyond the definition."""

    commit: str
    parent: str
    old_path: str
    path: str
    name: str
    weight: int = 0
    may_deprecate: bool = False
    span: tuple[int, int] | None = None
    """Where the lines are still known to be those of the definition, so it need not be parsed."""


def list_revisions(past: Past, definitions: Definitions, stay: Stay) -> list[Revision]:
    if len(stay.last.source) > _MOST_LINES_REPLAYED:
        return _surviving_revisions(past, stay.last)
    found: list[Revision] = []
    site, word = stay.last, last_part(stay.last.name)
    for _ in range(_MOST_RESTARTS):
        is_exact = True
        for place, start, old, new in _range_history(past, site, stay.first):
            if word in "".join(old):
                is_exact = is_exact and all(_is_same_line(old[end], new[end]) for end in (0, -1))
                above = next((row for row, line in enumerate(new) if not is_comment(line)), 0)
                span = (start + above, start + len(new) - 1) if is_exact else None
                found.append(_weighed(place, old, new, span))
                continue
            # Git loses track of what moves within a file.
            before, after = _versions(definitions, place)
            if before and after:
                found.append(_weighed(place, [*before.source], [*after.source], after.span))
                site = before
                break
        else:
            break
    return [each for each in found if each.weight and each.commit not in past.ignored]


def _surviving_revisions(past: Past, site: Site) -> list[Revision]:
    """Replaying a large class takes seconds, so its changes weigh as much as is left of them."""
    try:
        owners = blame(past.repository, site.commit, site.path, [site.span])
    except GitError as error:
        past.tolerate(error)
        return []
    return [
        Revision(
            each.commit,
            *each.previous,
            each.path,
            site.name,
            len(each.lines) * _LINE_WEIGHT,
            site.symbol.deprecated,
        )
        for each in owners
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


def _is_same_line(old: str, new: str) -> bool:
    return old == new or likeness(old, new) > 0.6


def _weighed(
    place: Revision, old: list[str], new: list[str], span: tuple[int, int] | None
) -> Revision:
    code = ([line for line in side if not is_comment(line)] for side in (old, new))
    weight = weigh(old, new)
    weight += weight and (_CODE_TO_COMMENT - 1) * weigh(*code)
    return replace(place, weight=weight, may_deprecate=_warnings(new) > _warnings(old), span=span)


def _warnings(lines: list[str]) -> int:
    text = "".join(lines).lower()
    return text.count("deprecat") + text.count("obsolete")


def choose(
    definitions: Definitions, life: Life, revisions: list[Revision]
) -> tuple[list[Milestone], int]:
    """Deprecations and the weightiest changes, and how many others there are."""
    told = {each.commit for each in life.milestones}
    rest = list({each.commit: each for each in revisions if each.commit not in told}.values())
    chosen = []
    for revision in _possible_deprecations(life, rest):
        old, new = _versions(definitions, revision)
        if old and new and new.symbol.deprecated and not old.symbol.deprecated:
            chosen.append(_milestone(new, "deprecated"))
            rest.remove(revision)
    changes: list[Milestone] = []
    for revision in sorted(rest, key=lambda each: -each.weight)[:_MOST_CHECKED]:
        if len(changes) == _MOST_CHANGES:
            break
        rest.remove(revision)
        if revision.span:
            changes.append(Milestone(revision.commit, "changed", revision.path, revision.span))
            continue
        old, new = _versions(definitions, revision)
        if old and new and weigh(old.source, new.source):
            changes.append(_milestone(new, "changed"))
    return [*chosen, *changes], len(rest)


def _possible_deprecations(life: Life, revisions: list[Revision]) -> list[Revision]:
    # A large class mentions deprecation whenever one of its members is deprecated.
    was_deprecated = any(stay.last.symbol.deprecated for stay in life.stays)
    hinted = [each for each in reversed(revisions) if each.may_deprecate]
    return hinted if was_deprecated or len(hinted) <= 2 else []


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
