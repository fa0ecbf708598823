"""The worker's lanes: recording, sharing, indexing and model calls. Each takes one process.

A process that finds a lane taken leaves its work to the holder. So a holder looks for work
once more after letting go, and nothing falls between the two.
"""

import time
from contextlib import suppress
from pathlib import Path

from devmem.base.locks import try_lock
from devmem.git.repository import discover, is_rebasing
from devmem.git.uncommitted import UnfinishedOperationError
from devmem.store.inbox import discard, read_inbox
from devmem.store.place import Place

_REBASE_GRACE_SECONDS = 20


def work(place: Place) -> None:
    try:
        wanted = [(each.root, each.git_dir) for each in reversed(read_inbox(place))]
        # Turned away by `install`, which is writing the first brain, we start on the index.
        if _record(place) or not place.history_index.exists():
            _map_files(place, wanted)
            _index(place, wanted)
            _consult_model(place)
            _expire_prompts()
    except Exception as error:
        from devmem.app.failures import failure_text, set_failure

        set_failure(place, "recording", failure_text(error))


def draft(place: Place) -> None:
    """For the watcher of the work tree that we were started in."""
    from devmem.app.drafts.making import record_draft
    from devmem.app.failures import reporting
    from devmem.app.watching import log_watching
    from devmem.app.workspace import Workspace

    repository = discover(Path.cwd())
    with reporting(place, "drafting"), suppress(UnfinishedOperationError):
        workspace = Workspace(repository)
        drafted = record_draft(workspace, "watcher")
        for line in [drafted.outcome, *drafted.remarks[:3]] if drafted.build else ():
            log_watching(workspace, line)
    _map_files(place, [(repository.root, repository.git_dir)])
    _consult_model(place)


def exchange_notes(place: Place, *, after_push: bool) -> None:
    """The sharing lane, for the work tree that we were started in."""
    from devmem.app.failures import failure_text, set_failure
    from devmem.app.sharing import ACTIVITY, outwait_push, share
    from devmem.app.workspace import Workspace

    try:
        repository = discover(Path.cwd())
        if after_push:
            outwait_push(Workspace(repository))
        workspace = Workspace(repository)  # with the settings as they are by now
        while share(workspace):  # what came may revise a note of ours, which then has to go out
            _index(place, [(repository.root, repository.git_dir)])
    except Exception as error:
        set_failure(place, ACTIVITY, failure_text(error))


def hand_over(place: Place) -> None:
    """Our work tree is gone, as one often is just after its push. Another takes up the work."""
    from devmem.app.catch_up import nearest_workspace, wake
    from devmem.store.queue import edit_queue

    if place.installation.exists() and (workspace := nearest_workspace(place, ())):
        with edit_queue(place) as queue:
            queue.pushes += 1  # or the exchange that failed would not be tried again
        wake(workspace)


def _record(place: Place) -> bool:
    """False if another process has the lane. It will see to the model as well."""
    while letters := read_inbox(place):
        if not _outwait_rebase(place, letters[-1].git_dir):
            return False
        with try_lock(place.recording_lock) as held:
            if not held:
                return False
            # Imported here, so that a burst of commits starts processes that cost little.
            from devmem.app.catch_up import nearest_workspace, run_pass

            workspace = nearest_workspace(place, [(x.root, x.git_dir) for x in reversed(letters)])
            if workspace and (place.installation.exists() or read_inbox(place)):
                run_pass(workspace)
            discard(letters)
    return True


def _outwait_rebase(place: Place, git_dir: Path) -> bool:
    """A rebase calls its last hook before it clears up. False if another process is waiting."""
    if not is_rebasing(git_dir):
        return True
    with try_lock(place.rebase_lock) as held:
        deadline = time.monotonic() + _REBASE_GRACE_SECONDS
        while held and is_rebasing(git_dir) and time.monotonic() < deadline:
            time.sleep(0.03)
        return held


def _index(place: Place, wanted: list[tuple[Path, Path]]) -> None:
    from devmem.app.catch_up import nearest_workspace
    from devmem.app.failures import reporting
    from devmem.app.indexing import update_index
    from devmem.app.squashes import follow_up

    is_wanted = place.installation.exists() or place.history_index.exists()
    if is_wanted and (workspace := nearest_workspace(place, wanted)):
        follow_up(workspace, patience=1)
        with reporting(place, "indexing"):
            update_index(workspace)


def _map_files(place: Place, wanted: list[tuple[Path, Path]]) -> None:
    from devmem.app.catch_up import workspace_at
    from devmem.app.file_map import keep_fresh

    for workspace in filter(None, (workspace_at(place, *each) for each in set(wanted))):
        keep_fresh(workspace)


def _expire_prompts() -> None:
    """The capture hooks do so too, but they may have been removed."""
    from devmem.store.turns import expire_conversations

    expire_conversations()


def _consult_model(place: Place) -> None:
    from devmem.app.catch_up import has_model_work

    while has_model_work(place):
        with try_lock(place.model_lock) as held:
            if not held:
                return
            from devmem.app.enriching import enrich_next

            while has_model_work(place):
                enrich_next(place)
