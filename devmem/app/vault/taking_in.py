"""Brings what the vault has into this machine's memory."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from devmem.app.memory.writing import drop_from_indexes
from devmem.app.vault.device import Vault
from devmem.app.vault.merging import merge
from devmem.app.vault.projects import pair, unite_twins
from devmem.app.vault.shelves import Shelves
from devmem.app.vault.state import State
from devmem.app.vault.versions import Changes, Version, identity_of, is_synced, kind_of, version_of
from devmem.base.paths import home
from devmem.vault.chain import Chain
from devmem.vault.envelopes import Content


class Synced(Struct):
    received: int = 0
    sent: int = 0
    deleted: int = 0
    """Of those, the memories that were forgotten or deleted."""
    conflicts: list[str] = []
    problems: list[str] = []

    def count(self, changes: Changes) -> int:
        """Memories and reviews. Revisions and tombstones only go along with those."""
        self.deleted += sum(kind_of(x) == "memory" and not changes[x] for x in changes)
        return sum(kind_of(each) in ("memory", "reviews") for each in changes)


class Lacking(Struct, frozen=True):
    """What the vault has yet to be told."""

    files: Changes
    projects: dict[str, list[str]]


def take_in(
    vault: Vault, chain: Chain, news: Sequence[Content], synced: Synced, undone: Iterable[str] = ()
) -> Lacking:
    """`undone` are files that the vault has not, unless `news` says so."""
    state, told = vault.state, dict.fromkeys(undone) | changes_in(news)
    projects = pair(home(), state.projects, _projects_in(news, told))
    shelves = Shelves(home(), state.projects)
    with shelves.locked():
        unite_twins(home(), state.projects)
        here = shelves.changes(state.files)
        note(state, {identity: here.pop(identity) for identity in _outdated(here, news, told)})
        incoming = unknown(state, told)
        # A deletion of what we never had from the vault still tells which key was forgotten.
        deletions: Changes = {each: None for each in here if each in told and not told[each]}
        merged = merge(state.files, here, deletions | incoming)
        due = {
            identity: version
            for identity, version in merged.files.items()
            if identity not in here or _hash(version) != _hash(here[identity])
        }
        shelves.write(due)
        shelves.mark(state.markers, merged.files)
    gone = (state.files[each].digest for each in due if not due[each] and each in state.files)
    drop_from_indexes(home(), set(filter(None, gone)))
    note(state, incoming)
    vault.save_position(chain)
    synced.received += synced.count({each: due[each] for each in due.keys() & told.keys()})
    synced.conflicts += merged.conflicts
    synced.problems = shelves.problems
    return Lacking(unknown(state, merged.files), projects)


def changes_in(contents: Iterable[Content]) -> Changes:
    texts = {
        identity_of(path): (path, text)
        for content in contents
        for path, text in content.files.items()
        if is_synced(path)
    }
    return {
        key: None if text is None else version_of(path, text) for key, (path, text) in texts.items()
    }


def unknown(state: State, changes: Changes) -> Changes:
    """Those that differ from what the vault had when we last agreed."""
    return {
        identity: version
        for identity, version in changes.items()
        if _hash(version) != (state.files[identity].hash if identity in state.files else None)
    }


def note(state: State, changes: Changes) -> None:
    """That the vault has these."""
    for identity, version in changes.items():
        if version:
            state.files[identity] = version.known()
        else:
            state.files.pop(identity, None)


def _outdated(here: Changes, news: Iterable[Content], told: Changes) -> set[str]:
    """Files that the vault once had just so. A sync that was cut off wrote them, not the user."""
    differing: dict[tuple[str, str | None], str] = {
        (version.path, version.text): identity
        for identity, version in here.items()
        if version and identity in told and _hash(told[identity]) != version.hash
    }
    return {differing[file] for content in news for file in content.files.items() & differing}


def _projects_in(news: Iterable[Content], paths: Iterable[str]) -> dict[str, list[str]]:
    """One with no address and no commit has only its name."""
    told = {path.split("/")[1]: list[str]() for path in paths if path.startswith("projects/")}
    for content in news:
        told |= content.projects
    return {name: told[name] for name in told if is_synced(f"projects/{name}/memory/a.md")}


def _hash(version: Version | None) -> str | None:
    return version.hash if version else None
