"""What is wrong, and how to mend it."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from devmem.app.catch_up import recording_turn
from devmem.app.connecting import PARTS, command_for, connections
from devmem.app.doctor_indexes import damaged_docs, faulty_indexes
from devmem.app.installing import attach_and_catch_up, git_hooks
from devmem.app.memory.library import Library, consult
from devmem.app.memory.space import Space
from devmem.app.status import errors_in, unrecorded_commits
from devmem.app.waiting import wait
from devmem.app.workspace import Workspace, settings_file
from devmem.base.errors import DevmemError
from devmem.base.process import PYTHON_FLAGS
from devmem.base.setting_keys import KEYS, SECRET_KEYS
from devmem.base.settings import read_object
from devmem.base.text import counted
from devmem.git.repository import NoRepositoryError, Repository, discover, is_rebasing
from devmem.integrations.git_hooks import GitHooks, HookState
from devmem.integrations.wiring.lines import Addition
from devmem.search.database import delete_index
from devmem.store.catalog import read_catalog
from devmem.store.hook_faults import clear_faults, read_faults
from devmem.store.inbox import read_inbox
from devmem.store.queue import edit_queue, read_queue

_FIX = "Run `devmem doctor --fix`."
_SETTLE_SECONDS = 3


class Problem(Struct, frozen=True):
    what: str
    remedy: str = ""
    """Empty where `what` names it."""
    additions: tuple[Addition, ...] = ()


def diagnose(workspace: Workspace) -> list[Problem]:
    try:
        workspace.settings  # noqa: B018
    except DevmemError as error:
        return [Problem(str(error))]
    faulty, space = faulty_indexes(workspace), Space(workspace.repository)
    problems = [Problem(what, _FIX) for what in faulty.values()]
    if space.has_anything() and space.index_file not in faulty:
        problems += (
            Problem(what, "Mend or delete it.") for what in consult(space, Library.problems)
        )
    if workspace.place.is_writable():
        problems += [*_hook_problems(workspace), *_settings_problems(workspace)]
        problems += _recording_problems(workspace)
    else:
        what = f"{workspace.place.dir.parent} is read-only here, so nothing can be recorded."
        problems.append(Problem(what, "Run devmem where it can write there, to catch up."))
    problems += map(Problem, damaged_docs(workspace))
    repository = workspace.repository
    return [*problems, *dict.fromkeys(_agent_problems(repository)), *_hook_faults(repository)]


def repair(workspace: Workspace) -> None:
    for index in faulty_indexes(workspace):
        delete_index(index)
    clear_faults()
    if _needs_wiring(workspace):
        attach_and_catch_up(workspace)
    for file in _readable_by_others(workspace):
        file.chmod(0o600)
    if workspace.place.queue.exists():
        with edit_queue(workspace.place) as queue:
            queue.retry_everything()
    wait(workspace, 600)


def _needs_wiring(workspace: Workspace) -> bool:
    """Never where devmem was not installed, or was removed: recording may call a provider."""
    hooks = git_hooks(workspace)
    states = {each.state for each in hooks.states()}
    if hooks.is_left_to_framework():
        return states != {"attached"}
    return workspace.place.installation.exists() or states != {"missing"}


def _recording_problems(workspace: Workspace) -> Iterator[Problem]:
    repository, place = workspace.repository, workspace.place
    is_due = not (_is_worker_busy(workspace) or is_rebasing(repository.git_dir))
    queue, cards = read_queue(place), read_catalog(repository, place).cards
    if is_due and (count := len(unrecorded_commits(workspace, queue, cards))):
        yield Problem(f"{counted(count, 'commit')} made here still without a build.", _FIX)
    if workspace.builds.is_ref_damaged():
        yield Problem("The notes ref was deleted or forced to another commit.", _FIX)
    if unreadable := [commit[:7] for commit, card in cards.items() if card.data is None]:
        what = f"{counted(len(unreadable), 'note')} cannot be read, such as on {unreadable[0]}."
        yield Problem(what, "Upgrade devmem, or run `devmem record --force COMMIT`.")
    for activity, text in errors_in(workspace, queue).items():
        yield Problem(f"{activity.capitalize()}: {text}")


def _agent_problems(repository: Repository) -> Iterator[Problem]:
    for each in connections(repository):
        if each.unreadable:
            yield Problem(each.unreadable, f"Mend it: until then, {each.agent} cannot use devmem.")
        elif (program := each.missing_program) and each.part != "skill":
            what = f"{each.file} names {program} for the {PARTS[each.part]}, and it"
            if Path(program).is_absolute():
                yield Problem(f"{what} is gone.", f"Run `{command_for(each)}`.")
            else:
                yield Problem(f"{what} is not on your PATH.", "Add devmem's folder to PATH.")


def _hook_faults(repository: Repository) -> Iterator[Problem]:
    for folder, text in read_faults():
        with suppress(NoRepositoryError):
            if discover(Path(folder)).common_dir != repository.common_dir:
                continue
        what = f"An agent's hook failed in {folder}: {text}"
        yield Problem(what, "The agent carried on. `devmem doctor --fix` clears this.")


def _is_worker_busy(workspace: Workspace) -> bool:
    """A commit made a moment ago is no fault, so give its worker that moment."""
    if not workspace.place.installation.exists():
        return False
    deadline = time.monotonic() + _SETTLE_SECONDS
    while read_inbox(workspace.place) and time.monotonic() < deadline:
        time.sleep(0.05)
    with recording_turn(workspace, _SETTLE_SECONDS) as held:
        return not held


def _hook_problems(workspace: Workspace) -> Iterator[Problem]:
    hooks = git_hooks(workspace)
    states = hooks.states()
    if missing := [each for each in states if each.state == "missing"]:
        yield _missing_hooks(hooks, missing, workspace.place.installation.exists())
    for python, state in {each.python: each.state for each in states}.items():
        if state == "dead":
            yield Problem(f"The hooks are dead: they call {python}, which is gone.", _FIX)
        elif python and not _can_run_worker(python):
            yield Problem(f"The hooks are dead: {python} cannot import devmem.", _FIX)


def _missing_hooks(hooks: GitHooks, missing: list[HookState], is_installed: bool) -> Problem:
    names = [each.name for each in missing]
    what = f"These hooks do not call devmem: {', '.join(names)}."
    if "post-commit" in names:
        what = f"Capture is off. {what}"
    if hooks.is_left_to_framework():
        if not all(each.through for each in missing):
            return Problem(what, "Add `devmem-record` to the pre-commit configuration.")
        command = " -t ".join([f"{missing[0].through} install", *names])
        return Problem(what, f"Run `{command}`, or `devmem install`.")
    if not is_installed:
        return Problem("devmem is not installed in this repository.", "Run `devmem install`.")
    additions = tuple(hooks.additions(names))
    if not all(map(hooks.can_attach, names)):
        advice = "Add the lines below." if additions else "Unset core.hooksPath."
        return Problem(what, f"Git's hooks are in {hooks.folder}. {advice}", additions)
    instead = " Or add the lines below, which last, with any git." if additions else ""
    return Problem(what, _FIX + instead, additions)


def _can_run_worker(python: str) -> bool:
    command = [python, *PYTHON_FLAGS, "-c", "import devmem.app.recording"]
    return subprocess.run(command, capture_output=True).returncode == 0


def _settings_problems(workspace: Workspace) -> Iterator[Problem]:
    for file in _readable_by_others(workspace):
        yield Problem(f"{file} holds a key, and other users can read it.", _FIX)
    team = settings_file(workspace, "team")
    names = read_object(team) if team else {}
    if ignored := [name for name in names if name in KEYS and "team" not in KEYS[name].scopes]:
        what = f"{team} sets {', '.join(ignored)}, which a repository may not, so that is ignored."
        yield Problem(what, "Remove it there, and use `devmem config set`.")


def _readable_by_others(workspace: Workspace) -> list[Path]:
    files = (settings_file(workspace, "global"), settings_file(workspace, "repository"))
    return [
        file
        for file in files
        if sys.platform != "win32"
        and file
        and not read_object(file).keys().isdisjoint(SECRET_KEYS)
        and file.stat().st_mode & 0o077
    ]
