"""Finds the commits that an agent's shell command made, with no help from git's hooks."""

import time
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from devmem.app.capture.commands import checksum, folder_of, is_message_elsewhere, messages_in
from devmem.git.reflog import Entry, left_behind, read_reflog
from devmem.git.repository import NoRepositoryError, Repository, discover
from devmem.records.agent_event import AgentEvent
from devmem.store.place import Place
from devmem.store.turns import Call, conversation_of

_ENTRIES_READ = 60
_NEW_WORK = ("commit", "commit (initial)", "commit (amend)", "revert")


class Made(Struct, frozen=True):
    entry: Entry
    is_here: bool
    """In this work tree, and not another of the repository."""
    remakes: str | None
    """The commit that was amended, or reset away, to make it."""


def call_of(event: AgentEvent, command: str) -> Call:
    key, folder = f"{crc32(command.encode(errors='replace')):08x}", folder_of(event, command)
    return Call(key, str(folder), messages_in(command), is_message_elsewhere(command))


def note_call(event: AgentEvent, command: str) -> None:
    """Before it runs. A reflog's times can be set at will, so what it holds now is noted."""
    call = call_of(event, command)
    if repository := recorded_repository(call.folder):
        before = frozenset(each.entry.commit[:12] for each in recent_commits(repository))
        conversation_of(event.session).open_call(replace(call, began=time.time(), before=before))


def recorded_repository(folder: str) -> Repository | None:
    """None where devmem is not in use."""
    with suppress(NoRepositoryError):
        repository = discover(Path(folder))
        return repository if Place(repository.common_dir).dir.exists() else None
    return None


def recent_commits(repository: Repository) -> list[Made]:
    """Oldest first in each work tree. No merge, copy or step of a rebase is among them."""
    found = []
    for head, git_dir in repository.heads().items():
        entries, is_in_rebase = read_reflog(repository, head, _ENTRIES_READ), False
        for index, entry in reversed(list(enumerate(entries))):
            kind = entry.action.partition(": ")[0]
            if kind.endswith(("(start)", "(finish)", "(abort)")):
                is_in_rebase = kind.endswith("(start)")
            elif kind in _NEW_WORK and not is_in_rebase:
                amended = [each.commit for each in entries[index + 1 : index + 2] if entry.is_amend]
                remakes = amended[0] if amended else left_behind(entries, index)
                found.append(Made(entry, git_dir == repository.git_dir, remakes))
    return found


def made_by(call: Call, recent: list[Made], since: float, *, is_alone: bool) -> list[Made]:
    """`is_alone`: it has just ended, and no other agent's command could have committed."""
    if call.began:
        new = [each for each in recent if each.entry.commit[:12] not in call.before]
    else:
        new = [each for each in recent if each.entry.time >= int(since)]
    named = [each for each in new if _subject(each) in call.messages]
    named = [each for each in named if each.is_here] or named
    if named:  # of two with one subject, one may be someone else's
        subjects = [_subject(each) for each in named if not each.entry.is_amend]
        return [each for each in named if subjects.count(_subject(each)) < 2]
    here = [each for each in new if each.is_here]
    return here if is_alone and call.began and call.is_message_elsewhere and len(here) == 1 else []


def _subject(made: Made) -> int:
    return checksum(made.entry.action.partition(": ")[2])
