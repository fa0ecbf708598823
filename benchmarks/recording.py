"""What recording costs: git's time, time to a build beside repowise, and model tokens.

uv run python benchmarks/recording.py CLONE [--repowise PROGRAM]
"""

import argparse
import json
import sys
import time
from pathlib import Path
from statistics import median

from harness import Copy, scratch

sys.path.append(str(Path(__file__).parent.parent))
from tests.support.model_server import ModelServer

COMMITS, PEER_COMMITS = 60, 6


def commit_to_build(copy, commit):
    """Seconds for `git commit`, then from its start to the note, and to the views."""
    watched = (
        copy.path / ".git/refs/notes/devmem",
        copy.path / ".devmemory/FULL_PROJECT_CONTEXT.md",
    )

    def stamp(file):
        return file.stat().st_mtime_ns if file.exists() else None

    before, start = [stamp(file) for file in watched], time.perf_counter()
    times = [copy.commit(commit)]
    for file, earlier in zip(watched, before, strict=True):
        while stamp(file) == earlier:
            if time.perf_counter() - start > 60:
                raise SystemExit(f"{file.name} was not written for {commit}")
            time.sleep(0.002)
        times.append(time.perf_counter() - start)
    copy.git("notes", "--ref=devmem", "show", "HEAD")
    copy.run("devmem", "wait")
    return times


def speed(source, folder, repowise):
    plain, ours, peer = (Copy(source, folder / name) for name in ("plain", "ours", "peer"))
    commits, *_ = (copy.rewind(COMMITS, "--first-parent") for copy in (plain, ours, peer))
    print(f"devmem install, first on this machine: {ours.timed('devmem', 'install'):.2f} s")
    if repowise:
        peer.git("reset", "-q", "--hard", commits[-PEER_COMMITS - 1])
        peer.run(repowise, "init", "--no-prose", "--yes")
        # Its own hook would race with the update that we time.
        peer.git("config", "core.hooksPath", "no-hooks")
    bare, timings, updates = [], [], []
    for commit in commits:
        plain.stage(commit)
        bare.append(plain.commit(commit))
        ours.stage(commit)
        timings.append(commit_to_build(ours, commit))
        if repowise and commit in commits[-PEER_COMMITS:]:
            peer.stage(commit)
            peer.commit(commit)
            updates.append(peer.timed(repowise, "update", "--index-only"))
    hooked, note, views = (median(column) for column in zip(*timings, strict=True))
    print(
        f"git commit: {median(bare) * 1e3:.1f} ms without devmem, {hooked * 1e3:.1f} ms with,",
        f"{hooked / median(bare):.2f}x",
    )
    slowest = max(row[1] for row in timings)
    print(
        f"commit to note {note * 1e3:.0f} ms (slowest {slowest * 1e3:.0f}),",
        f"to views {views * 1e3:.0f} ms",
    )
    if updates:
        same, same_views = (median(row[i] for row in timings[-PEER_COMMITS:]) for i in (1, 2))
        print(
            f"on the last {PEER_COMMITS}: repowise update --index-only {median(updates):.1f} s, "
            f"{median(updates) / same:.0f}x our note, {median(updates) / same_views:.0f}x our views"
        )
    floor = median(ours.timed(sys.executable, "-c", "") for _ in range(15))
    print(f"Python's start-up: {floor * 1e3:.0f} ms")
    for words in ("show 30", "show brain", "log", "status", "wait", "context"):
        seconds = median(ours.timed("devmem", *words.split()) for _ in range(15))
        print(f"devmem {words}: {seconds * 1e3:.0f} ms, {seconds / floor:.1f}x that")


def tokens(source, folder):
    """The same commits with one call for all agents, and with one call each."""
    sizes = {}
    for per_agent in ("false", "true"):
        copy = Copy(source, folder / f"model-{per_agent}")
        commits = copy.git("rev-list", "--no-merges", f"-{COMMITS}", "HEAD").split()
        with ModelServer() as server:
            settings = {"provider": "openai", "base_url": server.base_url("openai"), "api_key": "x"}
            settings |= {"max_calls": "unlimited", "small_model": per_agent}
            for name, value in settings.items():
                copy.run("devmem", "config", "set", name, value)
            asked = []
            for commit in commits:
                (build,) = json.loads(copy.run("devmem", "record", commit, "--json"))["builds"]
                asked += [commit] * build["awaiting_model"]
            copy.run("devmem", "wait")
            schemas = (json.dumps(each.schema, separators=(",", ":")) for each in server.requests)
            sizes[per_agent] = [
                len(r.prompt + s) for r, s in zip(server.requests, schemas, strict=True)
            ]
    one = sizes["false"]
    seven = [sum(sizes["true"][start : start + 7]) for start in range(0, len(sizes["true"]), 7)]
    ratios = [a / b for a, b in zip(one, seven, strict=True)]
    print(
        f"{len(one)} calls for the {len(asked)} of {len(commits)} commits that need one;",
        f"median input {median(one):.0f} characters, schema included",
    )
    print(
        f"input against seven calls that each get the diff: {sum(one) / sum(seven):.2f} in all,",
        f"{median(ratios):.2f} median, {max(ratios):.2f} at worst",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("--repowise", help="the peer's program, installed apart")
    options = parser.parse_args()
    with scratch() as folder:
        speed(options.clone, folder, options.repowise)
        tokens(options.clone, folder)
