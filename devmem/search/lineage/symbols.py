"""The life story of each thing that has had a name."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import dropwhile
from os.path import commonprefix

from msgspec.structs import replace

from devmem.analysis.code.languages import is_parsed
from devmem.base.text import counted, one_line
from devmem.git.repository import Repository
from devmem.git.trees import list_tree
from devmem.records.lineage import Milestone, Story
from devmem.search.lineage.census import census
from devmem.search.lineage.definitions import Definitions, Site, last_part
from devmem.search.lineage.lives import Life
from devmem.search.lineage.mentions import grep, sightings
from devmem.search.lineage.other_uses import with_earlier_uses, with_later_uses
from devmem.search.lineage.past import Past, Without, unknown
from devmem.search.lineage.renames import adoptions, earlier_site, twin
from devmem.search.lineage.revisions import Revision, choose, list_revisions
from devmem.search.lineage.standing import TEST, standing
from devmem.search.lineage.trail import Trail
from devmem.search.lineage.words import near_words, word_story

_MOST_STORIES = 12
_MOST_IN_DETAIL = 3
_MOST_MILESTONES = 8
_PACKAGE = re.compile(r"^(?:package|namespace) ([\w.\\]+)", re.MULTILINE)


def trace_symbol(
    repository: Repository,
    name: str,
    is_excluded: Callable[[str], bool],
    limit: int | None = None,
    path: str = "",
    without: Without = None,
) -> list[Story]:
    """With a `limit`, at least that many of the newest commits. With a `path`, only in there."""
    past = Past(repository, is_excluded, without)
    name = name.strip().removesuffix("()")
    *owners, word = re.split(r"\.|::|#|->", name)
    if not word or not name.isprintable():
        raise unknown(f"{one_line(name)!r} is not a name.", ())
    definitions = Definitions(past)
    lives, seen = census(past, definitions, word, past.head)
    lives.sort(key=_importance)
    owners = [owner for owner in owners if owner]
    if path:
        housed = [life for life in lives if any(stay.last.path == path for stay in life.stays)]
        if not (meant := _meant(past, housed, owners)):
            elsewhere = dict.fromkeys(
                f"{life.site.path}::{life.site.name}" for life in housed or lives
            )
            raise unknown(f"There is no {one_line(name)} in {one_line(path)}.", elsewhere)
    else:
        meant = _meant(past, lives, owners) or _exported(past, lives, owners)
    if not meant:
        if owners:
            seen = list(sightings(past, name, past.head))
        homes = {path for path, _ in grep(past, "-w", "-F", f"-e{name}")}
        if story := word_story(past, name, seen, homes, limit):
            return [story]
        near = dict.fromkeys(life.site.name for life in lives) or near_words(past, word)
        limits = "".join(f" {remark}" for remark in past.remarks)
        raise unknown(f"There is no {one_line(name)} in this branch's history.{limits}", near)
    stories = _tell(past, definitions, meant[:_MOST_STORIES], limit)
    stories[0] = with_later_uses(past, with_earlier_uses(stories[0], lives, seen), lives, seen)
    if untold := len(meant) - len(stories):
        remark = f"{counted(untold, 'more definition')} not shown. Qualify the name to see one."
        stories[0] = replace(stories[0], remarks=(*stories[0].remarks, remark))
    return stories


def _importance(life: Life) -> tuple[int, bool, bool, int]:
    site = life.site
    rank = max(standing(site.path), TEST * (site.symbol.kind == "test"))
    return rank, not life.is_alive, not site.symbol.public, -len(site.source)


def _meant(past: Past, lives: list[Life], owners: list[str]) -> list[Life]:
    """What comes before the last word may be a class, now or once, or a module or package."""

    def fit(name: str, site: Site) -> bool:
        known = {*name.split(".")[:-1], *re.split(r"[/.]", site.path.replace("-", "_"))}
        if owners and (package := _PACKAGE.search(past.text(site.commit, site.path) or "")):
            known.update(re.findall(r"\w+", package[1]))
        return known.issuperset(owners)

    found = [life for life in lives if any(fit(name, life.site) for name in life.names)]
    return sorted(found, key=lambda life: not fit(life.site.name, life.site))


def _exported(past: Past, lives: list[Life], owners: list[str]) -> list[Life]:
    """A package or module may offer what is defined elsewhere, as `pytest.warns` is."""
    if not lives or not owners:
        return []
    paths = (path for path in list_tree(past.repository, past.head) if is_parsed(path))
    modules = {
        part.strip("_")
        for path in paths
        if not past.is_excluded(path)
        for part in path.rpartition(".")[0].replace("-", "_").split("/")
    }
    inner = list(dropwhile(lambda owner: owner.strip("_") in modules, owners))
    if inner:
        return _meant(past, lives, inner)
    return lives if any("." not in life.site.name for life in lives) else []


def _tell(
    past: Past, definitions: Definitions, lives: list[Life], limit: int | None
) -> list[Story]:
    best = standing(lives[0].site.path)
    detailed = [life for life in lives[:_MOST_IN_DETAIL] if standing(life.site.path) <= best]
    notes = {life: _follow_renames(past, definitions, life) for life in detailed[:1]}
    with ThreadPoolExecutor(2) as pool:
        jobs = {
            life: [pool.submit(list_revisions, past, definitions, stay) for stay in life.stays]
            for life in detailed
        }
        return [
            _story(
                past,
                definitions,
                life,
                [each for job in jobs[life][::-1] for each in job.result()]
                if life in jobs
                else None,
                notes.get(life, []),
                limit,
            )
            for life in lives
        ]


def _follow_renames(past: Past, definitions: Definitions, life: Life) -> list[str]:
    """Puts its life under earlier names before this one, and says what those were."""
    notes = []
    removal = next((each for each in life.milestones[-1:] if each.change == "removed"), None)
    if removal and (later := twin(definitions, life.site, removal.commit)):
        notes.append(f"It was renamed to {later.name}.")
        life.milestones[-1] = replace(removal, change="moved", lines=later.span)
        life.is_renamed = True
    while life.birth and (old := earlier_site(past, definitions, life.birth)):
        notes.append(f"It was called {old.name} before {life.birth.commit[:8]}.")
        formers, _ = census(past, definitions, last_part(old.name), old.commit)
        former = next(each for each in [*formers, Life(old, is_new=False)] if each.site == old)
        life.milestones[:1] = [*former.milestones, replace(life.milestones[0], change="moved")]
        life.stays[:0] = former.stays
        life.birth = former.birth
    return notes


def _story(
    past: Past,
    definitions: Definitions,
    life: Life,
    revisions: list[Revision] | None,
    notes: list[str],
    limit: int | None,
) -> Story:
    if not life.birth and not past.remarks:
        life.milestones[:0] = _unseen_birth(past, life)
    if revisions is not None:
        life.milestones += adoptions(past, definitions, life)
    changes, omitted = choose(past, definitions, life, revisions or [], limit)
    if revisions is None:
        notes = [*notes, "Changes to its body were not traced. Ask by qualified name or by line."]
    is_gone = not life.is_alive and not life.is_renamed
    if is_gone and all(each.change != "removed" for each in life.milestones):
        notes = [*notes, _whereabouts(past, life.site)]
    milestones = past.newest_first([*life.milestones[::-1], *changes])
    if not limit and (excess := len(milestones) - _MOST_MILESTONES) > 0:
        oldest_moves = [each for each in milestones[:-1] if each.change == "moved"][-excess:]
        milestones = [each for each in milestones if each not in oldest_moves]
        omitted += len(oldest_moves)
    site = life.site
    return Story(site.name, site.path, tuple(milestones), omitted, (*past.remarks, *notes))


def _unseen_birth(past: Past, life: Life) -> list[Milestone]:
    """A merge may have written it, or it began in a form that the parser takes for none."""
    site = life.stays[0].last if life.stays else life.site
    line = site.line_with(last_part(site.name)) or site.symbol.line
    oldest = Trail(past, site.commit, site.path, [line]).milestones()[-1:]
    return [each for each in oldest if each.change == "added"]


def _whereabouts(past: Past, site: Site) -> str:
    """Of a definition that is not in HEAD's outline, though no commit was seen to remove it."""
    homes = [path for path, _ in grep(past, "-w", "-F", f"-e{last_part(site.name)}")]
    if not homes:
        return "It is gone now, but the commit that removed it was not found."
    home = min(
        homes, key=lambda x: (not is_parsed(x), -len(commonprefix([x, site.path])), standing(x))
    )
    return f"The name is still in {one_line(home)}, but this definition was not followed there."
