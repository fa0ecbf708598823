"""Checks that each envelope follows the last, and that a device of the vault wrote it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct

from devmem.base.errors import DevmemError
from devmem.vault.envelopes import FORMAT, Content, Envelope, Roster, unseal
from devmem.vault.keys import Keys, PublicKeys


class TamperedError(DevmemError):
    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what} Your memories are as they were. Find out who can write to the remote, then "
            "run `devmem vault sync --repair` on a device that has synced before, or add --repair "
            "to `vault recover`."
        )


class NoAccessError(DevmemError):
    """This device was never approved, or has been revoked."""


class Position(Struct, frozen=True):
    """How far a device has read."""

    commit: str = ""
    digest: str = ""
    roster_commit: str = ""


class _Version(Struct):
    format: int


class Chain:
    def __init__(self, vault: str, secrets: Sequence[str]) -> None:
        """`vault` is the digest of its first envelope, which stands for its recovery key too."""
        self._vault, self._secrets = vault, secrets
        self.position, self.distrusted = Position(), set[PublicKeys]()
        self._roster: Roster | None = None

    @classmethod
    def resumed(cls, vault: str, keys: Keys, position: Position, with_roster: Envelope) -> "Chain":
        chain = cls(vault, [keys.secret])
        chain.position, chain._roster = position, chain._open(with_roster).roster
        return chain

    @property
    def roster(self) -> Roster:
        if self._roster is None:
            raise TamperedError("The vault has no list of devices.")
        return self._roster

    def accept(self, envelope: Envelope) -> Content:
        subject = f"The vault's commit {envelope.commit[:7]}"
        if self._roster is None and envelope.digest != self._vault:
            raise TamperedError(f"{subject} is not the one that the vault began with.")
        if self._roster and not self._is_signed(envelope, self._roster):
            raise TamperedError(f"{subject} {self._fault(envelope, self._roster)}.")
        content = self._open(envelope)
        if content.previous != self.position.digest:
            raise TamperedError(f"{subject} repeats an envelope, or follows one that was removed.")
        if content.roster and self._roster and content.roster.recovery != self._roster.recovery:
            raise TamperedError(f"{subject} tries to change the recovery key.")
        self._roster = content.roster or self._roster
        with_roster = envelope.commit if content.roster else self.position.roster_commit
        self.position = Position(envelope.commit, envelope.digest, with_roster)
        return content

    def _is_signed(self, envelope: Envelope, roster: Roster) -> bool:
        return envelope.is_from(*({*roster.members, roster.recovery} - self.distrusted))

    def _fault(self, envelope: Envelope, roster: Roster) -> str:
        if not (envelope.sealed and envelope.signature):
            return "has no signature" if envelope.sealed else "has no envelope"
        for device in roster.devices:
            if envelope.is_from(device.keys):
                return f"is from {device.name or 'a device'}, which was revoked"
        return "was altered or cut short, or is from no device of yours"

    def _open(self, envelope: Envelope) -> Content:
        known = self._roster.secrets[-1:] if self._roster else ()
        plain = unseal(envelope.sealed, [*known, *self._secrets])
        if plain is None:
            raise NoAccessError(
                "This device has been revoked. It keeps its memories, and gets no new ones. "
                "`devmem vault join` asks to come back."
            )
        with suppress(msgspec.DecodeError):
            if msgspec.json.decode(plain, type=_Version).format > FORMAT:
                raise DevmemError("The vault has been written by a newer devmem. Upgrade this one.")
            return msgspec.json.decode(plain, type=Content)
        raise TamperedError(f"The vault's commit {envelope.commit[:7]} cannot be read.")


def secrets_given(envelopes: Iterable[Envelope], keys: Keys) -> list[str]:
    """To this device, by whoever approved it. They are only tried, so nothing is trusted yet."""
    found: dict[str, None] = {}
    for plain in filter(None, (unseal(each.sealed, [keys.secret]) for each in envelopes)):
        with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            roster = msgspec.json.decode(plain, type=Content).roster
            found |= dict.fromkeys(roster.secrets if roster else ())
    return list(found)
