"""Works out, from the state of the repository, which commits are ours to record."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.git.history import branch_tips, my_unpushed_commits, unreachable
from devmem.git.reflog import Entry, added_at_stops, fold_sizes, left_behind, read_reflog
from devmem.git.repository import Repository, is_rebasing
from devmem.store.inbox import Letter, discard, read_inbox
from devmem.store.numbers import read_numbers
from devmem.store.place import dump
from devmem.store.queue import Installation, Queue, edit_queue, read_installation, read_queue

# Reflog entries have no ids, and their times can be set at will. So a position is remembered
# as the run of entries that ends there.
_CURSOR_LENGTH = 6
_USUAL_READ = 40


class Findings(Struct, frozen=True):
    commits: dict[str, list[str]]
    """Oldest first, each with the commits that it replaces."""
    cursors: dict[str, list[str]]
    left_behind: dict[str, str] = {}


def begin(workspace: Workspace) -> None:
    """Commits made here from now on are ours."""
    repository, place = workspace.repository, workspace.place
    place.inbox.mkdir(parents=True, exist_ok=True)
    with edit_queue(place) as queue:
        queue.cursors = {
            head: _marks(read_reflog(repository, head, _CURSOR_LENGTH))
            for head in repository.heads()
        }
    dump(place.installation, Installation(int(time.time()), branch_tips(repository)), durable=True)


def collect(workspace: Workspace) -> list[Letter]:
    """Move what the reflogs and the hooks report into the queue. Needs the recording lock."""
    place = workspace.place
    if not place.installation.exists():
        if not read_inbox(place):
            return []
        begin(workspace)
    findings = find_new_commits(workspace, read_queue(place))
    # Read second: once a reflog shows a finished rebase, its letter is sure to be here.
    letters = read_inbox(place)
    rewrites = {letter: _true_rewrites(workspace.repository, letter) for letter in letters}
    with edit_queue(place) as queue:
        queue.cursors = findings.cursors
        queue.left_behind |= findings.left_behind
        for commit, replaced in findings.commits.items():
            _enqueue(queue, commit, replaced)
        for letter in letters:
            for commit in letter.made:
                _enqueue(queue, commit, ())
            for old, new in rewrites[letter]:
                _enqueue(queue, new, [old])
            queue.pushes += is_push_to_share(workspace, letter)
    discard(letters)
    return letters


def _true_rewrites(repository: Repository, letter: Letter) -> list[tuple[str, str]]:
    """Git also maps each commit that a rebase skipped or dropped, to whichever came before it."""
    limit, room = 3 * len(letter.rewritten) + _USUAL_READ, dict[str, int]()
    reported, added = {new for _, new in letter.rewritten}, dict[str, str]()
    for head in repository.heads() if letter.rewritten else ():
        entries = read_reflog(repository, head, limit)
        # Each step of a fold is also reported alone, as an amend. The rebase's own map is enough.
        if len(letter.rewritten) == 1 and any(e.is_fold and e.commit in reported for e in entries):
            return []
        added |= added_at_stops(entries, reported)
        for commit, size in fold_sizes(entries).items():
            room[commit] = max(size, room.get(commit, 0))
    seen, pairs = Counter[str](), []
    for old, last in letter.rewritten:
        new = last if old in added else added.get(last, last)
        seen[new] += 1
        pairs += [(old, new)] * (seen[new] <= room.get(new, limit))
    return pairs


def is_push_to_share(workspace: Workspace, letter: Letter) -> bool:
    with suppress(DevmemError):  # bad settings must not cost us the other letters
        return letter.pushed_to is not None and letter.pushed_to in ("", workspace.settings.remote)
    return False


def find_new_commits(workspace: Workspace, queue: Queue) -> Findings:
    """Changes nothing."""
    repository, installation = workspace.repository, read_installation(workspace.place)
    if installation is None:
        return Findings({}, {})
    known, heads = queue.cursors or {}, repository.heads()
    cursors = {head: known[head] for head in heads if head in known}
    commits: dict[str, list[str]] = {}
    steps, doubtful, left = [], [], {}
    reflog_is_gone = bool(known.keys() - heads.keys())
    for head, git_dir in heads.items():
        entries, unread = _read_from(repository, head, known.get(head, []))
        if is_rebasing(git_dir):
            continue
        # On a branch with no commit yet git shows no reflog, though one may be there.
        cursors[head] = _marks(entries[:_CURSOR_LENGTH]) or known.get(head, [])
        was_hidden = known.get(head) == [] and bool(installation.tips)
        is_lost = unread is None or queue.cursors is None or was_hidden
        reflog_is_gone |= unread is None or not entries
        for index, entry in reversed(list(enumerate(entries[:unread]))):
            if entry.made_commit and not (is_lost and entry.time < installation.since):
                earlier = entries[index + 1 : index + 2] if entry.is_amend else []
                commits[entry.commit] = [each.commit for each in earlier]
                if not earlier and (before := left_behind(entries, index)):
                    left[entry.commit] = before
                steps += [entry.commit] * entry.is_rebase_step
                doubtful += [entry.commit] * is_lost
    from_before = set(doubtful) - unreachable(repository, doubtful, installation.tips)
    # A rebase passes through commits that it does not keep.
    for commit in unreachable(repository, steps) | from_before:
        del commits[commit]
    if reflog_is_gone:
        for commit in my_unpushed_commits(repository, installation.since, installation.tips):
            commits.setdefault(commit, [])
    # One that has a number was recorded once. If its note is gone, someone removed it.
    numbered = read_numbers(workspace.place) if doubtful or reflog_is_gone else {}
    commits = {key: commits[key] for key in commits if key not in numbered}
    return Findings(commits, cursors, {key: left[key] for key in left if key in commits})


def _read_from(
    repository: Repository, head: str, cursor: list[str]
) -> tuple[list[Entry], int | None]:
    """Entries, newest first, and how many are past the cursor: None if the cursor is gone."""
    for limit in (_USUAL_READ, -1) if cursor else (-1,):
        entries = read_reflog(repository, head, limit)
        if not cursor:
            return entries, len(entries)
        marks = _marks(entries)
        for index in range(len(marks)):
            if marks[index : index + len(cursor)] == cursor:
                return entries, index
    return entries, None


def _marks(entries: Sequence[Entry]) -> list[str]:
    # Not the whole action, which quotes a commit's subject unredacted.
    return [f"{entry.commit[:12]} {entry.time} {entry.action[:6]}" for entry in entries]


def _enqueue(queue: Queue, commit: str, replaced: Sequence[str]) -> None:
    earlier = (old for old in replaced if old != commit)
    queue.to_record[commit] = list(dict.fromkeys([*queue.to_record.get(commit, ()), *earlier]))
