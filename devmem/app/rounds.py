"""Orders the queue so that each commit is recorded as if the worker had never been behind."""

from devmem.app.workspace import Workspace
from devmem.git.history import RawCommit, read_commits, unreachable
from devmem.store.numbers import read_numbers
from devmem.store.queue import Queue


def in_rounds(workspace: Workspace, queue: Queue) -> tuple[list[list[RawCommit]], set[str]]:
    """Each round must be stored before the next. Also, the commits that need no build.

    One that has been rewritten since is still recorded, first: it may have a prompt to pass on,
    as a cherry-pick does, or a reason that a fixup dropped.
    """
    queued = queue.to_record
    commits = {each.id: each for each in read_commits(workspace.repository, queued)}
    replaced = {old for olds in queued.values() for old in olds if old in queued}
    gone = unreachable(workspace.repository, replaced)
    known = set(read_numbers(workspace.place)) if gone else set[str]()
    rounds, void, unsaved = [list[RawCommit]()], queued.keys() - commits.keys(), set[str]()
    for commit in _predecessors_first(queued):
        earlier = queued[commit]
        # An amend in the middle of a rebase is only a step on the way to the rebase's result.
        if commit in void or (commit in gone and earlier and known.isdisjoint(earlier)):
            void.add(commit)
            continue
        if not unsaved.isdisjoint([*earlier, queue.left_behind.get(commit, "")]):
            rounds, unsaved = [*rounds, []], set()
        rounds[-1].append(commits[commit])
        unsaved.add(commit)
        known.add(commit)
    return [each for each in rounds if each], void


def _predecessors_first(queued: dict[str, list[str]]) -> list[str]:
    """Otherwise in the queue's order. Rewrites can form a circle, which graphlib would refuse."""
    order, seen = [], set[str]()
    stack = [(commit, False) for commit in reversed(queued)]
    while stack:
        commit, is_ready = stack.pop()
        if is_ready:
            order.append(commit)
        elif commit in queued and commit not in seen:
            seen.add(commit)
            stack += [(commit, True), *((old, False) for old in reversed(queued[commit]))]
    return order
