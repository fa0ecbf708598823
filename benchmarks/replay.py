"""Replays real history through the real hooks, and checks each build against git and `ast`.

uv run python benchmarks/replay.py CLONE [--commits 200] [--keep FOLDER]
"""

import argparse
import ast
import json
import re
from pathlib import Path

from harness import Copy, scratch


def definitions(source):
    """Each function and method, with its code. Independent of devmem's own parser."""
    found = {}

    def visit(node, prefix):
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.ClassDef):
                visit(child, f"{prefix}{child.name}.")
            elif isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
                code = re.sub(r"(\\n| )+", " ", ast.dump(child))
                found[prefix + child.name] = found.get(prefix + child.name, "") + code
            elif isinstance(child, ast.stmt | ast.ExceptHandler):
                visit(child, prefix)

    visit(ast.parse(source), "")
    return found


def check_python(copy, commit, build):
    """How many function changes either side saw, and those that only one saw."""
    total, disagreements = 0, []
    for file in (each for each in build["files"] if each["path"].endswith(".py")):
        path, status = file["path"], file["status"]
        old = (
            "" if status == "added" else copy.git("show", f"{commit}^:{file.get('old_path', path)}")
        )
        new = "" if status == "deleted" else copy.git("show", f"{commit}:{path}")
        before, after = definitions(old), definitions(new)
        expected = {
            (name, "added" if name not in before else "changed" if name in after else "removed")
            for name in before | after
            if before.get(name) != after.get(name)
        }
        reported = {
            (each["name"], each["change"])
            for each in build["symbols"]
            if each["path"] == path and each["name"] in before | after
        }
        total += len(expected | reported)
        disagreements += [(commit[:7], path, *each) for each in expected ^ reported]
    return total, disagreements


def replay(copy, count):
    originals = copy.rewind(count)
    copy.run("devmem", "install")
    for original in originals:
        copy.stage(original, keep_parents=True)
        copy.commit(original)
        copy.replayed[original] = copy.git("rev-parse", "HEAD")
    copy.run("devmem", "wait")
    commits = list(copy.replayed.values())
    noted = copy.git("notes", "--ref=devmem", "list").split()[1::2]
    wrong_files, functions, disagreements = [], 0, []
    for commit in commits:
        build = json.loads(copy.run("devmem", "show", commit, "--json"))
        names = copy.git("diff", "-z", "--name-only", "-M", f"{commit}^", commit).split("\0")[:-1]
        if sorted(file["path"] for file in build["files"]) != sorted(names):
            wrong_files.append(commit[:7])
        seen, differing = check_python(copy, commit, build)
        functions += seen
        disagreements += differing
    dirty = copy.git("status", "--porcelain")
    print(f"commits {len(commits)}, builds {len(noted)}, wrong file lists {wrong_files}")
    print(f"Python function changes {functions}, not agreed with ast: {disagreements}")
    print("work tree", "dirty" if dirty else "clean")
    return sorted(noted) != sorted(commits) or bool(wrong_files or dirty or disagreements)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="replay here, to read the builds afterwards")
    options = parser.parse_args()
    with scratch() as folder:
        raise SystemExit(
            replay(Copy(options.clone, options.keep or folder / "copy"), options.commits)
        )
