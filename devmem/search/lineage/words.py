"""The story of a word that nothing defines, such as a configuration key."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from devmem.analysis.kinds import kind_of
from devmem.records.lineage import Happening, Milestone, Story
from devmem.search.lineage.definitions import whole_word
from devmem.search.lineage.mentions import (
    MOST_PATHS_REREAD,
    Mention,
    Sighting,
    grep,
    sightings,
)
from devmem.search.lineage.past import Past
from devmem.search.lineage.standing import standing

_MOST_MILESTONES = 6
_NAMING_KINDS = ("source", "config", "manifest", "changelog")


def word_story(
    past: Past, word: str, seen: Sequence[Sighting], homes: set[str], limit: int | None
) -> Story | None:
    """Told by the most important kind of file that has had it. `homes` have it now."""
    paths = homes | {mention.path for each in seen for mention in each.mentions}
    if not paths:
        return None
    best = min(map(_rank, paths))
    paths = {path for path in paths if _rank(path) == best}
    growth = dict(_milestones(past, word, seen, paths))
    changes = [each.change for each in growth]
    if changes[:1] != ["added"] or (changes[-1] == "removed") == bool(homes & paths):
        # `git log -S` does not see a word turn into a longer one, or the reverse.
        closer = list(sightings(past, word, past.head, sorted(paths)[:MOST_PATHS_REREAD]))
        growth = dict(_milestones(past, word, closer, paths)) or growth
    found = list(growth)[::-1]
    ends = {*found[:1], *found[-1:]}
    ranked = sorted(
        found, key=lambda x: (x not in ends, x.change in ("changed", "moved"), -abs(growth[x]))
    )
    shown = tuple(each for each in found if limit or each in ranked[:_MOST_MILESTONES])
    named = [each.path for each in found[::-1] if each.path in homes]
    home = (named or sorted(homes & paths) or [each.path for each in found] or sorted(paths))[0]
    remark = "No definition of it was found, so this is when the word came and went."
    return Story(word, home, shown, len(found) - len(shown), (*past.remarks, remark))


def _milestones(
    past: Past, word: str, seen: Sequence[Sighting], paths: set[str]
) -> Iterator[tuple[Milestone, int]]:
    """Oldest first, each with how many mentions it added."""
    count, pattern = 0, whole_word(word)
    for sighting in reversed(seen):
        growth = [
            (len(pattern.findall("\n".join(each.added)))
             - len(pattern.findall("\n".join(each.removed))), each)
            for each in sighting.mentions
            if each.path in paths
        ]  # fmt: skip
        if not any(amount for amount, _ in growth):
            continue
        before, count = count, max(0, count + sum(amount for amount, _ in growth))
        if past.is_boundary(sighting.commit):
            continue
        mention = max(growth, key=lambda pair: pair[0])[1]
        change: Happening = "moved" if before == count else "changed"
        if not before or not count:
            change = "added" if count else "removed"
        if change in ("added", "removed") or sighting.commit not in past.ignored:
            yield (
                Milestone(sighting.commit, change, mention.path, _first_line(mention)),
                count - before,
            )


def _first_line(mention: Mention) -> tuple[int, int] | None:
    for edit in mention.patch.edits() if mention.added else ():
        if mention.added[0] in edit.new:
            line = edit.new_start + edit.new.index(mention.added[0])
            return line, line
    return None


def _rank(path: str) -> int:
    return 4 if kind_of(path) in ("docs", "changelog", "lock") else standing(path)


def near_words(past: Past, word: str) -> list[str]:
    """Words in HEAD that begin or end as this one does."""
    ends = {end for end in (word[:3], word[-3:]) if end.replace("_", "a").isalnum()}
    patterns = [f"-e[A-Za-z0-9_]*{end}[A-Za-z0-9_]*" for end in ends]
    rows = grep(past, "-E", "-i", "-o", *patterns) if patterns else []
    words = {found for path, found in rows if kind_of(path) in _NAMING_KINDS}
    return get_close_matches(word, words - {word}, cutoff=0.75)
