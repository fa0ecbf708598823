"""The story of a field or an enum's constant, which outlines do not list."""

import re

from msgspec.structs import replace

from devmem.records.lineage import Story
from devmem.search.lineage.definitions import Definitions, comment_start, may_define
from devmem.search.lineage.lines import line_story
from devmem.search.lineage.mentions import grep_word
from devmem.search.lineage.past import Past, split_lines
from devmem.search.lineage.standing import standing


def field_story(past: Past, owner: str, word: str, limit: int | None) -> Story | None:
    """That of the line where today's class or type first names it, and of the comment above."""
    # After a dot it is only used, unless the object sets it on itself.
    name = re.escape(word)
    declared = re.compile(rf"(?<![\w.]){name}\b|\b(?:self|this)\.{name} *(?::|=[^=])")
    homes = {path for path, line in grep_word(past, owner) if may_define(path, line, owner)}
    for path in sorted(homes, key=lambda each: (standing(each), each)):
        for site in Definitions(past).at(past.head, path, owner).values():
            if site.symbol.kind in ("class", "type") and (last := site.first_line(declared)):
                lines = split_lines(past.text(past.head, path) or "")
                numbers = list(range(comment_start(lines, last), last + 1))
                story = line_story(past, f"{site.name}.{word}", path, numbers, limit)
                remark = f"This is the story of line {last}, where {site.name} first names it."
                return replace(story, remarks=(*story.remarks, remark))
    return None
