"""Joins what changed here with what changed in the vault, since both last agreed."""

from collections.abc import Mapping
from contextlib import suppress

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from devmem.app.vault.state import Known
from devmem.app.vault.versions import Changes, Version, identity_of, kind_of, shelf_of, version_of
from devmem.memory.file_format import file_text
from devmem.memory.keys import LONGEST_KEY
from devmem.memory.relations import RIVAL_OF


class Merged(Struct):
    files: Changes = {}
    """What each that either side changed is to be."""
    conflicts: list[str] = []
    """The keys that were edited on both."""


class _Dated(Struct):
    time: float = 0


class _Side:
    def __init__(self, changes: Changes) -> None:
        self.changes = changes
        self._buried = {
            (shelf_of(each.path), each.path.rpartition("/")[2].removesuffix(".json")): _time(each)
            for each in filter(None, changes.values())
            if kind_of(each.path) == "forgotten"
        }

    def has_forgotten(self, identity: str, version: Version) -> bool:
        """Under that key, and not if the other side has learned it afresh since."""
        time = self._buried.get((shelf_of(identity), version.digest))
        kept = self.changes.get(identity)
        if time is None or (kept and kept.digest == version.digest):
            return False
        return kind_of(identity) != "memory" or (
            identity in self.changes and version.created <= time
        )

    def has_replaced(self, version: Version) -> bool:
        revision = f"{shelf_of(version.path)}/revisions/{_key(version)}@{version.digest[:6]}.md"
        return bool(self.changes.get(identity_of(revision)))


def merge(base: Mapping[str, Known], here: Changes, there: Changes) -> Merged:
    merged, ours, theirs = Merged(), _Side(here), _Side(there)
    for identity in sorted(here.keys() | there.keys()):
        known = base.get(identity)
        mine, other = (
            None if version and rival.has_forgotten(identity, version) else version
            for version, rival in ((here.get(identity), theirs), (there.get(identity), ours))
        )
        if not (mine and other):  # an edit outlasts a deletion
            merged.files[identity] = mine or other
        elif kind_of(identity) != "memory" or mine.text == other.text:
            merged.files[identity] = mine if _time(mine) > _time(other) else other
        elif joined := _joined(known, mine, other, ours, theirs):
            merged.files[identity] = joined
        else:
            copy = _as_rival(mine)
            merged.files |= {identity: other, identity_of(copy.path): copy}
            merged.conflicts.append(_key(other))
    return merged


def _joined(
    known: Known | None, mine: Version, other: Version, ours: _Side, theirs: _Side
) -> Version | None:
    """One file, unless each side has a text of its own."""
    if not (mine.memory and other.memory):
        return None

    def is_behind(version: Version, rival: _Side) -> bool:
        return version.digest == known.digest if known else rival.has_replaced(version)

    if mine.digest == other.digest or is_behind(mine, theirs):
        newer, older, memory, lesser = other, mine, other.memory, mine.memory
    elif is_behind(other, ours):
        newer, older, memory, lesser = mine, other, mine.memory, other.memory
    else:
        return None
    form = newer
    if known and newer.front == known.front:  # only the other side has changed its labels
        form, memory = older, replace(lesser, text=memory.text, updated=memory.updated)
    elif not (known and older.front == known.front):
        memory = replace(
            memory,
            type=lesser.type if memory.type == "fact" else memory.type,
            tags=tuple(dict.fromkeys([*memory.tags, *lesser.tags])),
            anchors=tuple({str(x): x for x in (*lesser.anchors, *memory.anchors)}.values()),
        )
    return Version(newer.path, file_text(memory, _plain(form.text)), memory)


def _as_rival(version: Version) -> Version:
    """Under a key of its own, and marked so that `memory conflicts` pairs the two."""
    key, folder = _key(version), version.path.rpartition("/")[0]
    mark = version.digest or version.hash
    text = version.text
    if version.memory:
        text = file_text(replace(version.memory, origin=RIVAL_OF + key), _plain(text))
    return version_of(f"{folder}/{key[: LONGEST_KEY - 7]}-{mark[:6]}.md", text)


def _plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _key(version: Version) -> str:
    return version.path.rpartition("/")[2][:-3]


def _time(version: Version) -> float:
    """Of a review or a tombstone."""
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(version.text, type=_Dated).time
    return 0
