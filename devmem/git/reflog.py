"""A work tree's HEAD reflog, which shows the commits that were made in it."""

import re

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


class Entry(Struct, frozen=True, array_like=True):
    commit: str
    time: int
    action: str

    @property
    def is_rebase_step(self) -> bool:
        return _REBASE_STEP.match(self.action) is not None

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
        "--format=%H %gd %gs", head, "--",
    )  # fmt: skip
    rows = re.findall(r"^(\w+) .*?@\{(\d+)\} ?(.*)", output or "", re.MULTILINE)
    return [Entry(commit, int(time), action) for commit, time, action in rows]
