"""The vault as git has it: a branch with one envelope a commit, and a branch for each request."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from devmem.base.errors import DevmemError
from devmem.git.history import is_ancestor
from devmem.git.objects import Objects
from devmem.git.ref_locks import clear_abandoned_lock
from devmem.git.remote import remote_at
from devmem.git.repository import Repository
from devmem.vault.envelopes import Envelope
from devmem.vault.keys import PublicKeys

BRANCH = "refs/heads/devmem-vault"
_LARGEST_ENVELOPE, _LARGEST_OTHER_FILE = 64 << 20, 512
_COPIES = "refs/copies/devmem-vault"
_ENVELOPE, _SIGNATURE, _REQUEST = "envelope.age", "envelope.sig", "request.json"
_PATIENCE_SECONDS = 20


class Ledger:
    def __init__(self, folder: Path, address: str) -> None:
        self._repository = repository = Repository(folder, folder / ".git", folder / ".git")
        repository.git.adjust(
            ("core.compression=0", "pack.window=0"),  # ciphertext does not shrink
            {"GIT_DEFAULT_REF_FORMAT": "files"},  # a lock that is left in a reftable would stay
        )
        if not (repository.git_dir / "HEAD").exists():
            folder.mkdir(parents=True, exist_ok=True)
            repository.git.run("init", "--quiet", "--template=")
        for refs in ("refs/**/*", "packed-refs"):
            clear_abandoned_lock(repository, refs)
        # Nobody is there to type a password unless there is a terminal.
        patience = None if sys.stdin and sys.stdin.isatty() else _PATIENCE_SECONDS
        self._remote = remote_at(repository, "the vault", address, patience)
        self._refs: dict[str, str] = {}

    def fetch(self) -> str | None:
        """The tip."""
        self._remote.fetch([f"+{BRANCH}*:{_COPIES}*"], f"{_COPIES}*", prune=True)
        self._refs = self._repository.refs(f"{_COPIES}*")
        return self._refs.get(_COPIES)

    def leads_to(self, tip: str, commit: str) -> bool:
        return tip == commit or is_ancestor(self._repository, commit, tip)

    def commits(self, tip: str | None, after: str = "") -> list[str]:
        """Oldest first."""
        if not tip or tip == after:
            return []
        walk = ("rev-list", "--reverse", "--first-parent", f"{after}..{tip}" if after else tip)
        return self._repository.git.run(*walk, "--").split()

    def envelope(self, commit: str) -> Envelope:
        (found,) = self.envelopes([commit])
        return found

    def envelopes(self, commits: Iterable[str]) -> Iterator[Envelope]:
        """One at a time: until each is checked, they may be a stranger's, and fill the memory."""
        with Objects(self._repository) as objects:
            for each in commits:
                sealed = _read(objects, each, _ENVELOPE, _LARGEST_ENVELOPE)
                yield Envelope(each, sealed, _read(objects, each, _SIGNATURE))

    def prepare(self, sealed: bytes, signature: bytes, parent: str) -> Envelope:
        commit = self._commit({_ENVELOPE: sealed, _SIGNATURE: signature}, parent)
        return Envelope(commit, sealed, signature)

    def publish(self, commit: str, *, force: bool = False) -> None:
        """Git takes it only on top of the tip, so all devices agree on one order.

        With no commit, the branch is deleted.
        """
        self._remote.push("+" * force + commit, BRANCH)

    def requests(self) -> list[PublicKeys]:
        """As of the last fetch. Anyone who can write to the remote can make one."""
        found = []
        with Objects(self._repository) as objects:
            for commit in (commit for ref, commit in self._refs.items() if ref != _COPIES):
                request = _read(objects, commit, _REQUEST)
                with suppress(msgspec.DecodeError, UnicodeDecodeError):
                    found.append(msgspec.json.decode(request, type=PublicKeys))
        return found

    def ask_to_join(self, keys: PublicKeys) -> None:
        self._remote.push(self._commit({_REQUEST: msgspec.json.encode(keys)}, ""), _asking(keys))

    def close_request(self, keys: PublicKeys) -> None:
        with suppress(DevmemError):  # one that stays is passed over
            self._remote.push("", _asking(keys))

    def _commit(self, files: Mapping[str, bytes], parent: str) -> str:
        """With no name, time or message."""
        head = "commit refs/heads/next\nmark :1\ncommitter devmem <> 0 +0000\ndata 0\n"
        head += f"from {parent}\n" * bool(parent) + "deleteall\n"
        bodies = (
            b"M 644 inline %b\ndata %d\n%b\n" % (name.encode(), len(content), content)
            for name, content in files.items()
        )
        stream = b"".join([head.encode(), *bodies, b"\nget-mark :1\n"])
        return self._repository.git.run("fast-import", "--quiet", "--force", stdin=stream).strip()


def _asking(keys: PublicKeys) -> str:
    return f"{BRANCH}-join-{keys.signer.hex()[:12]}"


def _read(objects: Objects, commit: str, name: str, limit: int = _LARGEST_OTHER_FILE) -> bytes:
    blob = objects.resolve(f"{commit}:{name}")
    return (blob and objects.read(blob, limit)) or b""
