"""Recognising a definition under another name."""

import re
from collections.abc import Iterator
from itertools import islice

from devmem.records.lineage import Milestone
from devmem.search.lineage.definitions import Definitions, Site, last_part
from devmem.search.lineage.formatting import likeness
from devmem.search.lineage.lives import Life
from devmem.search.lineage.past import Past

_SAME_CODE = 0.8
_RELATED_NAME = 0.25
_FEWEST_WORDS = 8
_MOST_TRIED = 3


def earlier_site(past: Past, definitions: Definitions, birth: Site) -> Site | None:
    """What the commit that seems to have added it had called by another name."""
    parent = past.repository.resolve(f"{birth.commit}^")
    return twin(past, definitions, birth, parent) if parent else None


def adoptions(past: Past, definitions: Definitions, life: Life) -> Iterator[Milestone]:
    """The commits that put it in another class without touching its name."""
    for old, new in life.adoptions:
        owner, word = max((new.name, old.name), key=lambda name: "." in name).split(".")[-2:]
        search = (f"-S{owner}", "--no-renames", "--reverse", new.commit, f"^{old.commit}")
        for logged in islice(past.log(*search, "--", new.path), _MOST_TRIED):
            if site := definitions.at(logged.commit, new.path, word).get(new.name):
                yield Milestone(site.commit, "moved", site.path, site.span)
                break


def twin(past: Past, definitions: Definitions, site: Site, commit: str) -> Site | None:
    """The same code in that commit's version of the file, under a name that only it has."""
    if len(re.findall(r"\w+", site.text)) < _FEWEST_WORDS:
        return None
    here, word = definitions.at(site.commit, site.path), last_part(site.name)
    scored = [
        (_resemblance(site, other), other)
        for name, other in definitions.at(commit, _path_in(past, site, commit)).items()
        if name not in here and last_part(name) != word and other.symbol.kind == site.symbol.kind
    ]
    score, best = max(scored, key=lambda pair: pair[0], default=(0.0, None))
    return best if score >= _SAME_CODE else None


def _path_in(past: Past, site: Site, commit: str) -> str:
    """A class often takes its file along when it is renamed."""
    if "." not in site.name and past.text(commit, site.path) is None:
        for delta in past.deltas(site.commit, commit):
            if delta.old and delta.old.path == site.path and not past.is_excluded(delta.path):
                return delta.path
    return site.path


def _resemblance(site: Site, other: Site) -> float:
    """A name that holds the other, as `getPathFromURL` does `getPath`, excuses more edits."""
    word, other_word = last_part(site.name), last_part(other.name)
    short, long = sorted((word.lower(), other_word.lower()), key=len)
    return likeness(site.text, other.text.replace(other_word, word)) + _RELATED_NAME * (
        short in long
    )
