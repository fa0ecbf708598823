"""What a tree holds, and how two differ."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, cast

from msgspec import Struct

from devmem.git.gateway import decode
from devmem.git.history import RawCommit, lines
from devmem.git.repository import Repository

SUBMODULE, SYMLINK, EXECUTABLE = "160000", "120000", "100755"
PLAIN_DIFF = ("-r", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none")
_MERGE_DIFF_LINES = 200_000


class Entry(Struct, frozen=True):
    path: str
    mode: str
    blob: str


class Delta(Struct, frozen=True):
    old: Entry | None
    new: Entry | None

    @property
    def entries(self) -> list[Entry]:
        return [entry for entry in (self.old, self.new) if entry]

    @property
    def path(self) -> str:
        return self.entries[-1].path


def list_tree(repository: Repository, commit: str) -> dict[str, Entry]:
    listing = repository.git.run("ls-tree", "-r", "-z", "--full-tree", commit)
    rows = re.findall(r"(\d+) \w+ (\w+)\t([^\0]*)\0", listing)
    return {path: Entry(path, mode, blob) for mode, blob, path in rows}


def diff_trees(
    repository: Repository, parent: str | None, commit: str, *, similar: bool
) -> list[Delta]:
    """Exact renames are always found. Finding `similar` files as well makes git read them."""
    output = repository.git.run(
        "diff-tree", *PLAIN_DIFF, "-z", "--raw", "--no-abbrev", "--no-commit-id",
        "-M50%" if similar else "-M100%", "-l1000", parent or "--root", commit, "--",
    )  # fmt: skip
    fields = iter(output.split("\0")[:-1])
    return [_read_delta(header, fields) for header in fields]


def touched_files(repository: Repository, commits: Sequence[RawCommit]) -> dict[str, list[Delta]]:
    """Against the first parent. No blob is read, so only exact renames are found."""
    # Where a shallow clone ends, every file would seem new.
    known = [commit for commit in commits if commit.id not in repository.shallow_boundary]
    if not known:
        return {}
    output = repository.git.run(
        "diff-tree", "--stdin", "--root", "-r", "-z", "--raw", "--no-abbrev", "-M100%",
        stdin=lines(" ".join([commit.id, *commit.parents[:1]]) for commit in known),
    )  # fmt: skip
    touched: dict[str, list[Delta]] = {}
    deltas: list[Delta] = []
    fields = iter(output.split("\0")[:-1])
    for field in fields:
        if field.startswith(":"):
            deltas.append(_read_delta(field, fields))
        else:
            deltas = touched.setdefault(field, [])
    return touched


def _read_delta(header: str, fields: Iterator[str]) -> Delta:
    """One record of `--raw -z`. Its one or two paths are taken from `fields`."""
    old_mode, new_mode, old_blob, new_blob, status = header[1:].split()
    old = Entry(next(fields), old_mode, old_blob)
    new = Entry(next(fields) if status[0] == "R" else old.path, new_mode, new_blob)
    return Delta(None if status == "A" else old, None if status == "D" else new)


def hand_merged(repository: Repository, merge: str) -> set[str]:
    """Paths where a merge holds lines that neither parent has as they stand."""
    paths, path = set(), ""
    with repository.git.start("diff-tree", *PLAIN_DIFF, "--cc", "-p", merge, "--") as diff:
        for line in islice(cast(IO[bytes], diff.stdout), _MERGE_DIFF_LINES):
            if line.startswith(b"diff --cc "):
                path = decode(line[10:]).rstrip("\n")
            elif line.startswith(b"@@@"):
                paths.add(path)
        diff.kill()
    return paths
