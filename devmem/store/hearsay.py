"""Knows a fetched note's words again, after a squash or a rebase has put them in one of ours."""

from collections.abc import Iterable

from devmem.base.digests import label_for
from devmem.records.build import STATIC, BuildData
from devmem.store.place import Place, dump, load


def note_hearsay(place: Place, fetched: Iterable[BuildData]) -> None:
    """Needs the builds lock."""
    labels: set[str] = set()
    for data in fetched:
        labels |= _labels(data.prompt) | _labels(data.summary if data.author != STATIC else "")
    if labels and not labels <= (known := _known(place)):
        dump(place.hearsay, sorted(known | labels), durable=True)


def is_hearsay(place: Place, text: str) -> bool:
    return not _labels(text).isdisjoint(_known(place))


def _known(place: Place) -> set[str]:
    return load(place.hearsay, set[str]) or set()


def _labels(text: str) -> set[str]:
    """Prompts are joined as paragraphs."""
    return {label_for(each) for each in map(str.strip, text.split("\n\n")) if each}
