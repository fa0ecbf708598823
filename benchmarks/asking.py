"""What asking costs: the first index, `search` and `why`, beside repowise and git itself.

uv run python benchmarks/asking.py FLASK_CLONE [--repowise PROGRAM] [--large GIT_CLONE]
"""

import argparse
import resource
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from statistics import median

from harness import Copy, scratch

QUERY = "session cookie signing key"
QUESTION = "why were the app and request contexts merged"
NAMES = ("strbuf_add_absolute_path", "is_racy_timestamp", "bitmap_writer_finish")
LONG_QUERY = (
    "The command prints a warning when the path is outside the configured directory, but the check "
    "runs before the index is read, so a file that was removed and added again in the same commit "
    "is reported twice and the test that covers this case fails on some file systems."
)


def typical(copy, *command, runs=9):
    return median(copy.timed(*command) for _ in range(runs))


def read_all_patches(copy):
    start = time.perf_counter()
    subprocess.run(["git", "log", "-p", "-U0"], cwd=copy.path, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def first_index(copy):
    """Seconds from the start of `install` until 1,000 commits can be found, and until all can."""
    index, start, early = copy.path / ".git/devmem/index/history.db", time.perf_counter(), None
    command = ["sh", "-c", "devmem install >/dev/null && devmem wait"]
    with subprocess.Popen(command, cwd=copy.path) as indexer:
        while early is None and indexer.poll() is None:
            time.sleep(0.05)
            with (
                suppress(sqlite3.Error),
                closing(sqlite3.connect(f"file:{index}?mode=ro", uri=True)) as db,
            ):
                if (
                    db.execute("SELECT count(*) FROM documents WHERE state = 1").fetchone()[0]
                    >= 1000
                ):
                    early = time.perf_counter() - start
    return early, time.perf_counter() - start


def on_flask(source, folder):
    warm = Copy(source, folder / "warm")
    print(f"once per machine, the first install: {warm.timed('devmem', 'install'):.1f} s")
    warm.run("devmem", "wait")
    ours = Copy(source, folder / "ours")
    index = ours.timed("devmem", "install") + ours.timed("devmem", "wait")
    search = typical(ours, "devmem", "search", QUERY)
    question = typical(ours, "devmem", "why", QUESTION)
    print(f"install and first index {index:.2f} s (git log -p -U0: {read_all_patches(ours):.2f} s)")
    print(f"search {search * 1e3:.0f} ms, why QUESTION {question * 1e3:.0f} ms")
    floor = typical(ours, sys.executable, "-c", "")
    for target, options in (
        ("src/flask/sessions.py:312", ["-L312,312:src/flask/sessions.py"]),
        ("before_first_request", ["-Sbefore_first_request"]),
    ):
        why, git = typical(ours, "devmem", "why", target), typical(ours, "git", "log", *options)
        print(
            f"why {target}: {why * 1e3:.0f} ms, git log {options[0][:2]} {git * 1e3:.0f} ms,",
            f"{(why - floor) / git:.1f}x without Python's start-up",
        )
    return ours, (index, search, question)


def beside_peer(source, folder, repowise, own_times):
    peer = Copy(source, folder / "peer")
    peer_times = {
        "init --no-prose": peer.timed(repowise, "init", "--no-prose", "--yes"),
        "search": typical(peer, repowise, "search", QUERY, runs=3),
        "why": typical(peer, repowise, "why", QUESTION, runs=3),
    }
    for (name, seconds), own in zip(peer_times.items(), own_times, strict=True):
        print(f"repowise {name}: {seconds:.2f} s, {seconds / own:.1f}x ours")


def on_large(source, folder, flask):
    copy = Copy(source, folder / "large")
    early, whole = first_index(copy)
    # Once more in the foreground, where its memory can be seen.
    shutil.rmtree(copy.path / ".git/devmem/index")
    copy.run("devmem", "wait")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    git = read_all_patches(copy)
    count = copy.git("rev-list", "--count", "HEAD")
    print(
        f"{count} commits: index {whole:.0f} s, {whole / git:.2f}x",
        f"git log -p -U0; newest 1,000 in {early:.1f} s; peak {peak:.0f} MB",
    )
    for name in NAMES:
        why, git = copy.timed("devmem", "why", name), copy.timed("git", "log", f"-S{name}")
        print(f"why {name}: {why:.1f} s, git log -S {git:.1f} s, {git / why:.1f}x as fast")
    for query in (QUERY, LONG_QUERY):
        large, small = (typical(each, "devmem", "search", query) for each in (copy, flask))
        print(
            f"search, {len(query.split())} words: {large * 1e3:.0f} ms, {large / small:.2f}x Flask"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("--repowise", help="the peer's program, installed apart")
    parser.add_argument("--large", help="a clone of git/git")
    options = parser.parse_args()
    with scratch() as folder:
        flask, times = on_flask(options.clone, folder)
        if options.large:
            on_large(options.large, folder, flask)
        if options.repowise:  # last, so that its memory is not taken for ours
            beside_peer(options.clone, folder, options.repowise, times)
