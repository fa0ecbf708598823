"""What happened to a definition while it stayed in one file."""

from msgspec import Struct

from devmem.records.lineage import Happening, Milestone
from devmem.search.lineage.definitions import Definitions, Site, last_part
from devmem.search.lineage.formatting import likeness, weigh
from devmem.search.lineage.lives import Life, Stay
from devmem.search.lineage.past import Past

_MOST_CHANGES = 3
_MOST_CHECKED = 6


class Revision(Struct, frozen=True):
    """A commit that touched the lines. Only parsing tells that it touched the definition."""

    commit: str
    parent: str
    old_path: str
    path: str
    name: str
    weight: int
    may_deprecate: bool


def list_revisions(past: Past, stay: Stay) -> list[Revision]:
    site, found = stay.last, []
    first = site.symbol.end_line - len(site.source) + 1
    since = [f"^{stay.first.commit}"] if stay.first else []
    span = f"-L{first},{site.symbol.end_line}:{site.path}"
    for logged in past.log(span, "-M50%", site.commit, *since):
        if len(logged.parents) != 1 or logged.commit in past.ignored:
            continue
        for patch in logged.patches():
            if not patch.old_path or any(map(past.is_excluded, (patch.old_path, patch.path))):
                continue
            edits = list(patch.edits())
            old = [line for edit in edits for line in edit.old]
            new = [line for edit in edits for line in edit.new]
            if old and (weight := weigh(old, new)):
                place = logged.commit, logged.parents[0], patch.old_path, patch.path, site.name
                found.append(Revision(*place, weight, _warnings(new) > _warnings(old)))
    return found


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
        if len(changes) < _MOST_CHANGES:
            rest.remove(revision)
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
    alike = max(olds.values(), key=lambda old: likeness(old.text, new.text), default=None)
    return olds.get(new.name) or alike, new


def _milestone(site: Site, change: Happening) -> Milestone:
    return Milestone(site.commit, change, site.path, site.span)
