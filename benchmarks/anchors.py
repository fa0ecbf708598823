"""Anchors symbols at an old commit, replays history, and compares staleness with Python's `ast`.

    python benchmarks/anchors.py CLONE [--skip 600] [--commits 500] [--symbols 100] [--seed 1]

The commits are those of the first-parent line that end `--skip` before the clone's HEAD. In Flask,
600 takes in the reformatting with black and the move to src/, and 100 the sansio split.
"""

import argparse
import ast
import random
import statistics
import time
import warnings
from collections import Counter
from functools import cache

from harness import Copy, scratch

from devmem.git.repository import discover
from devmem.memory.anchors.checking import check_anchors
from devmem.memory.anchors.making import make_anchor
from devmem.records.memory import Anchor

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def definitions(node, prefix=""):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, DEFINITIONS):
            yield prefix + child.name, child
            if isinstance(child, ast.ClassDef):
                yield from definitions(child, f"{prefix}{child.name}.")
        elif isinstance(child, (ast.If, ast.Try, ast.ExceptHandler, ast.With)):
            yield from definitions(child, prefix)


def is_filler(node):
    is_text = isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)
    return is_text or isinstance(node, ast.Pass)


def shapes(source):
    """Each definition's tree without docstrings and its own name, by qualified name."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(getattr(node, "body", None), list):
            node.body = [each for each in node.body if not is_filler(each)]
        if isinstance(node, ast.Constant):
            node.kind = None
    found = {}
    for name, node in definitions(tree):
        found[name] = found.get(name, "") + ast.dump(node).replace(repr(node.name), "", 1)
    return found


class Oracle:
    def __init__(self, copy):
        self.copy, self.blob = copy, cache(self._blob)

    def _blob(self, blob):
        try:
            return shapes(self.copy.git("cat-file", "blob", blob))
        except SyntaxError:
            return {}

    def at(self, commit):
        rows = (row.split(None, 3) for row in self.copy.git("ls-tree", "-r", commit).splitlines())
        return {
            (path, name): shape
            for _, _, blob, path in rows
            if path.endswith(".py")
            for name, shape in self.blob(blob).items()
        }


class Tracked:
    """One symbol, followed forward a commit at a time."""

    def __init__(self, place, shape):
        self.places, self.shape, self.went_stale = [place], shape, None

    def advance(self, commit, before, after):
        place = self.places[-1]
        if place not in after:
            shape = before.get(place, self.shape)
            arrived = [each for each in after if each not in before]
            namesakes = [
                each for each in arrived if each[1].split(".")[-1] == place[1].split(".")[-1]
            ]
            moved = [each for each in namesakes + arrived if after[each] == shape]
            if place in before:
                moved += [each for each in namesakes if each[1] == place[1]]
            self.places += moved[:1]
        is_stale = after.get(self.places[-1]) != self.shape
        self.went_stale = (self.went_stale or commit) if is_stale else None

    def places_in(self, symbols):
        """Wherever it is unchanged. Inside a merged branch it may have passed through any file."""
        names = {name.split(".")[-1] for _, name in self.places}
        return {
            place
            for place, shape in symbols.items()
            if shape == self.shape and place[1].split(".")[-1] in names
        }


def is_guilty(oracle, tracked, commit):
    """It broke the symbol, and came to this branch in the step in which the symbol went stale."""
    git, step = oracle.copy.git, tracked.went_stale
    if commit not in git("rev-list", f"{step}^..{step}").split():
        return False
    copies = len(tracked.places_in(oracle.at(commit)))
    parents = git("rev-parse", f"{commit}^@").split()
    return any(len(tracked.places_in(oracle.at(parent))) > copies for parent in parents)


def replay(copy, commits, options):
    oracle, repository = Oracle(copy), discover(copy.path)
    copy.git("checkout", "-q", commits[0])
    before = oracle.at(commits[0])
    chosen = random.Random(options.seed).sample(sorted(before), options.symbols)
    symbols = {
        make_anchor(repository, Anchor(*place), lambda _: False): Tracked(place, before[place])
        for place in chosen
    }
    checks, disputes, blames, seconds = Counter(), Counter(), {}, []
    for commit in commits[1:]:
        copy.git("checkout", "-q", commit)
        after, start = oracle.at(commit), time.perf_counter()
        states = check_anchors(discover(copy.path), symbols, copy.path / ".git/cache")
        seconds.append(time.perf_counter() - start)
        for anchor, tracked in symbols.items():
            tracked.advance(commit, before, after)
            state = states[anchor]
            ours, theirs = bool(state.change), bool(tracked.went_stale)
            checks[ours, theirs] += 1
            if ours != theirs:
                disputes[f"{anchor}: {state.change or 'fresh'} at {state.now} {state.commit}"] += 1
            elif ours and (anchor, state.commit) not in blames:
                blames[anchor, state.commit] = is_guilty(oracle, tracked, state.commit)
        before = after
    fresh_by_cache = check_anchors(repository, symbols, copy.path / ".git/empty") == states
    moved = sum(str(state.now) != str(anchor) for anchor, state in states.items())
    print(f"{commits[0][:8]}..{commits[-1][:8]}: {moved} anchors moved")
    print(f"the last check is the same without a cache: {fresh_by_cache}")
    print(f"each check: median {statistics.median(seconds):.3f} s, most {max(seconds):.1f} s")
    return checks, disputes, blames


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    for name, default in {"skip": 600, "commits": 500, "symbols": 100, "seed": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # Old code has escapes that Python now warns of.
    with scratch() as folder:
        copy = Copy(options.clone, folder / "copy")
        span = (f"--skip={options.skip}", f"-{options.commits + 1}")
        commits = copy.git("rev-list", "--first-parent", "--reverse", *span, "HEAD").split()
        checks, disputes, blames = replay(copy, commits, options)
    both, neither = checks[True, True], checks[False, False]
    for label, part, whole in (
        ("agreement", both + neither, checks.total()),
        ("where either says stale", both, checks.total() - neither),
        ("right commit, of distinct blames", sum(blames.values()), len(blames)),
    ):
        print(f"{label}: {part} of {whole} ({part / (whole or 1):.2%})")
    for dispute, count in disputes.most_common():
        print(f"  {count} checks: {dispute}")
    for (anchor, commit), is_right in blames.items():
        if not is_right:
            print(f"  wrong commit: {anchor}: {commit}")
    raise SystemExit((both + neither) / checks.total() < 0.95)


if __name__ == "__main__":
    main()
