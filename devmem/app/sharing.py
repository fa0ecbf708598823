"""When to exchange notes with the remote. The state of the refs says so, whoever woke us."""

from contextlib import suppress
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from devmem.app.failures import reporting, set_failure
from devmem.app.workspace import Workspace
from devmem.base.locks import try_lock
from devmem.base.text import counted
from devmem.git.notes_ref import NOTES_REF
from devmem.git.remote import Remote, find_remote
from devmem.sharing.exchange import Exchange, Publish
from devmem.sharing.offering import Offer
from devmem.store.journal import log
from devmem.store.queue import Shared, edit_queue, read_queue

ACTIVITY, FETCHING = "sharing", "fetching"


class SharingStatus(Struct, frozen=True):
    remote: str | None
    """None if the repository has no remote of the name that is set."""
    publishes: bool
    unshared: int
    """Builds of pushed commits that the remote lacks."""


def may_publish(workspace: Workspace) -> bool:
    return workspace.settings.share and workspace.place.consent.exists()


def sharing_status(workspace: Workspace) -> SharingStatus:
    ends = remote_ends(workspace)
    publishes = bool(ends) and may_publish(workspace)
    unshared = Offer(ends[1], workspace.place).expected() if ends and publishes else ()
    return SharingStatus(ends[0].name if ends else None, publishes, len(unshared))


def remote_ends(workspace: Workspace) -> tuple[Remote, Remote] | None:
    settings = workspace.settings
    return find_remote(workspace.repository, settings.remote, settings.sync_timeout)


def is_due(workspace: Workspace) -> bool:
    """After a push or a fetch, or when there is more to publish than at the last attempt."""
    if not workspace.place.installation.exists():
        return False
    last = read_queue(workspace.place).shared
    now = _state(workspace, last)
    if now == last:
        return False
    ends = remote_ends(workspace)
    if ends and (now.refs != last.refs or _owed(workspace, ends) not in ("", last.owed)):
        return True
    with edit_queue(workspace.place) as queue:
        if queue.shared == last:
            queue.shared = now
    if not ends:
        set_failure(workspace.place, ACTIVITY, None)
    return False


def outwait_push(workspace: Workspace) -> None:
    from devmem.sharing.pushes import outwait_pushes  # psutil is slow to import

    repository = workspace.repository
    if outwait_pushes([repository.root, *repository.worktree_roots()]):
        with edit_queue(workspace.place) as queue:
            queue.pushes += 1


def share(workspace: Workspace) -> bool:
    """Whether notes came. If another process is at it, that one sees to our work too."""
    place, exchange = workspace.place, Exchange(workspace.place)
    while is_due(workspace):
        with try_lock(place.sharing_lock, 1) as held:
            if not held:
                break
            if is_due(workspace):
                publish: Publish = "builds" if may_publish(workspace) else "nothing"
                with reporting(place, ACTIVITY):
                    exchange_with_own_remote(workspace, remote_ends(workspace), publish, exchange)
    return bool(exchange.fetched)


def exchange_with_own_remote(
    workspace: Workspace,
    ends: tuple[Remote, Remote] | None,
    publish: Publish,
    exchange: Exchange,
) -> None:
    """Needs the sharing lock. Failed or not, the attempt is remembered, so that nothing spins."""
    place = workspace.place
    attempt = _state(workspace, read_queue(place).shared)
    try:
        if ends:
            attempt = replace(attempt, owed=_owed(workspace, ends))
            exchange.run(*ends, publish)
    finally:
        with edit_queue(place) as queue:
            queue.shared = attempt
        _report(workspace, exchange)


def _report(workspace: Workspace, exchange: Exchange) -> None:
    place, name = workspace.place, workspace.settings.remote
    sent = exchange.published + exchange.withdrawn
    if exchange.fetched or sent:
        log(place, f"Fetched {exchange.fetched} and published {sent} with {name}")
    if exchange.unreadable is not None:
        reason = next(iter(exchange.unreadable.values()), None)
        count = counted(len(exchange.unreadable), "note")
        set_failure(place, FETCHING, reason and f"Passed over {count} of {name}. {reason}")


def _state(workspace: Workspace, last: Shared) -> Shared:
    repository, name = workspace.repository, workspace.settings.remote
    refs = repository.refs(NOTES_REF, f"refs/remotes/{name}/")
    notes, fetches = refs.pop(NOTES_REF, ""), []
    for git_dir in repository.heads().values():
        with suppress(FileNotFoundError):  # a pull that brings no commit may still bring notes
            fetches.append((git_dir / "FETCH_HEAD").stat().st_mtime_ns)
    pushes = read_queue(workspace.place).pushes
    facts = (name, refs, max(fetches, default=0), pushes, may_publish(workspace))
    return replace(last, refs=_digest(facts), notes=notes)


def _owed(workspace: Workspace, ends: tuple[Remote, Remote]) -> str:
    """A digest of what either side lacks, as far as we know without asking. Empty for nothing."""
    source, target = ends
    offer = Offer(target, workspace.place)
    behind = (offer if source is target else Offer(source, workspace.place)).behind
    expected = offer.expected() if may_publish(workspace) else {}
    return _digest((expected, behind)) if expected or behind else ""


def _digest(value: object) -> str:
    return sha256(repr(value).encode(errors="replace")).hexdigest()[:16]
