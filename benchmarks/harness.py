"""Replays a clone's real commits in a scratch copy, under a scratch HOME."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder, "home")
        home.mkdir()
        (home / ".gitconfig").write_text(
            "[user]\nname = Benchmark\nemail = benchmark@example.com\n[gc]\nauto = 0\n"
        )
        path = os.environ["PATH"]
        os.environ.clear()
        os.environ.update(
            HOME=str(home), PATH=path, GIT_CONFIG_NOSYSTEM="1", DO_NOT_TRACK="1", LANG="C.UTF-8"
        )
        yield Path(folder)


class Copy:
    def __init__(self, source, path):
        self.path, self.replayed = path, {}
        subprocess.run(["git", "clone", "-q", "--no-tags", source, path], check=True)

    def run(self, *command):
        done = subprocess.run(
            command, cwd=self.path, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
        )
        if done.returncode:
            raise SystemExit(f"{command} failed:\n{done.stdout}{done.stderr}")
        return done.stdout.strip()

    def git(self, *arguments):
        return self.run("git", *arguments)

    def timed(self, *command):
        start = time.perf_counter()
        self.run(*command)
        return time.perf_counter() - start

    def rewind(self, count, *options):
        """Go back before the last `count` commits, and return them, oldest first."""
        commits = self.git("rev-list", "--date-order", f"-{count}", *options, "HEAD").split()[::-1]
        self.git("remote", "remove", "origin")
        self.git("reset", "-q", "--hard", f"{commits[0]}^")
        return commits

    def stage(self, commit, *, keep_parents=False):
        """Make the index and work tree those of `commit`, ready for `git commit -C`."""
        if keep_parents:
            parents = self.git("rev-parse", f"{commit}^@").split()
            first, *others = (self.replayed.get(parent, parent) for parent in parents)
            self.git("reset", "-q", "--hard", first)
        self.git("read-tree", "-u", "--reset", commit)
        if keep_parents and others:
            (self.path / ".git/MERGE_HEAD").write_text("\n".join(others) + "\n")
            (self.path / ".git/MERGE_MODE").write_text("no-ff")

    def commit(self, commit):
        """Seconds that `git commit` took."""
        return self.timed("git", "commit", "-q", "--allow-empty", "-C", commit)
