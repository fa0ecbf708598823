"""The life story of each thing that has had a name."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from devmem.base.text import counted, one_line
from devmem.git.repository import Repository
from devmem.records.lineage import Story
from devmem.search.lineage.census import census
from devmem.search.lineage.definitions import Definitions, may_define
from devmem.search.lineage.fields import field_story
from devmem.search.lineage.meanings import importance, meanings
from devmem.search.lineage.mentions import Sighting, grep_word, sightings
from devmem.search.lineage.other_uses import with_earlier_uses, with_later_uses
from devmem.search.lineage.past import Past, Without, unknown
from devmem.search.lineage.standing import TEST, is_copy, standing
from devmem.search.lineage.telling import tell
from devmem.search.lineage.words import near_words, word_story

_MOST_STORIES = 12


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
    *owners, word = re.split(r"\.|::|#|->", name)
    if not word or not name.isprintable():
        raise unknown(f"{one_line(name)!r} is not a name.", ())
    owners = [owner for owner in owners if owner]
    # Bundles are slow to parse and mostly repeat the source, so they are the last resort.
    for reads_copies in (is_copy(path), True):
        definitions = Definitions(past, reads_copies=reads_copies)
        lives, seen = census(past, definitions, word, past.head)
        lives.sort(key=importance)
        meant = meanings(past, lives, owners, word, path)
        is_found = any(standing(life.site.path) < TEST for life in meant)
        if is_found or reads_copies or not _may_be_in_copy(seen, word):
            break
    if not meant and path:
        others = [life for life in lives if path in life.paths] or lives
        elsewhere = dict.fromkeys(f"{life.site.path}::{life.site.name}" for life in others)
        raise unknown(f"There is no {one_line(name)} in {one_line(path)}.", elsewhere)
    if not meant:
        if owners and (field := field_story(past, owners[-1], word, limit)):
            return [field]
        spelt = list(sightings(past, name, past.head)) if owners else seen
        homes = {path for path, _ in grep_word(past, name)}
        if story := word_story(past, name, spelt, homes, limit):
            return [story]
        near = dict.fromkeys(life.site.name for life in lives) or (
            [word] if seen else near_words(past, word)
        )
        limits = "".join(f" {remark}" for remark in past.remarks)
        raise unknown(f"There is no {one_line(name)} in this branch's history.{limits}", near)
    stories = tell(past, definitions, meant[:_MOST_STORIES], limit)
    stories[0] = with_later_uses(past, with_earlier_uses(stories[0], lives, seen), lives, seen)
    if untold := len(meant) - len(stories):
        remark = f"{counted(untold, 'more definition')} not shown. Qualify the name to see one."
        stories[0] = replace(stories[0], remarks=(*stories[0].remarks, remark))
    return stories


def _may_be_in_copy(seen: list[Sighting], word: str) -> bool:
    copies = (each for sighting in seen for each in sighting.mentions if is_copy(each.path))
    return any(may_define(each.path, line, word) for each in copies for line in each.added)
