"""A bare remote and its clones."""

import json

import pytest

from tests.support.repo import NOTES, Repo, wait_for_workers

over_http = pytest.mark.parametrize("transport", ["http"])
over_both = pytest.mark.parametrize("transport", ["file", "http"])


class Clone(Repo):
    def work(self, word, **options):
        """A commit whose message and diff both carry `word`."""
        return self.commit(f"Add {word}", {f"{word}.py": f"def {word}():\n    pass\n"}, **options)

    def push(self, *arguments, **options):
        return self.run("git", "push", "-q", *(arguments or ("origin", "HEAD")), **options)

    def settle(self):
        """Without running devmem, so that only the hooks can have done the work."""
        wait_for_workers(self.path)

    def publish(self, word):
        commit = self.work(word)
        self.push()
        self.settle()
        return commit

    def found(self, word):
        return [each["id"] for each in self.json("search", word)["results"]]

    def configure(self, **settings):
        file = self.path / ".git/devmem/config.json"
        file.touch(0o600)
        file.write_text(json.dumps(json.loads(file.read_text() or "{}") | settings))


class Team:
    """Reached over HTTP if there is a `server`, else by path."""

    def __init__(self, folder, server=None):
        self.folder, self.server = folder, server
        self.remote = self.add_remote("remote")
        founder = Repo.create(folder / "founder")
        self.start = founder.commit("Start", {"README.md": "# Shop\n"})
        founder.git("push", "-q", str(self.remote.path), "main")

    def add_remote(self, name):
        remote = Repo.create(self.folder / f"{name}.git", "--bare")
        remote.git("config", "uploadpack.allowFilter", "true")
        remote.git("config", "core.logAllRefUpdates", "always")
        return remote

    def url(self, remote=None):
        path = (remote or self.remote).path
        return self.server.url(path) if self.server else path.as_uri()

    def clone(self, name, *options, branch=None, install=()):
        """`install` holds options for `devmem install`, or is None to leave devmem out."""
        clone = Clone(self.folder / name)
        identity = ("-c", f"user.name={name}", "-c", f"user.email={name}@example.com")
        self.remote.git("clone", "-q", *identity, *options, self.url(), str(clone.path))
        if branch:
            clone.git("checkout", "-qb", branch)
        if install is not None:
            clone.devmem("install", *install)
        return clone

    def hook(self, name, script):
        """Give the remote a hook, or take it away with None."""
        if script is None:
            self.remote.write({f"hooks/{name}": None})
        else:
            self.remote.script(f"hooks/{name}", f"#!/bin/sh\n{script}\n")

    def notes_ref_was_forced(self):
        tips = self.remote.git("rev-list", "--walk-reflogs", NOTES).split()
        history = self.remote.git("rev-list", "--topo-order", tips[0]).split()
        return [tip for tip in history if tip in tips] != tips


def note_blobs(repo):
    """Each note's blob, by commit."""
    lines = repo.git("notes", "--ref=devmem", "list").splitlines()
    return {commit: blob for blob, commit in map(str.split, lines)}


def every_object(repo):
    """As one text, whether or not a ref leads to them."""
    return repo.git("cat-file", "--batch-all-objects", "--batch")
