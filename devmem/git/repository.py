"""Finding a repository, and what its names point at."""

import os
import subprocess
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from devmem.base.errors import DevmemError
from devmem.base.files import read_text
from devmem.git.gateway import MISSING_GIT, Git


class NoRepositoryError(DevmemError):
    pass


class OutsideRepositoryError(NoRepositoryError):
    """There is none, as against one that cannot be used."""


class NoCommitsError(DevmemError):
    pass


class Repository:
    """One work tree. Linked work trees have the same `common_dir`."""

    def __init__(self, root: Path, git_dir: Path, common_dir: Path) -> None:
        self.root, self.git_dir, self.common_dir = root, git_dir, common_dir
        self.git = Git(root, git_dir)
        self._tips: set[str | None] = set()

    def resolve(self, revision: str) -> str | None:
        """The id of the commit that `revision` names."""
        # Two steps, because a suffix would become part of a search such as `:/text`.
        if revision.startswith(":/"):
            revision = self.git.ask("rev-parse", "-q", "--verify", revision) or "-"
        found = self.git.ask(
            "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        )
        return found if found and found.isalnum() else None

    def head(self) -> str | None:
        """Its commit. A loose ref, the usual case, is read without starting git."""
        named = (read_text(self.git_dir / "HEAD") or "").strip()
        if named.startswith("ref: refs/heads/"):
            named = self._loose(named[5:])
        return named if named.isalnum() else self.resolve("HEAD")

    def tip(self, ref: str) -> str | None:
        """As `resolve`, of a full name. Git is not asked again about an id that it vouched for."""
        if (loose := self._loose(ref)) in self._tips:
            return loose
        self._tips.add(found := self.resolve(ref))
        return found

    def _loose(self, ref: str) -> str:
        with suppress(OSError):
            return (self.common_dir / ref).read_text("utf-8", "replace").strip()
        return ""

    def require_head(self) -> str:
        head = self.head()
        if head is None:
            raise NoCommitsError("This branch has no commits yet. Make one, then try again.")
        return head

    def refs(self, *patterns: str) -> dict[str, str]:
        listing = self.git.run("for-each-ref", "--format=%(refname) %(objectname)", "--", *patterns)
        return dict(row.split(" ") for row in listing.split("\n") if row)

    def heads(self) -> dict[str, Path]:
        """Each work tree's HEAD, by a name that works from all of them, with its git directory."""
        linked = sorted(self.common_dir.glob("worktrees/*/gitdir"))
        return {"main-worktree/HEAD": self.common_dir} | {
            f"worktrees/{link.parent.name}/HEAD": link.parent for link in linked
        }

    def worktree_roots(self) -> list[Path]:
        rows = self.git.run("worktree", "list", "--porcelain").splitlines()
        return [Path(row[9:]) for row in rows if row.startswith("worktree ")]

    def hooks_dir(self) -> Path:
        """Where git looks for hooks, `core.hooksPath` considered."""
        return (self.root / self.git.run("rev-parse", "--git-path", "hooks").strip()).resolve()

    def tracked(self, folder: str) -> set[str]:
        return set(self.git.run("ls-files", "-z", "--", folder).split("\0")[:-1])

    @cached_property
    def shallow_boundary(self) -> frozenset[str]:
        return frozenset((read_text(self.common_dir / "shallow") or "").split())

    @property
    def is_sparse(self) -> bool:
        return (self.git_dir / "info/sparse-checkout").exists()

    @cached_property
    def is_partial(self) -> bool:
        return any(self.common_dir.glob("objects/pack/*.promisor"))


def is_rebasing(git_dir: Path) -> bool:
    return (git_dir / "rebase-merge").exists() or (git_dir / "rebase-apply").exists()


def discover(start: Path) -> Repository:
    """The repository that git would use in `start`."""
    questions = ("--is-bare-repository", "--git-dir", "--git-common-dir", "--show-toplevel")
    # Git sets these for a linked work tree's hooks. Any other folder would pass for that one.
    is_linked = Path(os.environ.get("GIT_DIR", "")).parent.name == "worktrees"
    dropped = ("GIT_DIR", "GIT_WORK_TREE") if is_linked else ()
    try:
        answer = subprocess.run(
            ["git", "-C", str(start), "rev-parse", "--path-format=absolute", *questions],
            env={name: text for name, text in os.environ.items() if name not in dropped},
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
        )
    except FileNotFoundError:
        raise DevmemError(MISSING_GIT) from None
    lines = answer.stdout.splitlines()
    if lines[:1] == ["--path-format=absolute"]:
        raise DevmemError("This git is too old. devmem needs git 2.31 or later.")
    if not answer.returncode:
        git_dir, common_dir, root = (Path(line) for line in lines[1:4])
        return Repository(root, git_dir, common_dir)
    if lines[:1] == ["true"]:
        raise NoRepositoryError(f"{start} is a bare repository. Run devmem in a clone of it.")
    if lines:
        raise NoRepositoryError(f"{start} is inside a git directory. Run devmem in the work tree.")
    complaint = answer.stderr.strip().partition("\n")[0].removeprefix("fatal: ")
    if "not a git repository" in complaint:
        raise OutsideRepositoryError(
            f"{start} is not in a git repository. Run `git init`, or use -C."
        )
    raise NoRepositoryError(f"git cannot open {start}: {complaint}")
