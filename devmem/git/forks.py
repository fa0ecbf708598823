"""Where a commit's branch left the branches that it may be squashed onto."""

from devmem.git.history import default_branch
from devmem.git.repository import Repository


def fork_points(repository: Repository, commit: str, parent: str) -> list[str]:
    """From the default branch, then from nearer ones: a release's, or the next down in a stack."""
    git, trunk = repository.git, default_branch(repository)
    base = git.ask("merge-base", trunk, commit) if trunk else None
    if base in (commit, parent):
        return [parent] * (base == parent)
    below = _branch_below(repository, parent, base) if base else None
    return list(dict.fromkeys(filter(None, [base, _pushed_base(repository, commit), below])))


def _branch_below(repository: Repository, parent: str, base: str) -> str | None:
    """A stack is often made whole before any of it is pushed."""
    tips = set(repository.refs("refs/heads/").values())
    line = repository.git.run("rev-list", "--first-parent", parent, f"^{base}").split()
    return next((each for each in line if each in tips), None)


def _pushed_base(repository: Repository, commit: str) -> str | None:
    git = repository.git
    if not repository.refs("refs/remotes/"):
        return None
    branch = git.ask("symbolic-ref", "--short", "-q", "HEAD")
    own_copies = [f"--exclude=*/{branch}"] if branch else []
    walk = git.run(
        "rev-list", "--boundary", "--topo-order", commit, "--not", *own_copies, "--remotes"
    )
    edges = [line[1:] for line in walk.split() if line.startswith("-")]
    return git.ask("merge-base", commit, *edges) if edges else None
