"""Every life that a name has had."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import dropwhile
from queue import SimpleQueue

from devmem.records.lineage import Milestone
from devmem.search.lineage.definitions import Definitions, Site, may_define
from devmem.search.lineage.formatting import likeness
from devmem.search.lineage.lives import Life, Lives, Turn
from devmem.search.lineage.mentions import MOST_PATHS_REREAD, Sighting, grep_word, sightings
from devmem.search.lineage.past import Past

_SAME_LINE = 0.6


def census(
    past: Past, definitions: Definitions, word: str, tip: str
) -> tuple[list[Life], list[Sighting]]:
    """With the commits in which the word came and went."""
    # A thread drains git, which would otherwise wait on a full pipe while files are parsed.
    queue: SimpleQueue[Sighting | None] = SimpleQueue()

    def drain() -> None:
        try:
            for sighting in sightings(past, word, tip):
                queue.put(sighting)
        finally:
            queue.put(None)

    with ThreadPoolExecutor(1) as pool:
        searching = pool.submit(drain)
        rows = grep_word(past, word, tip)
        rows = [(path, line) for path, line in rows if definitions.reads(path)]
        homes = dict.fromkeys(path for path, line in rows if may_define(path, line, word))
        present = [site for path in homes for site in definitions.at(tip, path, word).values()]
        seen, turns = [], []
        for sighting in iter(queue.get, None):
            seen.append(sighting)
            turns.append(_read_turn(definitions, sighting, word))
        searching.result()
    # The parser has the last word on a file that once defined it, whatever its lines look like.
    former = {site.path for turn in turns for site in turn.come} & {path for path, _ in rows}
    for path in sorted(former - homes.keys()):
        present += definitions.at(tip, path, word).values()
    lives = _thread(past, turns, present)
    paths = {site.path for turn in turns for site in (*turn.gone, *turn.come)} | homes.keys()
    # `git log -S` misses a definition that takes the place of a mention. A closer look finds it.
    is_whole, closest = all(life.is_accounted_for for life in lives), seen
    if not is_whole and not past.remarks and len(paths) <= MOST_PATHS_REREAD:
        closest = list(sightings(past, word, tip, sorted(paths)))
        lives = _thread(past, [_read_turn(definitions, each, word) for each in closest], present)
    for life in lives:
        _follow_inward(definitions, life, closest, word)
    return lives, seen


def _follow_inward(definitions: Definitions, life: Life, seen: list[Sighting], word: str) -> None:
    """A definition that went inside a function is out of the outline, but was not removed."""
    if not life.milestones or life.milestones[-1].change != "removed":
        return
    end = life.milestones[-1]
    opening = next((line for line in life.site.source if may_define(end.path, line, word)), "")

    def copies(lines: list[str]) -> int:
        return sum(
            may_define(end.path, line.strip(), word) and likeness(line, opening) > _SAME_LINE
            for line in lines
        )

    since = dropwhile(lambda each: each.commit != end.commit, reversed(seen))
    here = [(each.commit, m) for each in since for m in each.mentions if m.path == end.path]
    if not here or not copies(here[0][1].added) or definitions.at(end.commit, end.path, word):
        return
    life.milestones[-1] = Milestone(end.commit, "moved", end.path)
    left = copies(here[0][1].added)
    for commit, mention in here[1:]:
        left += copies(mention.added) - copies(mention.removed)
        if left <= 0:
            life.milestones.append(Milestone(commit, "removed", end.path))
            return


def _thread(past: Past, turns: list[Turn], present: list[Site]) -> list[Life]:
    lives = Lives(past, present)
    for turn in reversed(turns):
        lives.take(turn)
    lives.settle()
    return lives.all


def _read_turn(definitions: Definitions, sighting: Sighting, word: str) -> Turn:
    turn = Turn(sighting.commit, sighting.parent, [], [], [], sighting.left_excluded)
    for mention in sighting.mentions:
        path = mention.path
        if _openings(path, mention.removed, word) == _openings(path, mention.added, word):
            continue
        parent = sighting.parent if mention.patch.old_path else None
        old = definitions.at(parent, path, word) if parent else {}
        new = definitions.at(sighting.commit, path, word) if mention.patch.new_path else {}
        turn.before.extend(old.values())
        turn.gone.extend(site for name, site in old.items() if name not in new)
        turn.come.extend(site for name, site in new.items() if name not in old)
    return turn


def _openings(path: str, lines: Iterable[str], word: str) -> list[tuple[str, bool]]:
    """Enough of each possible definition to tell a new one from a new signature."""
    return sorted(
        (line.partition(word)[0], "require(" in line)
        for line in lines
        if may_define(path, line, word)
    )
