"""This device's hold on its vault: its state, its keys and its copy of the remote."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from devmem.app.vault.state import State, read_state, save_state
from devmem.base.errors import DevmemError
from devmem.base.locks import lock
from devmem.base.paths import home
from devmem.vault import key_store
from devmem.vault.chain import Chain, NoAccessError, TamperedError, secrets_given
from devmem.vault.envelopes import Content, Roster
from devmem.vault.keys import Keys, is_code, vault_code
from devmem.vault.ledger import Ledger


class Vault:
    """Whoever has one holds the vault's lock."""

    def __init__(self, folder: Path, state: State, keys: Keys | None = None) -> None:
        self.folder, self.state = folder, state
        self.keys = keys or key_store.fetch(folder, state.recipient, state.keeper)
        self.ledger = Ledger(folder / "ledger", state.address)

    def save(self) -> None:
        save_state(self.folder, self.state)

    def save_position(self, chain: Chain) -> None:
        self.state.position = chain.position
        self.state.revoked.update(chain.roster.revoked)
        self.save()

    def peek(self) -> Roster:
        """The devices as they are now. It changes no memory."""
        return self.follow(self.ledger.fetch())[0].roster

    def follow(self, tip: str | None) -> tuple[Chain, dict[str, Content]]:
        """What is new, by each envelope's digest. All is checked before any of it is used."""
        known = self.state.position.commit
        if tip is None or (known and not self.ledger.leads_to(tip, known)):
            raise TamperedError(
                "The remote has been rolled back or rewritten: it lacks what this device has seen."
            )
        commits = self.ledger.commits(tip, after=known)
        chain = self.resumed_chain() if known else self.chain_from_start(commits)
        contents = {each.digest: chain.accept(each) for each in self.ledger.envelopes(commits)}
        if self.keys.public not in chain.roster.members:
            raise NoAccessError("This device is not among the vault's. Run `devmem vault join`.")
        return chain, contents

    def history(self) -> list[Content]:
        """All that this device has read before."""
        commits = self.ledger.commits(self.state.position.commit)
        return list(map(self.chain_from_start(commits).accept, self.ledger.envelopes(commits)))

    def chain_from_start(self, commits: list[str]) -> Chain:
        """With the keys that any of those commits gives to this device."""
        secrets = secrets_given(self.ledger.envelopes(commits), self.keys)
        if not secrets:
            code = self.keys.public.code(self.state.vault)
            raise NoAccessError(
                "This device is not approved yet. On one that is, run "
                f"`devmem vault approve {code}`."
            )
        return Chain(self.state.vault, [*secrets, self.keys.secret])

    def resumed_chain(self) -> Chain:
        position = self.state.position
        with_roster = self.ledger.envelope(position.roster_commit)
        chain = Chain.resumed(self.state.vault, self.keys, position, with_roster)
        chain.distrusted = set(self.state.revoked)
        return chain


@contextmanager
def vault_folder() -> Iterator[Path]:
    folder = home() / "vault"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with lock(folder / "vault.lock", 600):
        yield folder


@contextmanager
def open_vault(confirmation: str = "") -> Iterator[Vault]:
    with vault_folder() as folder:
        state = read_state(folder)
        if state is None or state.stage == "created":
            raise DevmemError(
                "There is no vault here. Run `devmem vault init REMOTE` on your first machine, "
                "and `devmem vault join REMOTE` on the others."
            )
        vault = Vault(folder, state)
        if state.stage == "joined":
            _confirm(vault, confirmation)
        yield vault


def _confirm(vault: Vault, typed: str) -> None:
    """Whoever controls the remote could have shown us a vault of theirs, and approved us."""
    if not typed:
        vault.peek()
        raise DevmemError(
            "Run the command that `vault approve` printed on your other device: "
            "`devmem vault sync --confirm CODE`. `vault devices` shows it there again."
        )
    if not is_code(typed, vault_code(vault.state.vault)):
        raise DevmemError(
            "That is not the code of the vault that this device reached. If you typed it right, "
            "someone has put another vault on the remote. Nothing was sent."
        )
    vault.state.stage = "inside"
    vault.save()
