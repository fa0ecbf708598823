"""Where a word came and went, and where it stands now."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from devmem.git.gateway import GitError
from devmem.git.history import lines
from devmem.git.patches import NEUTRAL_SETTINGS, FilePatch, Logged, log
from devmem.search.lineage.definitions import may_define, whole_word
from devmem.search.lineage.past import Past

MOST_PATHS_REREAD = 40
_PATCHES = ("-p", "-U0", "--no-renames")


class Mention(Struct, frozen=True):
    """The lines with the word that a commit took out of one file, and put in."""

    path: str
    removed: list[str]
    added: list[str]
    patch: FilePatch


class Sighting(Struct, frozen=True):
    commit: str
    parent: str | None
    mentions: list[Mention]
    left_excluded: bool
    """The commit also took the word out of an excluded path."""


def sightings(past: Past, word: str, tip: str, paths: Sequence[str] = ()) -> Iterator[Sighting]:
    """Newest first, while git is still searching.

    Commits that change how often the word occurs or, within `paths`, any line that has it.
    """
    pattern = whole_word(word)
    # Without --full-history, git would pass over branches whose changes were later undone.
    closely = (f"-G{_as_regex(word)}", *_PATCHES, "--date-order", "--full-history", tip)
    for logged in past.log(*closely, "--", *paths) if paths else _pickaxe(past, word, tip):
        mentions, left_excluded = [], False
        for patch in logged.patches():
            rows = [row for row in patch.hunks.split("\n") if word in row and pattern.search(row)]
            removed, added = ([row[1:] for row in rows if row[0] == sign] for sign in "-+")
            if past.is_excluded(patch.path):
                left_excluded |= any(may_define(patch.path, line, word) for line in removed)
            elif removed or added:
                mentions.append(Mention(patch.path, removed, added, patch))
        if mentions:
            parent = next(iter(logged.parents), None)
            yield Sighting(logged.commit, parent, mentions, left_excluded)


def _as_regex(word: str) -> str:
    return re.sub(r"[^\w]", ".", word)


def _pickaxe(past: Past, word: str, tip: str) -> Iterator[Logged]:
    search = (f"-S{word}", *_PATCHES, "--no-walk=unsorted", "--stdin", "--")
    cleared = (past.without(word) if past.without else set()) - past.repository.shallow_boundary
    every = past.repository.git.run("rev-list", "--date-order", "--no-merges", tip, "--").split()
    waiting = dict.fromkeys(commit for commit in every if commit not in cleared)
    try:
        for logged in log(past.repository, *search, stdin=lines(waiting)) if waiting else ():
            del waiting[logged.commit]
            yield logged
    except GitError as error:
        past.tolerate(error)
        if rest := [commit for commit in _readable(past, tip) if commit in waiting]:
            yield from past.log(*search, stdin=lines(rest))


def _readable(past: Past, tip: str) -> Iterator[str]:
    """The commits whose files a partial clone has, both before and after."""
    listing = past.repository.git.ask(
        "rev-list", "--objects", "--no-object-names", "--missing=print", tip, "--"
    )
    absent = {row[1:] for row in (listing or "").split() if row[0] == "?"}
    for logged in past.log("--raw", "--no-abbrev", "--no-renames", "--date-order", tip, "--"):
        if all(absent.isdisjoint(blobs) for _, _, blobs in logged.statuses()):
            yield logged.commit


def grep_word(past: Past, word: str, commit: str = "") -> list[tuple[str, str]]:
    return grep(past, "-w", "-F", f"-e{word}", commit=commit)


def grep(past: Past, *options: str, commit: str = "") -> list[tuple[str, str]]:
    """Paths and matching lines in a commit, by default HEAD."""
    git, commit = past.repository.git, commit or past.head
    command = (
        *NEUTRAL_SETTINGS, "grep", "-I", "-z", "--no-color", "--no-line-number", "--no-column",
        "--no-textconv", "--no-recurse-submodules", *options,
    )  # fmt: skip
    output = git.ask(*command, commit, "--")
    if (
        output is None and commit == past.head and past.repository.is_sparse
    ):  # Git dies on a blob that it lacks.
        output = git.ask(*command, "--")
    rows = re.findall(rf"^(?:{commit}:)?([^\0]*)\0(.*)\n?", output or "", re.MULTILINE)
    hidden = set(filter(past.is_excluded, {path for path, _ in rows}))
    return [(path, line) for path, line in rows if path not in hidden]
