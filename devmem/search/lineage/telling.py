"""Makes a story of each life: earlier names, changes to its body, and its end."""

from concurrent.futures import ThreadPoolExecutor
from os.path import commonprefix

from msgspec.structs import replace

from devmem.analysis.code.languages import is_parsed
from devmem.base.text import one_line
from devmem.records.lineage import Milestone, Story
from devmem.search.lineage.census import census
from devmem.search.lineage.definitions import Definitions, Site, last_part, whole_word
from devmem.search.lineage.lives import Life
from devmem.search.lineage.mentions import grep_word
from devmem.search.lineage.past import Past
from devmem.search.lineage.renames import adoptions, earlier_site, twin
from devmem.search.lineage.revisions import Revision, choose, list_revisions, mark_deprecating_moves
from devmem.search.lineage.standing import standing
from devmem.search.lineage.trail import Trail

_MOST_IN_DETAIL = 3
_MOST_MILESTONES = 8


def tell(past: Past, definitions: Definitions, lives: list[Life], limit: int | None) -> list[Story]:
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
    if removal and (later := twin(past, definitions, life.site, removal.commit)):
        notes.append(f"It was renamed to {later.name}.")
        life.milestones[-1] = Milestone(later.commit, "moved", later.path, later.span)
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
    mark_deprecating_moves(past, life)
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
    line = site.first_line(whole_word(last_part(site.name))) or site.symbol.line
    oldest = Trail(past, site.commit, site.path, [line]).milestones()[-1:]
    return [each for each in oldest if each.change == "added"]


def _whereabouts(past: Past, site: Site) -> str:
    """Of a definition that is not in HEAD's outline, though no commit was seen to remove it."""
    homes = [path for path, _ in grep_word(past, last_part(site.name))]
    if not homes:
        return "It is gone now, but the commit that removed it was not found."
    home = min(
        homes, key=lambda x: (not is_parsed(x), -len(commonprefix([x, site.path])), standing(x))
    )
    return f"The name is still in {one_line(home)}, but this definition was not followed there."
