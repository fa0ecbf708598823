"""Can `search` find a commit from the changelog entry that it added, with that file excluded?

uv run python benchmarks/recall.py CLONE CHANGELOG_FILE
"""

import argparse
import json
import re

from harness import Copy, scratch

REFERENCE = re.compile(r":(?:issue|pr):`[^`]*`|\[[^\]]*\]\([^)]*\)|#\d+")


def cases(copy, changelog):
    """Commits that add exactly one entry, remove nothing there, and change another file too."""
    log = copy.git("log", "--no-merges", "-p", "-U0", "--format=%x01%H", "--", changelog)
    for block in log.split("\x01")[1:]:
        commit, *lines = block.splitlines()
        added = [line[1:] for line in lines if line.startswith("+") and line[:3] != "+++"]
        entries = sum(line.lstrip().startswith(("- ", "* ")) for line in added)
        query = REFERENCE.sub("", " ".join(added))
        if entries == 1 and not re.search(r"\n-[^-]", block) and len(query.split()) > 4:
            files = copy.git("diff-tree", "-r", "--name-only", "--no-commit-id", commit)
            if len(files.splitlines()) > 1:
                yield query, commit


def measure(copy, changelog):
    copy.run("devmem", "config", "set", "exclude", changelog.partition(".")[0] + "*")
    copy.run("devmem", "install")
    copy.run("devmem", "wait")
    ranks = []
    for query, commit in cases(copy, changelog):
        results = json.loads(copy.run("devmem", "search", "--json", "--", query))["results"]
        ranks.append(next((n for n, each in enumerate(results, 1) if each["id"] == commit), 0))
    found = [rank for rank in ranks if rank]
    at_five, reciprocal = sum(rank <= 5 for rank in found), sum(1 / rank for rank in found)
    print(f"{len(ranks)} queries: R@5 {at_five / len(ranks):.2f} MRR {reciprocal / len(ranks):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("changelog")
    options = parser.parse_args()
    with scratch() as folder:
        measure(Copy(options.clone, folder / "copy"), options.changelog)
