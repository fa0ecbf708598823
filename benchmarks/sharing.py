"""What sharing costs: git's time to push over HTTP, and publishing and fetching as builds pile up.

uv run python benchmarks/sharing.py CLONE
"""

import argparse
import itertools
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from harness import Copy, scratch

sys.path.append(str(Path(__file__).parent.parent))
from tests.support.git_server import GitServer
from tests.support.repo import NOTES, wait_for_workers

PUSHES, ROUNDS, INSTALLS = 40, 9, 3
SAMPLES, FEW, MANY = 100, 100, 10_000


def serve(copy, server):
    """Give the copy a remote of its own, which has its history."""
    remote = copy.path.with_suffix(".git")
    copy.git("init", "-q", "--bare", "--initial-branch=main", str(remote))
    copy.git("branch", "-M", "main")
    copy.git("push", "-q", str(remote), "main")
    copy.git("remote", "add", "origin", server.url(remote))
    copy.git("fetch", "-q")
    return remote


def settle(copy):
    wait_for_workers(copy.path, 600)


def pushing(source, server):
    plain, ours = (Copy(source, server.root / name) for name in ("plain", "ours"))
    for copy in (plain, ours):
        commits = copy.rewind(PUSHES, "--first-parent")
        serve(copy, server)
    ours.run("devmem", "install")
    times = {plain: [], ours: []}
    for number, commit in enumerate(commits):
        for copy in (plain, ours) if number % 2 else (ours, plain):
            copy.stage(commit)
            copy.commit(commit)
            settle(copy)
            times[copy].append(copy.timed("git", "push", "-q", "origin", "main"))
            settle(copy)
    shared = ours.git("-C", "../ours.git", "notes", "--ref=devmem", "list").splitlines()
    if len(shared) != len(commits):
        raise SystemExit(f"Only {len(shared)} of {len(commits)} builds were published.")
    ratio = median(hooked / bare for bare, hooked in zip(*times.values(), strict=True))
    print(
        f"git push over HTTP: {median(times[plain]) * 1e3:.1f} ms without devmem,",
        f"{median(times[ours]) * 1e3:.1f} ms with, median ratio {ratio:.2f}x (target 1.2x)",
    )


def real_notes(source, folder):
    copy = Copy(source, folder / "samples")
    copy.git("remote", "remove", "origin")
    oldest = copy.git("rev-list", "--first-parent", f"-{SAMPLES}", "HEAD").split()[-1]
    copy.run("devmem", "record", "--static", f"{oldest}..")
    settle(copy)
    commits = copy.git("notes", "--ref=devmem", "list").split()[1::2]
    return [(commit, copy.git("notes", "--ref=devmem", "show", commit)) for commit in commits]


def import_commits(folder, ref, parent, changes):
    """One commit for each of `changes`, which are in fast-import's language."""
    header = f"commit {ref}\ncommitter Benchmark <benchmark@example.com> {int(time.time())} +0000\n"
    starts = itertools.chain([f"from {parent}\n" if parent else ""], itertools.repeat(""))
    stream = "".join(
        f"{header}data 4\nMore\n{start}{change}\n"
        for start, change in zip(starts, changes, strict=False)
    )
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=stream.encode(), check=True)


def inline(path, text):
    return f"M 100644 inline {path}\ndata {len(text.encode())}\n{text}\n"


class Team:
    """Two clones and a remote with `count` builds, each published on its own.

    Every team has the same number of commits, so that only the builds differ.
    """

    def __init__(self, source, server, samples, count):
        self.writer = writer = Copy(source, server.root / f"writer{count}")
        commits = writer.rewind(2 * ROUNDS, "--first-parent")
        self.commits = iter(commits)
        changes = (inline("counter.txt", str(number)) for number in range(MANY))
        import_commits(
            writer.path,
            writer.git("symbolic-ref", "HEAD"),
            writer.git("rev-parse", "HEAD"),
            changes,
        )
        writer.git("reset", "-q", "--hard")
        self.remote = serve(writer, server)
        self.url = server.url(self.remote)
        noted = writer.git("rev-list", f"-{count}", "HEAD").split()[::-1]
        notes = (
            inline(f"{commit[:2]}/{commit[2:]}", text.replace(sample, commit) + "\n")
            for commit, (sample, text) in zip(noted, itertools.cycle(samples))
        )
        import_commits(self.remote, NOTES, None, notes)
        writer.git("-C", str(self.remote), "gc", "-q")
        self.reader = Copy(self.url, server.root / f"reader{count}")
        for copy in (writer, self.reader):
            copy.run("devmem", "install")
            settle(copy)
            if len(copy.git("notes", "--ref=devmem", "list").splitlines()) != count:
                raise SystemExit(f"{copy.path.name} did not take in all {count} builds.")

    def after_push(self):
        self._commit()
        return self._until_moved(self.remote, self.writer, "push", "-q", "origin", "main")

    def after_pull(self):
        folder = self.reader.path / ".git"
        return self._until_moved(folder, self.reader, "pull", "-q", "--ff-only")

    def by_sync(self):
        self._commit()
        self.writer.git("push", "-q", "--no-verify", "origin", "main")
        seconds = self.writer.timed("devmem", "sync")
        self.writer.git("-C", str(self.remote), "notes", "--ref=devmem", "show", "main")
        settle(self.writer)
        return seconds

    def install(self):
        fresh = Copy(self.url, self.remote.with_name("fresh"))
        seconds = fresh.timed("devmem", "install")
        fresh.git("notes", "--ref=devmem", "show", "HEAD")
        settle(fresh)
        shutil.rmtree(fresh.path)
        return seconds

    def _commit(self):
        commit = next(self.commits)
        self.writer.stage(commit)
        self.writer.commit(commit)
        settle(self.writer)

    def _until_moved(self, git_dir, copy, *arguments):
        """Seconds from the end of a git command until the notes in `git_dir` change."""
        ref = git_dir / NOTES

        def tip():
            return ref.read_text() if ref.exists() else None

        before = tip()
        copy.git(*arguments)
        start = time.perf_counter()
        while tip() == before:
            if time.perf_counter() - start > 60:
                raise SystemExit(f"No note followed git {arguments[0]}.")
            time.sleep(0.002)
        seconds = time.perf_counter() - start
        copy.git("-C", str(git_dir), "notes", "--ref=devmem", "show", "main")
        settle(copy)
        return seconds


def growth(source, server):
    samples = real_notes(source, server.root)
    print(f"{len(samples)} real notes, median {median(len(text) for _, text in samples):.0f} bytes")
    teams = [Team(source, server, samples, count) for count in (FEW, MANY)]
    labels = {
        Team.after_push: "from the end of git push to the note on the remote (target 2x)",
        Team.after_pull: "from the end of git pull to the note in the clone",
        Team.by_sync: "devmem sync of one build (target 2x)",
        Team.install: "devmem install in a fresh clone",
    }
    times = {measure: ([], []) for measure in labels}
    for measure in [*labels][:-1] * ROUNDS + [Team.install] * INSTALLS:
        for team, column in zip(teams, times[measure], strict=True):
            column.append(measure(team))
    for measure, label in labels.items():
        few, many = map(median, times[measure])
        print(
            f"{label}: {few * 1e3:.0f} ms with {FEW} builds,",
            f"{many * 1e3:.0f} ms with {MANY:,}, {many / few:.2f}x",
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    clone = parser.parse_args().clone
    with scratch() as folder, GitServer(folder) as running:
        pushing(clone, running)
        growth(clone, running)
