"""The data blocks of all notes, cached in the index and brought up to date on every read."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from devmem.git.gateway import GitError
from devmem.git.notes_ref import note_blobs, notes_tip
from devmem.git.objects import Objects
from devmem.git.repository import Repository
from devmem.records.build import FORMAT, BuildData
from devmem.store.note_format import MAX_NOTE_BYTES, UnreadableNoteError, read_note
from devmem.store.place import Place, dump, load


class Card(Struct, frozen=True, array_like=True):
    blob: str
    data: BuildData | None
    """None for a note that cannot be read. Of the symbols, only the removed ones are kept."""


class Catalog(Struct, frozen=True):
    format: int = FORMAT
    tip: str | None = None
    cards: dict[str, Card] = {}

    def builds(self) -> dict[str, BuildData]:
        return {
            commit: card.data
            for commit, card in self.cards.items()
            if card.data and not card.data.withdrawn
        }

    def version(self, commit: str, folded: Iterable[str], captured: Iterable[str]) -> str:
        """Changes with its note, those of the commits `folded` into it, and its prompts."""
        blobs = (self.cards[each].blob for each in (commit, *folded) if each in self.cards)
        prompts = (f"{crc32(each.encode()):x}" for each in captured)
        return "+".join([*(blob[:16] for blob in blobs), *prompts])


# One pass of the worker, and every call to a server, would decode it again.
_last_read: dict[Path, Catalog] = {}


def read_catalog(repository: Repository, place: Place) -> Catalog:
    tip = notes_tip(repository)
    if tip is None:
        return Catalog()
    path = place.index / "catalog.json"
    catalog = _last_read.get(path) or load(path, Catalog)
    if catalog is None or catalog.format != FORMAT:
        catalog = Catalog()
    if catalog.tip != tip:
        catalog = _advanced(repository, catalog, tip)
        with suppress(OSError):  # a read-only repository can still be read
            dump(path, catalog)
    _last_read.clear()
    _last_read[path] = catalog
    return catalog


def _advanced(repository: Repository, known: Catalog, tip: str) -> Catalog:
    try:
        cards, changed = dict(known.cards), note_blobs(repository, tip, since=known.tip)
    except GitError:  # the cached tip has been collected
        cards, changed = {}, note_blobs(repository, tip)
    with Objects(repository) as objects:
        for commit, blob in changed.items():
            if blob is None:
                cards.pop(commit, None)
            else:
                cards[commit] = _card(objects, commit, blob)
    return Catalog(FORMAT, tip, cards)


def _card(objects: Objects, commit: str, blob: str) -> Card:
    try:
        data = read_note(objects.read(blob, MAX_NOTE_BYTES), commit).data
    except UnreadableNoteError:
        return Card(blob, None)
    removed = tuple(symbol for symbol in data.symbols if symbol.change == "removed")
    return Card(blob, replace(data, symbols=removed))
