"""Drafts as they are kept: a list, and a file with each one's build. None is ever published."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from msgspec import Struct

from devmem.git.trees import Entry
from devmem.records.build import Build
from devmem.store.place import Place, dump, load


class Marks(Struct, frozen=True, array_like=True):
    """Checksums of what a change did to a text."""

    words: frozenset[int] = frozenset()
    """Those that it did not have before."""
    pairs: frozenset[int] = frozenset()
    """Of neighbouring tokens: even if they came, odd if they went."""


class Work(Struct, frozen=True, array_like=True):
    """What a draft or a commit did to one file."""

    blob: str
    """Empty if the file is gone."""
    marks: Marks
    is_new: bool


class Draft(Struct):
    id: str
    """Of a commit in the drafts' own object store."""
    work_tree: str
    open: dict[str, Work]
    """By path: what no commit has taken yet."""
    prompt: str
    """For the record. One that an agent gave is among the captured prompts."""
    has_prompt: bool
    by_watcher: bool
    taken_by: str = ""
    """The last commit that took some."""

    @property
    def is_absorbed(self) -> bool:
        return bool(self.taken_by) and not self.open


class Seen(Struct, frozen=True, array_like=True):
    """An uncommitted file when it was last recorded."""

    committed: str
    """Its blob in HEAD then."""
    entry: Entry | None


class DraftList(Struct):
    format: int = 1
    drafts: list[Draft] = []
    """Oldest first."""
    seen: dict[str, dict[str, Seen]] = {}
    """By work tree and path."""


class Drafts:
    """Whoever writes holds `place.builds_lock`."""

    def __init__(self, place: Place) -> None:
        self._folder, self._list = place.drafts, place.drafts / "list.json"

    def read(self) -> DraftList:
        return load(self._list, DraftList) or DraftList()

    def find(self, identity: str) -> Draft | None:
        return next((each for each in self.read().drafts if each.id == identity), None)

    @contextmanager
    def edit(self) -> Iterator[DraftList]:
        """Only the build of a draft that is still open stays."""
        kept = self.read()
        before = msgspec.json.encode(kept)
        yield kept
        if msgspec.json.encode(kept) != before:
            dump(self._list, kept, durable=True, mode=0o600)
            wanted = {each.id for each in kept.drafts if not each.is_absorbed}
            for file in self._folder.glob("builds/*.json"):
                if file.stem not in wanted:
                    file.unlink()

    def build(self, draft: Draft) -> Build | None:
        return load(self._folder / f"builds/{draft.id}.json", Build)

    def save_build(self, build: Build) -> None:
        dump(self._folder / f"builds/{build.data.commit}.json", build, mode=0o600)
