"""Talking to a remote: the only use of the network by git that devmem makes."""

import re
import subprocess
from collections.abc import Iterable
from tempfile import TemporaryFile

from msgspec import Struct
from msgspec.structs import replace

from devmem.base.errors import DevmemError
from devmem.base.process import DETACHED, kill_with_children
from devmem.git.gateway import decode
from devmem.git.repository import Repository

# Under another name, the remote's refspecs, filter and mirror setting do not apply to us.
_ALIAS = "devmem-sharing"
_TRANSPORT_KEYS = "uploadpack|receivepack|proxy|proxyauthmethod|vcs|serveroption"
_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",  # empty, it also turns off core.askPass
    "SSH_ASKPASS": "false",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
_TRANSFER_PATIENCE = 15
_FETCH = (
    *("fetch", "--quiet", "--no-tags", "--no-recurse-submodules"),
    *("--no-write-fetch-head", "--no-auto-gc", "--no-write-commit-graph"),
)
_PUSH = ("push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed")
_NEEDS_LOGIN = re.compile(r"could not read (?:Username|Password)|Permission denied \(|Host key")


class RemoteError(DevmemError):
    pass


class RejectedError(RemoteError):
    """The remote was reached, and did not take the push."""


class Remote(Struct, frozen=True):
    repository: Repository
    name: str
    url: str
    notes_ref: str
    """Our copy of its notes."""
    config: tuple[str, ...]
    timeout: float | None
    """Seconds to wait for an answer. None where the user is there, and may be prompted."""

    @property
    def _by_hand(self) -> str:
        command = "devmem sync" if self.notes_ref else "devmem vault sync"
        return f"`{command}` in a terminal can ask for credentials."

    def list_refs(self) -> dict[str, str]:
        rows = re.findall(r"(?m)^(\w+)\t(.+)$", self._run("reach", ["ls-remote", _ALIAS], 1))
        return {ref: commit for commit, ref in rows}

    def fetch(self, refspecs: Iterable[str], known: str, *, prune: bool = False) -> None:
        """Only commits of the refs that match `known` are named to the remote."""
        options = ("--prune" if prune else "--no-prune", f"--negotiation-tip={known}")
        self._run("fetch from", [*_FETCH, *options, _ALIAS, *refspecs])

    def fetch_branches(self, names: Iterable[str]) -> None:
        """Their commits alone. No ref moves."""
        self.fetch(names, known=f"refs/remotes/{self.name}/*")

    def tracking_branches(self) -> dict[str, str]:
        """As of the user's last fetch, by their names on the remote."""
        prefix = f"refs/remotes/{self.name}/"
        tips = self.repository.refs(prefix)
        return {f"refs/heads/{ref.removeprefix(prefix)}": tip for ref, tip in tips.items()}

    def push(self, commit: str, ref: str) -> None:
        self._run("publish to", [*_PUSH, "--recurse-submodules=no", _ALIAS, f"{commit}:{ref}"])

    def _run(self, action: str, arguments: list[str], patience: int = _TRANSFER_PATIENCE) -> str:
        timeout = self.timeout and self.timeout * patience
        environment = self.repository.git.online_environment() | (_NO_PROMPTS if timeout else {})
        # Files, because an ssh that stays for later connections would hold a pipe open.
        with TemporaryFile() as output, TemporaryFile() as errors:
            process: subprocess.Popen[bytes] = subprocess.Popen(
                self.repository.git.command(*arguments, config=self.config),
                cwd=self.repository.root,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                **(DETACHED if timeout else {}),
            )
            try:
                process.wait(timeout)
            except subprocess.TimeoutExpired:
                cause = f"it timed out after {timeout:g} s. {self._by_hand}"
                raise RemoteError(f"Could not {action} {self.name}: {cause}") from None
            finally:
                if timeout and process.returncode is None:
                    kill_with_children(process)
            output.seek(0)
            errors.seek(0)
            said, complaint = decode(output.read()), decode(errors.read(20_000))
        if not process.returncode:
            return said
        rejection = re.search(r"(?m)^!\t.*\t(.*)", said)
        cause = _cause(complaint, rejection[1] if rejection else "")
        hint = f" {self._by_hand}" if timeout and _NEEDS_LOGIN.search(complaint) else ""
        error = RejectedError if rejection else RemoteError
        raise error(f"Could not {action} {self.name}: {cause}.{hint}")


def remote_names(repository: Repository) -> list[str]:
    return repository.git.run("remote").splitlines()


def find_remote(
    repository: Repository, name: str, timeout: float | None
) -> tuple[Remote, Remote] | None:
    """Where git fetches from under that name, and where it pushes to: mostly the same."""
    git = repository.git
    url = git.ask("remote", "get-url", "--", name)
    if not url:
        return None
    push_urls = git.run("remote", "get-url", "--push", "--all", "--", name).splitlines()
    listing = git.ask("config", "-z", "--get-regexp", rf"^remote\..*\.({_TRANSPORT_KEYS})$") or ""
    transport = re.findall(rf"(?:^|\0)remote\.{re.escape(name)}\.(\w+)\n([^\0]*)", listing)

    def at(address: str, copy: str) -> Remote:
        remote = remote_at(repository, name, address, timeout, transport)
        return replace(remote, notes_ref=f"refs/devmem/{name}/{copy}")

    source = at(url, "notes")
    return source, source if url in push_urls else at(push_urls[0], "pushed-notes")


def remote_at(
    repository: Repository,
    name: str,
    address: str,
    timeout: float | None,
    transport: Iterable[tuple[str, str]] = (),
) -> Remote:
    keys = [("url", address), ("pushurl", address), *transport]
    config = [f"remote.{_ALIAS}.{key}={value}" for key, value in keys]
    config += ["push.pushOption=", "push.negotiate=false"]
    config += ["credential.interactive=false"] * bool(timeout)
    return Remote(repository, name, address, "", (*config,), timeout)


def _cause(complaint: str, rejection: str) -> str:
    """The server's or ssh's own words come first, and git's general ones after."""
    lines = (re.sub(r"^(?:(?:remote|fatal|error): *)+", "", each) for each in complaint.split("\n"))
    noise = ("hint:", "warning:", "Warning:", "failed to push some refs", "Please make", "and the ")
    told = [line.strip(" .\r") for line in lines if line.strip() and not line.startswith(noise)]
    text = "; ".join(filter(None, [*told[:3], rejection])) or "git gave no reason"
    return re.sub(r"://[^/@\s]*@", "://", text)[:350]
