"""Starting a vault, coming into one, and changing who is in it."""

import platform
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from devmem.app.vault.device import Vault, open_vault, vault_folder
from devmem.app.vault.state import Stage, State, read_state, save_state
from devmem.app.vault.syncing import exchange
from devmem.app.vault.taking_in import Synced
from devmem.base.errors import DevmemError
from devmem.base.text import one_line
from devmem.vault import key_store
from devmem.vault.chain import Chain, NoAccessError, TamperedError
from devmem.vault.envelopes import FORMAT, Content, Envelope, Roster, seal
from devmem.vault.keys import Keys, PublicKeys, is_code, new_secret, recovery_keys, vault_code
from devmem.vault.ledger import Ledger

_MOST_LISTED_REQUESTS = 50


class Applicant(Struct, frozen=True):
    """This device, on its way in."""

    address: str
    name: str = ""
    replaces: bool = False
    """It may leave the vault that it is in."""
    wants_file: bool = False


class Listed(Struct, frozen=True):
    code: str
    name: str
    state: str
    """`this device`, `trusted`, `revoked` or `waiting`."""
    added: str = ""


def create(applicant: Applicant, show: Callable[[str, key_store.Keeper], None]) -> Synced:
    """The recovery key is kept nowhere. Until it has been shown, this can be run again."""
    with vault_folder() as folder:
        ledger, old = Ledger(folder / "ledger", _address(applicant)), read_state(folder)
        there = [ledger.envelope(first).digest for first in ledger.commits(ledger.fetch())[:1]]
        if there and not (old and old.stage == "created" and there == [old.vault]):
            raise DevmemError(
                "That remote has a vault already. Use `devmem vault join` or `recover`."
            )
        _require_freedom(folder, applicant, "")
        if there:
            ledger.publish("")
        recovery, keys = Keys(new_secret()), Keys(new_secret())
        roster = Roster(recovery.public, (), (new_secret(),))
        roster = roster.with_device(keys.public, _name(applicant))
        first = ledger.prepare(*seal(Content(FORMAT, "", roster=roster), roster, recovery), "")
        vault = _settle(folder, applicant, first, keys, "created")
        ledger.publish(first.commit)
        show(recovery.secret, vault.state.keeper)
        vault.state.stage = "inside"
        vault.save()
        return exchange(vault)


def join(applicant: Applicant) -> str | None:
    """The code to approve. None if this device is in that vault, which may have moved."""
    with vault_folder() as folder:
        ledger, commits = _reach(folder, applicant)
        if _still_inside(folder, applicant):
            return None
        state, first = _state_to_keep(folder, applicant), ledger.envelope(commits[0])
        if state and state.stage == "joined" and state.vault == first.digest:
            vault = Vault(folder, state)
        else:
            vault = _settle(folder, applicant, first, Keys(new_secret()), "joined")
        ledger.ask_to_join(vault.keys.public)
        return vault.keys.public.code(vault.state.vault)


def recover(applicant: Applicant, typed: str, *, repair: bool) -> Synced:
    recovery = recovery_keys(typed)
    with vault_folder() as folder:
        ledger, commits = _reach(folder, applicant)
        # By its signature, since whoever knows the public half can encrypt to it.
        if not (commits and (first := ledger.envelope(commits[0])).is_from(recovery.public)):
            raise DevmemError(
                "That is not this vault's recovery key, or the vault's first commit was altered. "
                "Nothing was changed."
            )
        if not (vault := _still_inside(folder, applicant)):
            chain, keys = Chain(first.digest, [recovery.secret]), Keys(new_secret())
            with suppress(*[TamperedError] * repair):
                for envelope in ledger.envelopes(commits):
                    chain.accept(envelope)
            roster = chain.roster.with_device(keys.public, _name(applicant))
            sealed = seal(Content(FORMAT, chain.position.digest, roster=roster), roster, recovery)
            vault = _settle(folder, applicant, first, keys, "inside")
            ledger.publish(ledger.prepare(*sealed, chain.position.commit).commit, force=repair)
        return exchange(vault)


