"""`git patch-id --stable`, which knows a change again under another commit id."""

from collections.abc import Sequence
from subprocess import TimeoutExpired
from tempfile import TemporaryFile

from devmem.git.gateway import decode
from devmem.git.history import lines
from devmem.git.repository import Repository
from devmem.git.trees import PLAIN_DIFF

WITH_CONTEXT, LINES_ONLY = "-U3", "-U0"
_SECONDS, _SECONDS_A_COMMIT = 10, 0.1


def patch_ids(repository: Repository, commits: Sequence[str], context: str) -> dict[str, str]:
    """Each is `COMMIT`, or `COMMIT BASE`. One with no patch, or none to be had, is left out."""
    git, timeout = repository.git, _SECONDS + _SECONDS_A_COMMIT * len(commits)
    options = ("--stdin", "--root", context, "--full-index", "--no-renames")
    with TemporaryFile() as listing:
        listing.write(lines(commits))
        listing.seek(0)
        with (
            git.start("diff-tree", *PLAIN_DIFF, *options, stdin=listing) as diff,
            git.start("patch-id", "--stable", stdin=diff.stdout) as hasher,
        ):
            try:
                hasher.communicate(timeout=timeout)
            except TimeoutExpired:
                diff.kill()
            rows = [row.split() for row in decode(hasher.communicate()[0]).splitlines()]
            # Where git stopped short, the last patch may be cut.
            return {commit: found for found, commit in (rows[:-1] if diff.wait() else rows)}


def patch_id(repository: Repository, base: str | None, commit: str, context: str) -> str:
    return patch_ids(repository, [f"{commit} {base}" if base else commit], context).get(commit, "")


def count_changed_lines(repository: Repository, commit: str) -> int:
    rows = repository.git.run("diff-tree", *PLAIN_DIFF, "--numstat", "--no-commit-id", commit)
    return sum(int(n) for row in rows.splitlines() for n in row.split("\t")[:2] if n.isdecimal())
