"""The real hook managers, each set up to write a marker from post-commit and pre-push."""

import json
import re
import textwrap
from pathlib import Path

import pytest

from devmem.base.locks import lock
from tests.support.repo import Repo, eventually

HUSKY = Path(__file__).parent / "husky/node_modules/husky/bin.js"
MARKED = ("post-commit", "pre-push")


def mark(name):
    return f"echo {name} >> .git/markers"


def markers(repo):
    """Those written since the last call."""
    file = repo.path / ".git/markers"
    found = file.read_text().split() if file.exists() else []
    file.unlink(missing_ok=True)
    return found


def configure(repo, manager):
    """Commit what the team shares."""
    if manager == "husky":
        repo.write({f".husky/{name}": f"{mark(name)}\n" for name in MARKED})
    elif manager == "lefthook":
        hooks = {name: {"commands": {"mark": {"run": mark(name)}}} for name in MARKED}
        repo.write({"lefthook.yml": json.dumps(hooks | {"post-rewrite": hooks["post-commit"]})})
    elif manager == "tracked":
        for name in MARKED:
            repo.script(f".githooks/{name}", f"#!/bin/sh\n{mark(name)}\n")
    elif manager != "global":
        common = {"language": "system", "always_run": True, "pass_filenames": False}
        hooks = [
            {"id": name, "name": name, "entry": f"sh -c '{mark(name)}'", "stages": [name], **common}
            for name in MARKED
        ]
        repo.write({".pre-commit-config.yaml": framework_config(hooks)})
    repo.commit("Configure the hooks", hooks=False)


def framework_config(hooks):
    return json.dumps({"repos": [{"repo": "local", "hooks": hooks}]}, indent=1)


def install(repo, manager):
    """What each developer runs, and runs again."""
    if manager == "husky":
        if not HUSKY.exists():
            pytest.skip("needs `npm install --prefix tests/support/husky`")
        repo.run("node", HUSKY)
    elif manager == "lefthook":
        repo.run("lefthook", "install")
    elif manager == "tracked":
        repo.git("config", "core.hooksPath", ".githooks")
    elif manager == "global":
        for name in MARKED:
            repo.script(Path.home() / "hooks" / name, f"#!/bin/sh\n{mark(name)}\n")
        repo.git("config", "--global", "core.hooksPath", "~/hooks")
    else:
        repo.run(manager, "install", *(f"--hook-type={name}" for name in MARKED))


def paste(repo, report):
    """Do as `install` or `doctor` says, and return the files."""
    blocks = re.findall(r"(?m)^(\S.*):\n((?:    .*\n)+)", report)
    files = []
    for how, block in blocks:
        file, lines = repo.path / re.search(r"\S*(/|\.yml)[^\s,]*", how)[0], textwrap.dedent(block)
        old = file.read_text().splitlines(keepends=True) if file.exists() else []
        at = int("below the first line" in how)
        file.write_text("".join([*old[:at], lines, *old[at:]]))
        if "make it executable" in how:
            file.chmod(0o755)
        files.append(file)
    assert files, report
    return files


def has_config_hooks(repo):
    return tuple(map(int, re.findall(r"\d+", repo.git("version"))[:2])) >= (2, 54)


def letters_of(repo, *git_arguments):
    """What the hooks leave during one git command, while the worker is kept from it."""
    inbox = repo.path / ".git/devmem/inbox"
    inbox.mkdir(parents=True, exist_ok=True)
    eventually(lambda: not any(inbox.iterdir()))
    with lock(inbox.parent / "recording.lock"):
        repo.git(*git_arguments)
        letters = [file.read_text() for file in inbox.iterdir()]
    repo.devmem("wait")
    return "".join(letters)


def await_published(repo, *commits):
    """Without running devmem, so that only the hook can have done it."""
    remote = Repo(repo.git("remote", "get-url", "origin"))
    eventually(lambda: set(commits) <= remote.noted(), 30)