def devices() -> tuple[list[Listed], str]:
    """With the vault's own code."""
    with open_vault() as vault:
        roster, name = vault.peek(), vault.state.vault
        states = {vault.keys.public: "this device"}
        states |= dict.fromkeys([*roster.revoked, *vault.state.revoked], "revoked")
        listed = [
            Listed(x.keys.code(name), x.name, states.get(x.keys, "trusted"), x.added)
            for x in roster.devices
        ]
        waiting = _waiting(vault, roster)[:_MOST_LISTED_REQUESTS]
        listed += [Listed(keys.code(name), "", "waiting") for keys in waiting]
        return listed, vault_code(name)


def approve(code: str) -> tuple[Synced, str]:
    """With the code by which that device will know that this is the vault it reached."""
    with open_vault() as vault:
        roster, name = vault.peek(), vault.state.vault
        found = [keys for keys in _waiting(vault, roster) if is_code(code, keys.code(name))]
        if not found:
            raise DevmemError(
                "No waiting device has that code. If you typed what the new device shows, it has "
                "reached another vault, or its request was altered. Nothing was approved."
            )
        synced = exchange(vault, lambda now: now.with_device(found[0], ""))
        vault.ledger.close_request(found[0])
        return synced, vault_code(name)


def find_device(listed: list[Listed], typed: str) -> Listed:
    """By its name, its code or the first group of that."""
    found = [
        each
        for each in listed
        if each.state != "waiting"
        and (typed.casefold() == each.name.casefold() or is_code(typed, each.code, each.code[:4]))
    ]
    found = [each for each in found if each.state != "revoked"] or found[:1]
    if len(found) != 1:
        many = "More than one device has" if found else "No device has"
        raise DevmemError(f"{many} that name or code. `devmem vault devices` lists their codes.")
    if found[0].state == "this device":
        raise DevmemError("That is this device, which would know the new key. Use another one.")
    return found[0]


def revoke(code: str) -> Synced:
    with open_vault() as vault:
        going = {each for each in vault.peek().members if each.code(vault.state.vault) == code}
        return exchange(vault, lambda roster: roster.without(going))


def _reach(folder: Path, applicant: Applicant) -> tuple[Ledger, list[str]]:
    """A device that has synced may name an empty remote, which a repair will then fill."""
    state = _state_to_keep(folder, applicant)
    ledger = Ledger(folder / "ledger", _address(applicant))
    if commits := ledger.commits(ledger.fetch()):
        _require_freedom(folder, applicant, ledger.envelope(commits[0]).digest)
    elif not (state and state.position.commit):
        raise DevmemError("That remote has no vault. `devmem vault init REMOTE` starts one.")
    return ledger, commits


def _state_to_keep(folder: Path, applicant: Applicant) -> State | None:
    return None if applicant.replaces else read_state(folder)


def _require_freedom(folder: Path, applicant: Applicant, wanted: str) -> None:
    state = _state_to_keep(folder, applicant)
    if state and state.stage == "inside" and state.vault != wanted:
        raise DevmemError(
            "This device is in another vault. --replace leaves that, and keeps your memories."
        )


def _still_inside(folder: Path, applicant: Applicant) -> Vault | None:
    state = _state_to_keep(folder, applicant)
    if state is None or state.stage != "inside":
        return None
    state.address = _address(applicant)
    vault = Vault(folder, state)
    vault.save()
    with suppress(NoAccessError):
        vault.peek()
        return vault
    return None


def _settle(folder: Path, applicant: Applicant, first: Envelope, keys: Keys, stage: Stage) -> Vault:
    """The old key goes only once the new one is kept."""
    old = read_state(folder)
    state = State(
        address=_address(applicant),
        vault=first.digest,
        name=_name(applicant),
        recipient=keys.public.recipient,
        keeper=key_store.keep(folder, keys, in_file=applicant.wants_file),
        stage=stage,
    )
    save_state(folder, state)
    if old:
        key_store.drop(folder, old.recipient, old.keeper)
    return Vault(folder, state, keys)


def _waiting(vault: Vault, roster: Roster) -> list[PublicKeys]:
    known = {each.keys for each in roster.devices}
    return [keys for keys in vault.ledger.requests() if keys not in known]


def _name(applicant: Applicant) -> str:
    return one_line((applicant.name or platform.node()).encode(errors="replace").decode(), 60)


def _address(applicant: Applicant) -> str:
    """A folder is named so that it can be found from anywhere."""
    folder = Path(applicant.address).expanduser()
    return str(folder.resolve()) if applicant.address and folder.is_dir() else applicant.address
