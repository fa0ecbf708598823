"""Mends a remote that was rolled back or written to by a stranger, and loses no device's work."""

from contextlib import suppress
from itertools import takewhile

from msgspec.structs import replace

from devmem.app.vault.device import Vault, open_vault
from devmem.app.vault.syncing import exchange
from devmem.app.vault.taking_in import Synced, changes_in, note, take_in
from devmem.base.errors import DevmemError
from devmem.vault.chain import Chain, NoAccessError, TamperedError
from devmem.vault.envelopes import Content


def repair() -> Synced:
    """What is sound on the remote stays. Whoever wrote a part that goes will repair in turn."""
    with open_vault() as vault:
        state, ledger, synced = vault.state, vault.ledger, Synced()
        tip = ledger.fetch()
        ours, theirs = ledger.commits(state.position.commit), ledger.commits(tip)
        pairs = zip(ledger.envelopes(ours), ledger.envelopes(theirs), strict=False)
        shared = sum(takewhile(bool, (one.digest == other.digest for one, other in pairs)))
        chain = vault.chain_from_start(ours + theirs)
        agreed = [chain.accept(each) for each in ledger.envelopes(theirs[:shared])]
        _require_no_feud(vault, ours, theirs, shared)
        chain.distrusted, sound = set(state.revoked), list[Content]()
        with suppress(TamperedError):
            for envelope in ledger.envelopes(theirs[shared:]):
                sound.append(chain.accept(envelope))
        if sound and vault.keys.public not in chain.roster.members:
            raise DevmemError(
                "The remote has gone on from before this device came in. Run `devmem vault join "
                "REMOTE --replace`, which keeps its memories."
            )
        if not (best := chain.position.commit if sound else state.position.commit):
            raise DevmemError("This device has never synced, so it has nothing to repair with.")
        if best != tip:
            ledger.publish(best, force=True)
        if sound:
            undone = _start_from(vault, chain, agreed, ours[shared:])
            take_in(vault, chain, agreed + sound, synced, undone)
        return exchange(vault, synced=synced)


def _start_from(vault: Vault, chain: Chain, agreed: list[Content], lost: list[str]) -> list[str]:
    """What this device has and the remote lost now counts as its own new work.

    Not so what it had from a device that turns out to be revoked. Those files are returned.
    """
    state = vault.state
    state.files = {}
    note(state, changes_in(agreed))
    state.projects = {name: replace(each, names=[]) for name, each in state.projects.items()}
    contents = vault.history()[len(agreed) :] if lost else []
    tainted = changes_in(
        content
        for envelope, content in zip(vault.ledger.envelopes(lost), contents, strict=True)
        if envelope.is_from(*chain.roster.revoked)
    )
    note(state, tainted)
    return list(tainted)


def _require_no_feud(vault: Vault, ours: list[str], theirs: list[str], shared: int) -> None:
    """A third device cannot know which of two that revoked each other is in the right hands."""
    if not vault.state.revoked or shared >= len(ours):
        return
    chain = vault.chain_from_start(ours + theirs)
    with suppress(TamperedError, NoAccessError):
        for envelope in vault.ledger.envelopes(theirs):
            chain.accept(envelope)
    if not chain.position.commit:
        return
    out_there, out_here = chain.roster.revoked, vault.resumed_chain().roster.revoked
    one, other = out_there.keys() - out_here, out_here.keys() - out_there
    if one and other:
        raise DevmemError(
            f"The remote says that {out_there[one.pop()]} is revoked, and this device was told "
            f"that {out_here[other.pop()]} is. Shut the untrusted one out of the remote, and "
            "repair from the other. Then run `devmem vault join REMOTE --replace` here."
        )
