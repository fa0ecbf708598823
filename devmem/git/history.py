"""Commits and their ancestry."""

import re
from collections.abc import Collection, Iterable

from msgspec import Struct

from devmem.base.errors import DevmemError
from devmem.git.repository import Repository

_VERSION_TAG = re.compile(r"(?:rel(?:ease)?[-/_])?(?:v\d|\d+\.\d|\d{4})", re.IGNORECASE)
_CANDIDATE = re.compile(r"\d[-._]?(?:alpha|beta|rc|pre|dev|[ab]\d)", re.IGNORECASE)
# The second keeps a partial clone from asking its remote for each one.
_EVEN_IF_MISSING = ("--ignore-missing", "--missing=allow-any", "--stdin")


class RawCommit(Struct, frozen=True):
    """Its message is not redacted yet."""

    id: str
    parents: tuple[str, ...]
    author: str
    email: str
    date: str
    message: str
    committed: int = 0


def lines(items: Iterable[str]) -> bytes:
    return "".join(f"{item}\n" for item in items).encode()


def read_commits(repository: Repository, ids: Collection[str]) -> list[RawCommit]:
    """In the order given, without those that no longer exist."""
    if not ids:
        return []
    output = repository.git.run(
        "rev-list", "--ignore-missing", "--no-walk=unsorted", "--stdin",
        "--format=%x00%H%x00%P%x00%an%x00%ae%x00%aI%x00%B%x00%ct%x00",
        stdin=lines(ids),
    )  # fmt: skip
    fields = output.split("\0")
    return [
        RawCommit(
            commit, (*parents.split(),), by, email, date.replace("Z", "+00:00"), text, int(at or 0)
        )
        for commit, parents, by, email, date, text, at in zip(
            *(fields[start::8] for start in range(1, 8)), strict=True
        )
    ]


def ancestry(repository: Repository, *revisions: str) -> dict[str, list[str]]:
    """Commits with their parents: newest first, and never a parent before its child."""
    output = repository.git.run("rev-list", "--date-order", "--parents", *revisions, "--")
    return {commit: parents for commit, *parents in map(str.split, output.splitlines())}


def select(repository: Repository, text: str) -> dict[str, list[str]]:
    """The one commit, or the range, that a user named, in the form of `ancestry`."""
    ends = re.split(r"\.{2,3}", text.removesuffix("^!"), maxsplit=1)
    resolved = [repository.resolve(end or "HEAD") for end in ends]
    for end, commit in zip(ends, resolved, strict=True):
        if commit is None or not text:
            repository.require_head()
            raise DevmemError(f"{end!r} is not a commit in this repository.")
    if len(ends) == 1:
        return ancestry(repository, "--max-count=1", str(resolved[0]))
    return ancestry(repository, ("..." if "..." in text else "..").join(map(str, resolved)))


def is_ancestor(repository: Repository, older: str, newer: str) -> bool:
    return repository.git.ask("merge-base", "--is-ancestor", older, newer) is not None


def unreachable(
    repository: Repository, ids: Collection[str], tips: Iterable[str] | None = None
) -> set[str]:
    """Those of `ids` that `tips` do not lead to; by default, no branch, tag or work tree."""
    if not ids:
        return set()
    refs = ("--branches", "--tags", "--remotes", *repository.heads()) if tips is None else ()
    output = repository.git.run(
        "rev-list", "--ignore-missing", "--stdin", "--not", *refs, "--",
        stdin=lines([*ids, *(f"^{tip}" for tip in tips or ())]),
    )  # fmt: skip
    return set(output.split()).intersection(ids)


def reachable(repository: Repository, ids: Collection[str], tips: Collection[str]) -> set[str]:
    """Those of `ids` that `tips` are known to lead to. This clone may lack any of either."""
    if not (ids and tips):
        return set()
    # A graft must not pass private history off as public.
    walk = ("--no-replace-objects", "rev-list", *_EVEN_IF_MISSING)
    here = set(repository.git.run(*walk, "--no-walk", stdin=lines(ids)).split()).intersection(ids)
    ends = [*here, *(f"^{tip}" for tip in set(tips))]
    return here.difference(repository.git.run(*walk, stdin=lines(ends)).split()) if here else here


def commits_since(
    repository: Repository, bases: Collection[str], head: str
) -> dict[str, list[str]]:
    """The ancestry of `head`, back to the date of the oldest of `bases` that this clone has."""
    listing = ("rev-list", "--no-walk", "--timestamp", *_EVEN_IF_MISSING)
    rows = repository.git.run(*listing, stdin=lines(bases)).splitlines() if bases else []
    times = [int(row.split()[0]) for row in rows]
    return ancestry(repository, f"--max-age={min(times)}", head) if times else {}


def release_tags(repository: Repository) -> dict[str, tuple[str, str]]:
    """The name and date of each tag that looks like a version, by commit."""
    fields = "%(refname:strip=2) %(creatordate:short) %(objectname) %(*objectname)"
    listing = repository.git.run("for-each-ref", f"--format={fields}", "refs/tags")
    # The last on a commit names it: v1.2.0 rather than v1, and rather than v1.2.0-rc1.
    rows = sorted(map(str.split, listing.splitlines()), key=lambda x: not _CANDIDATE.search(x[0]))
    return {row[-1]: (row[0], row[1]) for row in rows if _VERSION_TAG.match(row[0])}


def default_branch(repository: Repository) -> str | None:
    """The tip of the branch that others are merged into."""
    remote = [f"refs/remotes/origin/{name}" for name in ("HEAD", "main", "master")]
    names = [*remote, "refs/heads/main", "refs/heads/master"]
    tips = repository.refs(*names)
    return next((tips[name] for name in names if name in tips), None)


def branch_tips(repository: Repository) -> tuple[str, ...]:
    output = repository.git.run(
        "rev-list", "--ignore-missing", "--no-walk", "--branches", *repository.heads(), "--"
    )
    return tuple(output.split())


def my_unpushed_commits(repository: Repository, since: int, known: Iterable[str]) -> list[str]:
    """Oldest first: committed under my address, recent, on no remote and not behind `known`."""
    identity = repository.git.ask("var", "GIT_COMMITTER_IDENT") or ""
    address = re.search("<.*>", identity)
    if not address:
        return []
    output = repository.git.run(
        "rev-list", "--ignore-missing", "--date-order", "--reverse", f"--max-age={since}",
        "--fixed-strings", "--regexp-ignore-case", f"--committer={address[0]}",
        "--stdin", "--branches", *repository.heads(), "--not", "--remotes", "--",
        stdin=lines(f"^{commit}" for commit in known),
    )  # fmt: skip
    return output.split()
