"""A work tree's HEAD reflog, which shows the commits that were made in it."""

import re
from collections.abc import Collection, Sequence
from itertools import islice, pairwise

from msgspec import Struct

from devmem.git.repository import Repository

# What was typed stands before the first colon and space; a URL in it may hold other colons.
_TYPED = r"(?:(?!: ).)*"
_REBASE_STEP = re.compile(
    rf"(rebase|pull)\b{_TYPED}\((pick|reword|edit|squash|fixup|continue|merge)\):(?! fast-forward$)"
)
_CREATION = re.compile(
    r"(commit( \([\w-]+\))?|cherry-pick|revert|am):(?! fast-forward$)"
    rf"|(merge|pull)\b{_TYPED}: Merge made by"
)
_EDIT_STOP = re.compile(rf"(rebase|pull)\b{_TYPED}(\(edit\):|: fast-forward$)")
_ARRIVAL = re.compile(rf"{_TYPED}\((start|reset)\):|(checkout|reset):|.*: [Ff]ast-forward$")


class Entry(Struct, frozen=True, array_like=True):
    commit: str
    time: int
    action: str
    parent: str = ""

    @property
    def is_rebase_step(self) -> bool:
        return _REBASE_STEP.match(self.action) is not None

    @property
    def is_fold(self) -> bool:
        step = _REBASE_STEP.match(self.action)
        return step is not None and step[2] in ("squash", "fixup")

    @property
    def made_commit(self) -> bool:
        return self.is_rebase_step or _CREATION.match(self.action) is not None

    @property
    def is_amend(self) -> bool:
        return self.action.startswith("commit (amend)")


def read_reflog(repository: Repository, head: str, limit: int = -1) -> list[Entry]:
    """Newest first. Empty where there is no reflog, or no commit yet."""
    output = repository.git.ask(
        "log", "--walk-reflogs", f"--max-count={limit}", "--no-notes", "--date=unix",
        "--format=%H:%P %gd %gs", head, "--",
    )  # fmt: skip
    rows = re.findall(r"^(\w+):(\w*).*?@\{(\d+)\} ?(.*)", output or "", re.MULTILINE)
    return [Entry(commit, int(time), action, parent) for commit, parent, time, action in rows]


def left_behind(entries: Sequence[Entry], index: int) -> str | None:
    """Where HEAD was before the resets, or the rebase, that led to the commit at `index`."""
    left, older = None, pairwise(islice(entries, index + 1, None))
    if entries[index].is_rebase_step:
        return next((then.commit for entry, then in older if "(start): " in entry.action), None)
    for entry, then in older:
        if entry.action.startswith("reset:"):
            left = then.commit
        elif entry.commit != then.commit:
            break
    return left


def added_at_stops(entries: Sequence[Entry], reported: Collection[str]) -> dict[str, str]:
    """Commits made on top of one that a rebase stopped to edit, each with that one.

    Git reports the last of them as what the edited commit became, and so ends the stop.
    """
    added: dict[str, str] = {}
    edited, is_on_top = None, False
    for entry in reversed(entries):
        if not entry.action.startswith("commit"):
            edited, is_on_top = entry.commit if _EDIT_STOP.match(entry.action) else None, False
        elif edited and entry.is_amend and not is_on_top:
            edited = entry.commit
        elif edited:
            added[entry.commit], is_on_top = edited, True
        if entry.commit in reported:
            edited = None
    return added


def fold_sizes(entries: Sequence[Entry]) -> dict[str, int]:
    """How many commits can have gone into each: none for one that was there before."""
    sizes: dict[str, int] = {}
    for before, entry in pairwise(reversed(entries)):
        if _ARRIVAL.match(entry.action):
            sizes.setdefault(entry.commit, 0)
        elif entry.commit != before.commit:
            is_fold = entry.parent != before.commit
            size = max(sizes.get(before.commit, 1), 1) if is_fold else 0
            sizes[entry.commit] = size + (not is_fold or "(reword): " not in entry.action)
    return sizes
