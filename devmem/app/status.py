"""The state of devmem in a repository. Reading it changes nothing."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from msgspec import Struct

from devmem.app.connecting import PARTS, connections
from devmem.app.drafts.listing import current_drafts
from devmem.app.file_map import State, state
from devmem.app.indexing import use_index
from devmem.app.installing import git_hooks
from devmem.app.model import LimitReachedError, endpoint_of
from devmem.app.reconcile import find_new_commits
from devmem.app.sharing import SharingStatus, sharing_status
from devmem.app.watching import WatcherStatus, watcher_status
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.git.history import read_commits
from devmem.git.notes_ref import note_blobs, notes_tip
from devmem.git.repository import is_rebasing
from devmem.integrations.git_hooks import HookState
from devmem.providers.catalog import PROVIDERS
from devmem.providers.exchange import ProviderError
from devmem.providers.urls import origin
from devmem.search.history.querying import progress
from devmem.store.catalog import read_catalog
from devmem.store.inbox import read_inbox
from devmem.store.queue import Queue, read_queue
from devmem.store.usage import Spent


class Status(Struct, frozen=True):
    installed: bool
    hooks: bool
    """Whether every commit wakes the worker."""
    hook_states: list[HookState]
    builds: int
    provider: str
    model: str | None
    server: str | None
    """Where diffs go."""
    pending: int
    """Commits that wait for a build or for the model."""
    unrecorded: int
    awaiting_model: int
    unindexed: int
    """Commits that search does not cover yet."""
    is_rebasing: bool
    sharing: SharingStatus
    today: Spent
    max_calls: int | None
    errors: dict[str, str]
    last_error: str | None
    file_map: State
    drafts: int
    agents: dict[str, list[str]]
    """The parts of devmem that each is connected to."""
    watcher: WatcherStatus


def read_status(workspace: Workspace) -> Status:
    repository, settings = workspace.repository, workspace.settings
    queue, states = read_queue(workspace.place), git_hooks(workspace).states()
    tip = notes_tip(repository)
    noted = note_blobs(repository, tip) if tip else {}
    unrecorded, errors = unrecorded_commits(workspace, queue, noted), errors_in(workspace, queue)
    model = server = None
    if settings.provider != "none":
        model = settings.model or PROVIDERS[settings.provider].default_model or None
        with suppress(ProviderError):  # it is among the errors
            server = origin(url) if (url := endpoint_of(settings).base_url) else None
    return Status(
        installed=workspace.place.installation.exists(),
        hooks=all(each.state == "attached" for each in states),
        hook_states=states,
        builds=count_builds(workspace, noted),
        provider=settings.provider,
        model=model,
        server=server,
        pending=len(unrecorded.union(queue.open_jobs())),
        unrecorded=len(unrecorded),
        awaiting_model=len(queue.open_jobs()),
        unindexed=_unindexed(workspace),
        is_rebasing=is_rebasing(repository.git_dir),
        sharing=sharing_status(workspace),
        today=workspace.allowance.spent(),
        max_calls=settings.max_calls,
        errors=errors,
        last_error=next(reversed(errors.values()), None),
        file_map=state(workspace),
        agents=_agents(workspace),
        drafts=len(current_drafts(workspace)),
        watcher=watcher_status(workspace),
    )


def count_builds(workspace: Workspace, noted: Collection[str] | None = None) -> int:
    """Without those that were withdrawn. Where none was, `noted` saves reading every note."""
    if noted is not None and not workspace.place.erasure.exists():
        return len(noted)
    cards = read_catalog(workspace.repository, workspace.place).cards
    return sum(not (card.data and card.data.withdrawn) for card in cards.values())


def unrecorded_commits(workspace: Workspace, queue: Queue, noted: Iterable[str]) -> set[str]:
    named = {commit for letter in read_inbox(workspace.place) for commit in letter.made}
    named |= queue.to_record.keys() | find_new_commits(workspace, queue).commits.keys()
    return {commit.id for commit in read_commits(workspace.repository, named.difference(noted))}


def errors_in(workspace: Workspace, queue: Queue) -> dict[str, str]:
    """By activity: the workers' own, and whatever keeps the model from working now."""
    errors, settings = dict(queue.errors), workspace.settings
    if failures := [job.failure for job in queue.to_enrich.values() if job.failure]:
        errors.setdefault("model", failures[-1])
    if settings.provider != "none":
        try:
            endpoint_of(settings)
        except ProviderError as error:
            errors["model"] = str(error)
        if queue.open_jobs() and workspace.allowance.is_used_up():
            errors["model"] = str(LimitReachedError(settings.max_calls))
    return errors


def _agents(workspace: Workspace) -> dict[str, list[str]]:
    agents: dict[str, dict[str, None]] = {}
    for each in (each for each in connections(workspace.repository) if not each.unreadable):
        agents.setdefault(each.agent, {})[PARTS[each.part]] = None
    return {agent: list(parts) for agent, parts in agents.items()}


def _unindexed(workspace: Workspace) -> int:
    if workspace.place.history_index.exists():
        with suppress(DevmemError):  # the worker's own report of it is among the errors
            return use_index(workspace, progress)[0]
    return 0
