"""Which commits a brief is about, and where they left their base."""

import re

from msgspec import Struct
from msgspec.structs import replace

from devmem.base.errors import DevmemError
from devmem.git.history import RawCommit, ancestry, default_branch, is_ancestor, read_commits
from devmem.git.repository import Repository

_NAME_A_RANGE = "Name a range, as in `devmem brief HEAD~3..`."
_USUAL_TRUNKS = ("main", "master")


class Span(Struct, frozen=True):
    base: str | None
    """None before a root commit."""
    tip: str
    commits: list[RawCommit]
    """Oldest first."""
    named_base: str = ""
    """A lone name that was taken as the base, though it could have meant that branch's commits."""

    def as_one_commit(self) -> RawCommit:
        """What a squash would be, with no message."""
        parents = (self.base,) if self.base else ()
        return replace(self.commits[-1], parents=parents, message="")


def find_span(repository: Repository, revisions: str | None) -> Span:
    if not revisions:
        repository.require_head()
        return _branch(repository, "HEAD")
    ends = [end or "HEAD" for end in re.split(r"\.{2,3}", revisions, maxsplit=1)]
    if len(ends) == 2:
        return _between(repository, *ends)
    name = revisions.removesuffix("^!")
    commit = _commit(repository, name)
    ref = _ref(repository, name) if name == revisions and name not in ("HEAD", "@") else ""
    if not ref:
        return _one_commit(repository, commit)
    current = _ref(repository, "HEAD")
    is_plainly_a_base = _is_trunk(repository, ref) or ref.startswith("refs/tags/")
    is_seen_from_trunk = (
        _is_trunk(repository, current)
        and not is_plainly_a_base
        and not is_ancestor(repository, commit, "HEAD")
    )
    if ref == current or is_seen_from_trunk:
        return _branch(repository, name)
    span = _between(repository, name, "HEAD")
    return span if is_plainly_a_base else replace(span, named_base=name)


def _branch(repository: Repository, name: str) -> Span:
    """Since it left the default branch, or for that branch itself, since it was pushed."""
    tip, trunk = _commit(repository, name), default_branch(repository)
    if trunk is None or _is_trunk(repository, _ref(repository, name)):
        pushed = repository.resolve(f"{name}@{{upstream}}") or trunk
        if pushed is None:
            raise DevmemError("No default branch was found. Name the base: `devmem brief BRANCH`.")
        nothing = "this is the default branch, and no commit on it waits to be pushed"
        return _between(repository, pushed, tip, nothing)
    # In a fork, origin's default branch often lags behind the one that the work started from.
    listing = repository.git.run(
        "for-each-ref", "--format=%(objectname)",
        *(f"refs/remotes/upstream/{each}" for each in ("HEAD", *_USUAL_TRUNKS)),
    )  # fmt: skip
    if others := listing.split():
        trunk = min([trunk, *others], key=lambda base: len(ancestry(repository, tip, f"^{base}")))
    return _between(repository, trunk, tip, f"{name} has no commit that the default branch lacks")


def _between(repository: Repository, start: str, end: str, nothing: str = "") -> Span:
    other, tip = _commit(repository, start), _commit(repository, end)
    own = list(ancestry(repository, tip, f"^{other}"))
    if not own:
        nothing = nothing or f"{end} has no commit that {start} lacks"
        raise DevmemError(f"Nothing to describe: {nothing}. {_NAME_A_RANGE}")
    base = repository.git.ask("merge-base", other, tip)
    if base is None:
        remedy = "Run `git fetch --unshallow`." if repository.shallow_boundary else _NAME_A_RANGE
        raise DevmemError(f"{other[:7]} and {tip[:7]} have no common ancestor here. {remedy}")
    return Span(base, tip, read_commits(repository, own[::-1]))


def _one_commit(repository: Repository, commit: str) -> Span:
    """A merge stands for what it brought in."""
    [raw] = read_commits(repository, [commit])
    if len(raw.parents) > 1:
        return _between(repository, raw.parents[0], commit)
    if commit in repository.shallow_boundary:
        raise DevmemError(
            f"This clone lacks the parent of {commit[:7]}. Run `git fetch --deepen 1`."
        )
    return Span(next(iter(raw.parents), None), commit, [raw])


def _commit(repository: Repository, name: str) -> str:
    commit = repository.resolve(name)
    if commit is None:
        repository.require_head()
        raise DevmemError(f"{name!r} is not a commit in this repository.")
    return commit


def _ref(repository: Repository, name: str) -> str:
    """The full name of a branch or tag. Empty for any other way to name a commit."""
    full = repository.git.ask(
        "rev-parse", "-q", "--verify", "--symbolic-full-name", "--end-of-options", name
    )
    return full if full and full.startswith("refs/") else ""


def _is_trunk(repository: Repository, ref: str) -> bool:
    declared = _ref(repository, "refs/remotes/origin/HEAD")
    names = [_branch_name(declared)] if declared else _USUAL_TRUNKS
    return _branch_name(ref) in names


def _branch_name(ref: str) -> str:
    return re.sub(r"^refs/(?:heads|remotes/[^/]+)/", "", ref)
