"""Exchanging notes in the foreground."""

from msgspec import Struct

from devmem.app.catch_up import recording_turn, run_pass, share_soon, wake
from devmem.app.failures import failure_text, reporting, set_failure
from devmem.app.sharing import ACTIVITY, exchange_with_own_remote, remote_ends
from devmem.app.squashes import follow_up
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.base.locks import lock
from devmem.git.remote import RemoteError, find_remote, remote_names
from devmem.sharing.exchange import Exchange, Publish

_PATIENCE_SECONDS = 600


class Synced(Struct, frozen=True):
    remote: str
    fetched: int
    published: int
    withdrawn: int
    unreadable: list[str]
    error: str | None = None


def sync(workspace: Workspace, name: str | None, *, fetch_only: bool, may_prompt: bool) -> Synced:
    place, settings = workspace.place, workspace.settings
    name = name or settings.remote
    ends = find_remote(workspace.repository, name, None if may_prompt else settings.sync_timeout)
    if ends is None:
        names = ", ".join(remote_names(workspace.repository))
        remedy = f"It has {names}." if names else "Add one with `git remote add`."
        raise DevmemError(f"This repository has no remote called {name!r}. {remedy}")
    place.dir.mkdir(exist_ok=True)
    with recording_turn(workspace, _PATIENCE_SECONDS) as held:
        if held:
            run_pass(workspace, will_share=True)
    # What was published before `share` was turned off can still be taken back.
    publish: Publish = "nothing" if fetch_only else "builds" if settings.share else "withdrawals"
    exchange, error, is_full = Exchange(place), None, name == settings.remote and not fetch_only
    with lock(place.sharing_lock, _PATIENCE_SECONDS):
        try:
            if is_full:
                exchange_with_own_remote(workspace, ends, publish, exchange)
            else:
                exchange.run(*ends, publish)
        except RemoteError as failure:
            error = failure_text(failure)
        if is_full:
            set_failure(place, ACTIVITY, error)
    follow_up(workspace, _PATIENCE_SECONDS)
    share_soon(workspace)  # for what that revised, and for any worker that we turned away
    if exchange.fetched and place.installation.exists():
        wake(workspace)  # for the index
    reasons = list((exchange.unreadable or {}).values())
    return Synced(name, exchange.fetched, exchange.published, exchange.withdrawn, reasons, error)


def fetch_on_install(workspace: Workspace) -> int:
    """How many builds came. A failure is left for `status`, and for the next push or pull."""
    exchange = Exchange(workspace.place)
    with (
        lock(workspace.place.sharing_lock, _PATIENCE_SECONDS),
        reporting(workspace.place, ACTIVITY),
    ):
        exchange_with_own_remote(workspace, remote_ends(workspace), "nothing", exchange)
    return exchange.fetched
