"""Where a commit's branch left the branches that it may be squashed onto."""

from devmem.git.history import default_branch
from devmem.git.repository import Repository


def fork_points(repository: Repository, commit: str, parent: str) -> list[str]:
    """From the default branch, then from any nearer branch of a remote, such as a release's."""
    git, trunk = repository.git, default_branch(repository)
    base = git.ask("merge-base", trunk, commit) if trunk else None
    if base in (commit, parent):
        return [parent] * (base == parent)
    branch = git.ask("symbolic-ref", "--short", "-q", "HEAD")
    own_copies = [f"--exclude=*/{branch}"] if branch else []
    if not repository.refs("refs/remotes/"):
        return [base] if base else []
    walk = git.run(
        "rev-list", "--boundary", "--topo-order", commit, "--not", *own_copies, "--remotes"
    )
    edges = [line[1:] for line in walk.split() if line.startswith("-")]
    nearest = git.ask("merge-base", commit, *edges) if edges else None
    return list(dict.fromkeys(filter(None, [base, nearest])))
