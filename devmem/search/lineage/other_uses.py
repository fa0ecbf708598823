"""A name before and after its definitions. An import or a parameter may have borne it."""

from collections.abc import Sequence
from itertools import takewhile

from msgspec.structs import replace

from devmem.analysis.code.languages import family
from devmem.base.text import one_line
from devmem.records.lineage import Milestone, Story
from devmem.search.confidence import IDENTIFIER
from devmem.search.lineage.definitions import code_lines, last_part, whole_word
from devmem.search.lineage.lives import Life
from devmem.search.lineage.mentions import Sighting, grep_word
from devmem.search.lineage.past import Past, split_lines
from devmem.search.lineage.standing import standing


def with_earlier_uses(story: Story, lives: Sequence[Life], seen: Sequence[Sighting]) -> Story:
    """A setting may be years older than the property that is named after it."""
    defining = {each.commit for life in lives for each in life.milestones}
    earlier = list(takewhile(lambda each: each.commit not in defining, reversed(seen)))
    # A plain word is in any code by chance.
    if (
        not story.milestones
        or len(earlier) == len(seen)
        or not IDENTIFIER.search(last_part(story.subject))
    ):
        return story
    for sighting in earlier:
        for path in (each.path for each in sighting.mentions if each.added):
            if _is_peer(story, story.milestones[-1].path, path):
                first = f"{sighting.commit[:8]} first had it, in {one_line(path)}"
                remark = f"The name is older than its definition: {first}."
                return replace(story, remarks=(*story.remarks, remark))
    return story


def with_later_uses(
    past: Past, story: Story, lives: Sequence[Life], seen: Sequence[Sighting]
) -> Story:
    """`lives` and `seen` are all that the word has had."""
    if not story.milestones or story.milestones[0].change != "removed":
        return story
    end, word = story.milestones[0], last_part(story.subject)

    def uses(commit: str, path: str) -> bool:
        lines = (
            code_lines(split_lines(past.text(commit, path) or ""))
            if _is_peer(story, end.path, path)
            else []
        )
        return any(map(whole_word(word).search, lines))

    def user(commit: str) -> str | None:
        paths = {path for path, _ in grep_word(past, word, commit)}
        nearest = sorted(paths, key=lambda path: (path != end.path, path))
        return next((path for path in nearest if uses(commit, path)), None)

    namesakes = [life for life in lives if _is_peer(story, end.path, life.site.path)]
    if any(life.is_alive for life in namesakes) or not user(end.commit):
        return story
    milestones = story.milestones
    remark = f"The name outlived its definition, which went in {end.commit[:8]}."
    if home := user(past.head):
        remark += f" It is still in {one_line(home)}."
    else:
        removals = (
            Milestone(sighting.commit, "removed", mention.path)
            for sighting in takewhile(lambda each: each.commit != end.commit, seen)
            for mention in sighting.mentions
            if mention.removed and sighting.parent and uses(sighting.parent, mention.path)
        )
        last = next(removals, None)
        if last and past.newest_first([last, end])[0] == last:
            remark += f" Its last use went in {last.commit[:8]}."
            milestones = (last, *milestones)
    return replace(story, milestones=milestones, remarks=(*story.remarks, remark))


def _is_peer(story: Story, home: str, path: str) -> bool:
    """Whether the name is likely to mean the same there. A member's seldom does in other files."""
    if "." in story.subject:
        return path == home
    return family(path) == family(home) and standing(path) <= standing(home)
