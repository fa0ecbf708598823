"""How many real pull requests a fresh clone finds again after a server has squashed them.

uv run python benchmarks/squashes.py CLONE [--count N]

The clone's main line is made again with every merge as a plain commit, by another author and
with a message that says nothing. Each pull request is replayed as a branch of that history,
recorded, published and deleted.
"""

import argparse
import json
import os
import re
import subprocess

from harness import Copy, scratch


def remake(copy, commit, parents, *, as_server=False):
    fields = copy.git("log", "-1", "--format=%an%x00%ae%x00%aI%x00%cI%x00%B", commit).split("\0")
    name, email, authored, committed, message = fields
    if as_server:
        name, email, message = "Server", "server@example.com", "Squash"
    identity = {"GIT_AUTHOR_NAME": name, "GIT_AUTHOR_EMAIL": email, "GIT_AUTHOR_DATE": authored}
    return subprocess.run(
        ["git", "commit-tree", f"{commit}^{{tree}}", *(w for p in parents for w in ("-p", p))],
        cwd=copy.path,
        env=os.environ | identity | {"GIT_COMMITTER_DATE": committed},
        input=message,
        capture_output=True,
        text=True,
        check=True,
    ).stdout.strip()


def replay(copy, count):
    """The new main line's tip, and each pull request's commits by its squash."""
    rows = copy.git("log", "--first-parent", "--format=%H %P\t%s", "HEAD").splitlines()
    line = [(*row.split("\t", 1)[0].split(), row.split("\t", 1)[1]) for row in rows]
    is_request = re.compile(r"Merge pull request #\d+|.*\(#\d+\)$").match
    requests = [each[0] for each in line if len(each) == 4 and is_request(each[-1])][:count]
    line = line[: [each[0] for each in line].index(requests[-1]) + 1][::-1]
    made, expected = {}, {}
    for commit, base, *_ in line:
        new_base, tip = made.get(base, base), f"{commit}^2"
        made[commit] = remake(copy, commit, [new_base], as_server=True)
        if commit not in requests:
            continue
        listing = copy.git("rev-list", "--reverse", "--topo-order", "--parents", tip, f"^{base}")
        branch, own = [row.split() for row in listing.splitlines()], {}
        for each, *parents in branch:
            own[each] = remake(copy, each, [own.get(p) or made.get(p, p) for p in parents])
        commits = copy.git("rev-list", own[branch[-1][0]], f"^{new_base}").split()
        # One that began on a commit of another merged branch has no base in this history.
        if len(commits) == len(own) and copy.git("diff-tree", base, commit):
            copy.git("update-ref", "refs/remotes/origin/main", new_base)
            copy.git("update-ref", f"refs/heads/request-{len(expected)}", commits[0])
            copy.run("devmem", "record", f"{new_base}..{commits[0]}")
            expected[made[commit]] = (set(commits), commit)
    return made[line[-1][0]], expected, list(made.values())


def measure(source, folder, count):
    remote, author = folder / "remote.git", Copy(source, folder / "author")
    author.git("init", "-q", "--bare", "--initial-branch=main", str(remote))
    author.git("checkout", "-q", "--detach")
    author.git("remote", "remove", "origin")
    author.git("remote", "add", "origin", str(remote))
    tip, expected, line = replay(author, count)
    author.git("push", "-q", "origin", f"{tip}:refs/heads/main", "refs/heads/request-*")
    author.run("devmem", "sync")
    author.git("push", "-q", "origin", *(f":request-{n}" for n in range(len(expected))))

    fresh = Copy(remote.as_uri(), folder / "fresh")
    seconds = fresh.timed("devmem", "install") + fresh.timed("devmem", "wait")
    built = {each["commit"] for each in json.loads(fresh.run("devmem", "log", "--json"))["builds"]}
    whole, partly, wrong = 0, 0, 0
    for commit in line:
        commits, merge = expected.get(commit, (set(), commit))
        shown = fresh.run("devmem", "show", commit, "--json") if commit in built else "{}"
        found = set(json.loads(shown).get("folded", ()))
        wrong += not found <= commits
        whole += bool(found) and found == commits
        partly += bool(found) and found < commits
        if found != commits:
            print(f"{merge[:8]}: {len(found & commits)} of {len(commits)}, {len(found)} in all")
    print(
        f"{whole} of {len(expected)} pull requests found whole ({whole / len(expected):.1%}),",
        f"{partly} in part, {wrong} wrongly, among {len(line)} commits; {seconds:.0f} s to install",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("--count", type=int, default=200)
    options = parser.parse_args()
    with scratch() as folder:
        measure(options.clone, folder, options.count)
