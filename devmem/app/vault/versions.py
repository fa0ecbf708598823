"""A file of personal memory, as one device or the vault has it."""

import re
from datetime import datetime
from functools import cached_property
from zlib import crc32

from msgspec import Struct

from devmem.app.vault.state import Known
from devmem.base.digests import sha256_of
from devmem.memory.file_format import parse_file
from devmem.memory.keys import digest_of, folded
from devmem.records.memory import Memory

_NAME = r"[^/\\:\0.][^/\\:\0]*"
_PATH = re.compile(
    rf"(?:global|projects/{_NAME})/"
    rf"(?:(?:memory|revisions|team-revisions)/{_NAME}\.(?i:md)|forgotten/\w+\.json)"
    r"|reviews/\w+\.json"
)


class Version(Struct, frozen=True, dict=True):
    path: str
    """In the vault, with the letter case that it was written in."""
    text: str
    memory: Memory | None

    @cached_property
    def digest(self) -> str:
        return digest_of(self.memory.text) if self.memory else ""

    @property
    def created(self) -> float:
        written = self.memory and self.memory.created
        return datetime.fromisoformat(written).timestamp() if written else 0

    @cached_property
    def hash(self) -> str:
        return sha256_of(self.text)[:32]

    @property
    def front(self) -> int:
        head = (
            self.text.removeprefix("\ufeff").partition("\n---")[0] if "\n---" in self.text else ""
        )
        return crc32(re.sub(r"(?m)^(?:updated|repeats):.*|^---|\s", "", head).encode())

    def known(self, stamp: int = 0) -> Known:
        return Known(self.hash, self.digest, self.front, stamp)


Changes = dict[str, Version | None]
"""By identity. None for a file that is gone."""


def is_synced(path: str) -> bool:
    """Nothing else is read from this machine, or written to it."""
    return bool(_PATH.fullmatch(path))


def identity_of(path: str) -> str:
    """Some file systems ignore case, so keys do."""
    folder, _, name = path.rpartition("/")
    return f"{folder}/{folded(name)}"


def version_of(path: str, text: str) -> Version:
    is_text = not path.endswith(".json")
    return Version(path, text, parse_file(text.encode(), "", "global").memory if is_text else None)


def kind_of(path: str) -> str:
    """The folder that it is in, such as `memory` or `forgotten`."""
    return path.split("/")[-2]


def shelf_of(path: str) -> str:
    return path.rsplit("/", 2)[0]
