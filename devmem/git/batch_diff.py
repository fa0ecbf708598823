"""Which files each of several commits touched, from one run of git."""

from collections.abc import Sequence

from devmem.git.history import RawCommit, lines
from devmem.git.repository import Repository
from devmem.git.trees import Delta, read_delta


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
            deltas.append(read_delta(field, fields))
        else:
            deltas = touched.setdefault(field, [])
    return touched
