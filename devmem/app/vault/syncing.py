"""One exchange with the vault: read what is new, merge it, and write what it lacks."""

from collections.abc import Callable

from msgspec.structs import replace

from devmem.app.vault.device import Vault, open_vault
from devmem.app.vault.shelves import Shelves
from devmem.app.vault.taking_in import Lacking, Synced, changes_in, note, take_in
from devmem.app.vault.versions import Changes, kind_of
from devmem.base.files import read_text, write_atomic
from devmem.base.paths import home
from devmem.git.remote import RejectedError
from devmem.vault.chain import Chain
from devmem.vault.envelopes import FORMAT, Content, Roster, seal

Amendment = Callable[[Roster], Roster]
_ATTEMPTS = 8
_BATCH_CHARACTERS = 3 << 20  # with the file that passes it, this is still padded to only 4 MB


def sync(confirmation: str = "") -> Synced:
    with open_vault(confirmation) as vault:
        return exchange(vault)


def exchange(
    vault: Vault, amend: Amendment = lambda roster: roster, synced: Synced | None = None
) -> Synced:
    """`amend` changes the devices, and may be asked again if another device was quicker."""
    synced, tip = synced or Synced(), vault.ledger.fetch()
    for attempt in range(1, _ATTEMPTS + 1):
        chain, news = _read(vault, tip)
        lacking = take_in(vault, chain, news, synced)
        # After a rollback the vault may not know of a revocation that this device does.
        roster = amend(chain.roster).without(vault.state.revoked)
        try:
            _send(vault, chain, lacking, roster.named(vault.keys.public, vault.state.name), synced)
            break
        except RejectedError:
            tip = vault.ledger.fetch()
            if tip == chain.position.commit or attempt == _ATTEMPTS:
                raise
    return synced


def _read(vault: Vault, tip: str | None) -> tuple[Chain, list[Content]]:
    state = vault.state
    chain, contents = vault.follow(tip)
    # A push may have gone through without our learning so. That is no other device's edit.
    if own := contents.get(read_text(vault.folder / "pending") or ""):
        note(state, changes_in([own]))
    lost = Shelves(home(), state.projects).lost(state.files, state.markers)
    for identity in lost:
        del state.files[identity]
    return chain, [*(vault.history() if lost else ()), *contents.values()]


def _send(vault: Vault, chain: Chain, lacking: Lacking, roster: Roster, synced: Synced) -> None:
    state, projects = vault.state, lacking.projects
    for batch in _batches(lacking.files) or [{}] * bool(projects or roster != chain.roster):
        files = {v.path if v else identity: v.text if v else None for identity, v in batch.items()}
        new_roster = roster if roster != chain.roster else None
        content = Content(FORMAT, chain.position.digest, files, projects, new_roster)
        envelope = vault.ledger.prepare(*seal(content, roster, vault.keys), chain.position.commit)
        write_atomic(vault.folder / "pending", envelope.digest, durable=True)
        vault.ledger.publish(envelope.commit)
        chain.accept(envelope)
        note(state, batch)
        for name, names in projects.items():
            state.projects[name] = replace(state.projects[name], names=names)
        projects = {}
        vault.save_position(chain)
        synced.sent += synced.count(batch)


def _batches(changes: Changes) -> list[Changes]:
    """Tombstones first, so that no deletion arrives without its own."""
    batches, room = list[Changes](), 0
    for identity in sorted(changes, key=lambda each: kind_of(each) != "forgotten"):
        version = changes[identity]
        if room <= 0:
            batches, room = [*batches, {}], _BATCH_CHARACTERS
        batches[-1][identity] = version
        room -= len(identity) + len(version.text if version else "")
    return batches
