"""HEAD's ancestry, as far as this clone has it and exclusions let it be told."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property

from devmem.base.errors import DevmemError
from devmem.base.text import one_line
from devmem.git.blame import Ownership, blame
from devmem.git.gateway import GitError
from devmem.git.history import ancestry, lines
from devmem.git.patches import Logged, log
from devmem.git.repository import Repository
from devmem.git.trees import Delta, diff_trees, list_tree
from devmem.records.lineage import Milestone
from devmem.search.near_paths import near_paths

SHALLOW = "This clone is shallow, so older history is missing. `git fetch --unshallow` gets it."
PARTIAL = "This clone lacks the contents of some older files, so changes may be missing."
EXCLUDED = "Part of its history is in an excluded path."

Without = Callable[[str], set[str]] | None
"""Gives commits that are known to have no changed line with a word."""


class Past:
    def __init__(
        self, repository: Repository, is_excluded: Callable[[str], bool], without: Without = None
    ) -> None:
        self.repository, self.is_excluded, self.without = repository, is_excluded, without
        self.head = repository.require_head()
        self.remarks: list[str] = [SHALLOW] if repository.shallow_boundary else []
        self._texts: dict[tuple[str, str], str | None] = {}

    def remark(self, text: str) -> None:
        if text not in self.remarks:
            self.remarks.append(text)

    def tolerate(self, error: GitError) -> None:
        """Git dies on a blob that a partial clone lacks. Any other failure is a real one."""
        if not self.repository.is_partial:
            raise error
        self.remark(PARTIAL)

    def is_boundary(self, commit: str) -> bool:
        """A shallow clone's oldest commits look as if they added everything."""
        return commit in self.repository.shallow_boundary

    def text(self, commit: str, path: str) -> str | None:
        """None if there is no such file, or this clone lacks it."""
        if (commit, path) not in self._texts:
            try:
                found = self.repository.git.run("cat-file", "blob", f"{commit}:{path}")
            except GitError:
                found = None
            self._texts[commit, path] = found
        return self._texts[commit, path]

    def log(self, *arguments: str, stdin: bytes = b"") -> Iterator[Logged]:
        try:
            yield from log(self.repository, *arguments, stdin=stdin)
        except GitError as error:
            self.tolerate(error)

    def blame(self, commit: str, path: str, spans: Iterable[tuple[int, int]]) -> list[Ownership]:
        try:
            return blame(self.repository, commit, path, spans)
        except GitError as error:
            self.tolerate(error)
            return []

    def deltas(self, parent: str, commit: str) -> list[Delta]:
        try:
            return diff_trees(self.repository, parent, commit, similar=True)
        except GitError as error:
            self.tolerate(error)
        # Git reads even identical files to pair them, so that is done here by id.
        listings = (list_tree(self.repository, each) for each in (parent, commit))
        old, new = listings
        gone = {entry.blob: entry for path, entry in old.items() if path not in new}
        return [
            Delta(gone.get(entry.blob), entry) for path, entry in new.items() if path not in old
        ]

    @cached_property
    def ignored(self) -> frozenset[str]:
        listing = self.text(self.head, ".git-blame-ignore-revs") or ""
        return frozenset(re.findall(r"^[ \t]*([0-9a-f]{40,64})\b", listing.lower(), re.MULTILINE))

    def newest_first(self, milestones: Collection[Milestone]) -> list[Milestone]:
        commits = {each.commit for each in milestones}
        if len(commits) < 2:
            return list(milestones)
        listing = self.repository.git.run(
            "rev-list", "--no-walk", "--timestamp", "--stdin", stdin=lines(commits)
        ).split()
        times, order = listing[::2], listing[1::2]
        if len(set(times)) < len(times):  # A rebase gives many commits the same second.
            order = list(ancestry(self.repository, self.head))
        position = {commit: index for index, commit in enumerate(order)}
        return sorted(milestones, key=lambda each: position[each.commit])

    def unknown_path(self, path: str) -> DevmemError:
        files = [
            name for name in list_tree(self.repository, self.head) if not self.is_excluded(name)
        ]
        near = near_paths(path, files)
        return unknown(f"There is no file {one_line(path)} in this branch's history.", near)


def unknown(sentence: str, near: Iterable[str]) -> DevmemError:
    names = ", ".join(map(one_line, list(near)[:3]))
    return DevmemError(f"{sentence} Did you mean {names}?" if names else sentence)


def split_lines(text: str) -> list[str]:
    """As git counts them: a form feed ends no line."""
    return text.removesuffix("\n").split("\n") if text else []
