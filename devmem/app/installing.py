"""Installing devmem in a repository, and removing it."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, suppress

from msgspec import Struct
from msgspec.structs import replace

from devmem.app.catch_up import catch_up, recording_turn, run_pass, wake
from devmem.app.reconcile import begin
from devmem.app.sharing import ACTIVITY, FETCHING, SharingStatus, sharing_status
from devmem.app.syncing import fetch_on_install
from devmem.app.watching import Registration, register_watcher, terminate
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.base.files import write_atomic
from devmem.base.locks import lock
from devmem.git.notes_ref import delete_notes
from devmem.git.repository import NoRepositoryError, discover
from devmem.integrations.git_hooks import Attachment, GitHooks
from devmem.integrations.wiring.lines import Addition
from devmem.redact.secrets import is_prepared, prepare
from devmem.store.queue import edit_queue, read_queue
from devmem.store.turns import drop_conversations


class Installed(Struct, frozen=True):
    hooks_folder: str
    hooks: Attachment
    to_add_by_hand: tuple[str, ...]
    """Hooks that devmem may not edit, and that do not call it yet."""
    additions: tuple[Addition, ...]
    """For those, and for hooks whose manager will drop our line."""
    has_brain: bool
    sharing: SharingStatus
    fetched: int
    warnings: tuple[str, ...]
    """Of the remote, without which devmem works too."""
    errors: tuple[str, ...]
    watcher: Registration | None = None


def git_hooks(workspace: Workspace) -> GitHooks:
    return GitHooks(workspace.repository, workspace.place.wake_script)


def install(workspace: Workspace) -> Installed:
    """The command says that builds are published, so running it is consent. A repair is not."""
    write_atomic(workspace.place.consent, "")
    return attach_and_catch_up(workspace)


def with_watcher(workspace: Workspace, installed: Installed) -> Installed:
    """The hooks are of use even where there is no service manager."""
    try:
        return replace(installed, watcher=register_watcher(workspace).service)
    except DevmemError as error:
        return replace(installed, errors=(*installed.errors, str(error)))


def attach_and_catch_up(workspace: Workspace) -> Installed:
    place, hooks = workspace.place, git_hooks(workspace)
    if not place.installation.exists():
        begin(workspace)
    attachment = hooks.attach()
    if not is_prepared():
        prepare()  # now, so that the first commit does not pay for compiling the secret rules
    fetched = fetch_on_install(workspace)
    with recording_turn(workspace, 120) as held:
        wake(workspace)  # to index the history
        if held:
            run_pass(workspace)
    errors = read_queue(place).errors
    warnings = tuple(filter(None, (errors.pop(each, None) for each in (ACTIVITY, FETCHING))))
    missing = tuple(each.name for each in hooks.states() if each.state != "attached")
    return Installed(
        hooks_folder=str(hooks.folder),
        hooks=attachment,
        to_add_by_hand=missing,
        additions=tuple(hooks.additions([*missing, *attachment.borrowed])),
        has_brain=workspace.repository.head() is not None and "views" not in errors,
        sharing=sharing_status(workspace),
        fetched=fetched,
        warnings=warnings,
        errors=tuple(text for activity, text in errors.items() if activity != "model"),
    )


def uninstall(workspace: Workspace) -> list[str]:
    """The hooks that were removed. The watcher goes too; builds and settings stay."""
    place = workspace.place
    place.consent.unlink(missing_ok=True)
    for each in _work_trees(workspace):
        terminate(each)
    catch_up(workspace)
    removed = git_hooks(workspace).detach()
    if place.dir.exists():
        with lock(place.recording_lock):
            shutil.rmtree(place.inbox, ignore_errors=True)
            place.installation.unlink(missing_ok=True)
            with edit_queue(place) as queue:
                queue.to_record, queue.left_behind, queue.to_enrich, queue.errors = {}, {}, {}, {}
    return removed


def purge(workspace: Workspace) -> None:
    """After `uninstall`: notes, private data and views. What the team wrote stays."""
    place, repository = workspace.place, workspace.repository
    place.dir.mkdir(exist_ok=True)
    lanes = (place.sharing_lock, place.squashes_lock, place.indexing_lock)
    with ExitStack() as held:
        for file in (*lanes, place.views_lock, place.builds_lock):
            held.enter_context(lock(file, 600))
        delete_notes(repository)
        for each in _work_trees(workspace):
            each.views.remove_views()
    drop_conversations(repository.common_dir)
    shutil.rmtree(place.dir)


def _work_trees(workspace: Workspace) -> Iterator[Workspace]:
    repository = workspace.repository
    for root in {repository.root, *repository.worktree_roots()}:
        with suppress(NoRepositoryError):  # bare, or deleted by hand
            yield Workspace(discover(root))
