"""The headings of documents and configuration files, which stand in for symbols there."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import itemgetter

from devmem.analysis.hunks import Hunk
from devmem.base.front_matter import written_fields
from devmem.base.text import one_line

_UNDERLINE = re.compile(r"([=\-~^`\"'*+#])\1{2,}")
_MARKDOWN = re.compile(r"#{1,6} +(.*[^# ])")
_DECORATION = re.compile(r"\s*\[?!\[.*|\]\([^()]*\)|^\[(?=.*\]\()")  # badges and link targets
_TABLE = re.compile(r"\[+([^\]]+)\]+\s*$")
_YAML_KEY = re.compile(r"(?:  )?([\w.-]+):(?:\s|$)")
_JSON_KEY = re.compile(r'(\s+)"([^"]+)":')


def changed_places(
    path: str, old: Sequence[str], new: Sequence[str], hunks: Sequence[Hunk]
) -> tuple[str, ...]:
    before, after = list(headings(path, old)), list(headings(path, new))
    places: list[str] = []
    for hunk in hunks:
        # Where lines only went, their heading may have gone with them.
        lines, span, found = (new, hunk.new, after) if hunk.new else (old, hunk.old, before)
        # Blank lines at a hunk's start belong to no heading in particular.
        numbered = enumerate(lines[span.start : span.stop], span.start)
        first = next((index for index, line in numbered if line.strip()), span.start - 1)
        start, stop = (bisect_right(found, at, key=itemgetter(0)) for at in (first, span.stop - 1))
        covered = found[max(start - 1, 0) : stop]
        places += [one_line(_DECORATION.sub("", title), 60) for _, title in covered]
    return tuple(dict.fromkeys(places))


def headings(path: str, lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    suffix = path.rpartition(".")[2].lower()
    if suffix in ("md", "mdx", "rst"):
        yield from _prose_headings(lines, is_markdown=suffix != "rst")
    elif suffix in ("yml", "yaml"):
        parent = ""
        for index, line in enumerate(lines):
            if key := _YAML_KEY.match(line):
                nested = line.startswith(" ")
                parent = parent if nested else key[1]
                yield index, f"{parent}.{key[1]}" if nested and parent == "jobs" else parent
    elif suffix in ("toml", "ini", "cfg"):
        yield from ((i, key[1]) for i, line in enumerate(lines) if (key := _TABLE.match(line)))
    elif suffix == "json":
        keys = [(i, key) for i, line in enumerate(lines) if (key := _JSON_KEY.match(line))]
        yield from ((i, key[2]) for i, key in keys if key[1] == keys[0][1][1])


def _prose_headings(lines: Sequence[str], *, is_markdown: bool) -> Iterator[tuple[int, str]]:
    fenced = False
    if is_markdown:
        lines = written_fields("\n".join(lines))[1].split("\n")
    for index, line in enumerate(lines):
        above = lines[index - 1].rstrip() if index else ""
        if is_markdown and line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif fenced:
            continue
        elif is_markdown and (title := _MARKDOWN.match(line)):
            yield index, title[1]
        elif above[:1].strip() and _UNDERLINE.fullmatch(line.rstrip()):
            yield index - 1, above.replace("``", "`")
