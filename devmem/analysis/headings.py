"""The headings of documents and configuration files, which stand in for symbols there."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from devmem.analysis.hunks import Hunk
from devmem.base.text import one_line

_UNDERLINE = re.compile(r"([=\-~^`\"'*+#])\1{2,}")
_MARKDOWN = re.compile(r"#{1,6} +(.*[^# ])")
_DECORATION = re.compile(r"\s*\[?!\[.*|\]\([^()]*\)|^\[(?=.*\]\()")  # badges and link targets
_TABLE = re.compile(r"\[+([^\]]+)\]+\s*$")
_YAML_KEY = re.compile(r"(?:  )?([\w.-]+):(?:\s|$)")
_JSON_KEY = re.compile(r'(\s+)"([^"]+)":')


def changed_places(path: str, lines: Sequence[str], hunks: Sequence[Hunk]) -> tuple[str, ...]:
    found = list(headings(path, lines))
    starts = [index for index, _ in found]
    places: list[str] = []
    for hunk in hunks:
        # Blank lines at a hunk's start belong to no heading in particular.
        first = next((i for i in hunk.new if lines[i].strip()), hunk.new.start - 1)
        last = max(first, hunk.new.stop - 1)
        covered = found[max(bisect_right(starts, first) - 1, 0) : bisect_right(starts, last)]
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
