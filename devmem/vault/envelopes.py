"""What one write to the vault holds, and how it is sealed and opened."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from hashlib import sha256

import msgspec
import pyrage
from msgspec import Struct
from msgspec.structs import replace
from pyrage import x25519

from devmem.vault.keys import Keys, PublicKeys, new_secret, recipient_of

FORMAT = 1
_SMALLEST = 4096


class Device(Struct, frozen=True):
    keys: PublicKeys
    name: str
    """Empty until the device has told it, since a request to join is not encrypted."""
    added: str
    is_revoked: bool = False


class Roster(Struct, frozen=True):
    recovery: PublicKeys
    devices: tuple[Device, ...]
    secrets: tuple[str, ...]
    """The vault's keys, oldest first. Each revocation adds one."""

    @property
    def members(self) -> list[PublicKeys]:
        return [each.keys for each in self.devices if not each.is_revoked]

    @property
    def revoked(self) -> dict[PublicKeys, str]:
        """With their names."""
        return {each.keys: each.name for each in self.devices if each.is_revoked}

    def with_device(self, keys: PublicKeys, name: str) -> "Roster":
        if any(each.keys == keys for each in self.devices):
            return self
        return replace(self, devices=(*self.devices, Device(keys, name, date.today().isoformat())))

    def named(self, keys: PublicKeys, name: str) -> "Roster":
        devices = (replace(x, name=name) if x.keys == keys else x for x in self.devices)
        return replace(self, devices=tuple(devices))

    def without(self, going: set[PublicKeys]) -> "Roster":
        """With a new key for all that is written afterwards."""
        if going.isdisjoint(self.members):
            return self
        devices = (replace(x, is_revoked=x.is_revoked or x.keys in going) for x in self.devices)
        return Roster(self.recovery, tuple(devices), (*self.secrets, new_secret()))


class Content(Struct, frozen=True, omit_defaults=True):
    format: int
    previous: str
    """The digest of the envelope before. Empty in the first."""
    files: dict[str, str | None] = {}
    """Each text by its path. None for a file that was deleted."""
    projects: dict[str, list[str]] = {}
    """The addresses and first commits by which each is known."""
    roster: Roster | None = None


class Envelope(Struct, frozen=True):
    commit: str
    sealed: bytes
    signature: bytes

    @property
    def digest(self) -> str:
        return sha256(self.sealed).hexdigest()

    def is_from(self, *authors: PublicKeys) -> bool:
        return any(each.has_signed(self.sealed, self.signature) for each in authors)


def seal(content: Content, roster: Roster, author: Keys) -> tuple[bytes, bytes]:
    """With its signature. `roster` is the one in force once this is written."""
    members = roster.members if content.roster else []
    readers = [
        recipient_of(roster.secrets[-1]),
        *(x.recipient for x in (roster.recovery, *members)),
    ]
    plain = msgspec.json.encode(content)
    # A length could confirm a guess.
    padded = plain.ljust(max(_SMALLEST, 1 << (len(plain) - 1).bit_length()))
    sealed: bytes = pyrage.encrypt(padded, [x25519.Recipient.from_str(each) for each in readers])
    return sealed, author.sign(sealed)


def unseal(sealed: bytes, secrets: Iterable[str]) -> bytes | None:
    """None if it is for none of these."""
    identities = []
    for secret in secrets:
        with suppress(pyrage.IdentityError):  # it may have come from a stranger
            identities.append(x25519.Identity.from_str(secret))
    with suppress(pyrage.DecryptError):
        return bytes(pyrage.decrypt(sealed, identities))
    return None
