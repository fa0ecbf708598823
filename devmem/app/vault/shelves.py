"""This machine's personal memory, under the paths that the vault knows it by."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from devmem.app.memory.space import LARGEST_MEMORY_FILE
from devmem.app.vault.state import Known, Project
from devmem.app.vault.versions import Changes, Version, is_synced, shelf_of, version_of
from devmem.base.files import read_text, write_atomic
from devmem.base.locks import lock
from devmem.base.stamps import stamp_of
from devmem.memory.keys import folded

_KINDS = ("memory", "revisions", "team-revisions", "forgotten")
_MANY, _MARKER = 200, ".vault"


class Shelves:
    def __init__(self, home: Path, projects: Mapping[str, Project]) -> None:
        self._shelves = {"global": home / "global"} | {
            f"projects/{name}": home / "projects" / each.folder for name, each in projects.items()
        }
        self._folders = {"reviews": home / "reviews"} | {
            f"{name}/{kind}": shelf / kind
            for name, shelf in self._shelves.items()
            for kind in _KINDS
        }
        self._names: dict[str, str] = {}
        self._unreadable: set[str] = set()
        self.problems: list[str] = []

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Never while the network is used, so that no command waits for that."""
        with ExitStack() as held:
            for shelf in sorted(self._shelves.values()):
                shelf.mkdir(mode=0o700, parents=True, exist_ok=True)
                held.enter_context(lock(shelf / "memory.lock"))
            yield

    def lost(self, known: Mapping[str, Known], markers: Mapping[str, str]) -> list[str]:
        """The files of a shelf with a folder that is not the one we synced. None was deleted."""
        shelves = tuple(
            f"{place.rpartition('/')[0] or place}/"
            for place, marker in markers.items()
            if marker not in (read_text(self._folders[place] / _MARKER) or "").split()
        )
        return [
            identity
            for identity, file in known.items()
            if identity.startswith(shelves) and not self._is_buried(identity, file.digest)
        ]

    def mark(self, markers: dict[str, str], changed: Iterable[str]) -> None:
        """The old marker holds too, until the new one has been saved."""
        for place in {identity.rpartition("/")[0] for identity in changed}:
            old, markers[place] = markers.get(place, ""), os.urandom(8).hex()
            write_atomic(self._folders[place] / _MARKER, f"{markers[place]} {old}\n", durable=True)

    def _is_buried(self, identity: str, digest: str) -> bool:
        tombstone = digest and self._folders[f"{shelf_of(identity)}/forgotten"] / f"{digest}.json"
        return bool(tombstone and tombstone.exists())

    def changes(self, known: dict[str, Known]) -> Changes:
        """Notes in `known` the stamps of files that turn out to be as they were."""
        changes: Changes = {}
        for identity, stamp in self._stamps():
            earlier = known.get(identity)
            if earlier and stamp and earlier.stamp == stamp:
                continue
            if version := self._read(identity):
                if earlier and version.hash == earlier.hash:
                    known[identity] = version.known(stamp)
                else:
                    changes[identity] = version
        return changes | dict.fromkeys(known.keys() - self._names.keys())

    def write(self, files: Changes) -> None:
        """Deletions last, so that a crash leaves a text twice rather than nowhere."""
        is_bulk = len(files) > _MANY and hasattr(os, "sync")
        # Before the file whose place it takes, a rival's copy must be there.
        for identity in sorted(files, key=lambda each: (not files[each], each in self._names)):
            version = files[identity]
            file = self._file(identity, version)
            if identity in self._unreadable:
                self._set_aside(file)
            if version:
                write_atomic(file.resolve(), version.text, mode=0o600, durable=not is_bulk)
            else:
                file.unlink(missing_ok=True)
        if is_bulk:
            os.sync()

    def _set_aside(self, file: Path) -> None:
        free = Path(f"{file}.unreadable")
        while os.path.lexists(free):
            free = Path(f"{free}.unreadable")
        file.rename(free)
        self.problems.append(f"{file} changed in the vault. What was here is now {free.name}.")

    def _stamps(self) -> Iterator[tuple[str, int]]:
        now = time.time_ns()
        for place, folder in self._folders.items():
            ending = ".json" if place.endswith(("reviews", "forgotten")) else ".md"
            with suppress(FileNotFoundError), os.scandir(folder) as found:
                for file in found:
                    name = folded(file.name)
                    if not name.endswith(ending) or name[0] == ".":
                        continue
                    identity = f"{place}/{name}"
                    if identity in self._names:
                        self._pass_over(identity, "another file has its name, in another case")
                    self._names[identity] = file.name
                    try:
                        yield identity, stamp_of(file.stat(), now)
                    except OSError as error:  # a link that leads nowhere
                        self._pass_over(identity, str(error.strerror))

    def _read(self, identity: str) -> Version | None:
        file = self._file(identity, None)
        path = f"{identity.rpartition('/')[0]}/{file.name}"
        if identity in self._unreadable:
            return None
        try:
            path.encode()
            if not (is_synced(path) and file.is_file()):
                raise OSError(0, "it cannot be a memory, by its name or kind")
            if file.stat().st_size > LARGEST_MEMORY_FILE:
                raise OSError(0, f"it is over {LARGEST_MEMORY_FILE >> 10} KB")
            return version_of(path, file.read_bytes().decode())
        except (OSError, UnicodeError) as error:
            self._pass_over(identity, getattr(error, "strerror", "it is not UTF-8"))
            return None

    def _pass_over(self, identity: str, why: str) -> None:
        self._unreadable.add(identity)
        self.problems.append(f"{self._file(identity, None)} is not synced: {why}.")

    def _file(self, identity: str, version: Version | None) -> Path:
        place, _, name = (version.path if version else identity).rpartition("/")
        return self._folders[place] / self._names.get(identity, name)
