"""Reading and writing `refs/notes/devmem`."""

import time
from collections.abc import Mapping

from devmem.git.gateway import GitError
from devmem.git.repository import Repository
from devmem.git.trees import diff_trees, list_tree

NOTES_REF = "refs/notes/devmem"
_RETRY_SECONDS = 30
_RETRIES_IN_PLACE = 6


def notes_tip(repository: Repository) -> str | None:
    return repository.resolve(NOTES_REF)


def note_blob(repository: Repository, commit: str) -> str | None:
    return repository.git.ask("notes", f"--ref={NOTES_REF}", "list", commit)


def note_blobs(repository: Repository, tip: str, since: str | None = None) -> dict[str, str | None]:
    """Each note's blob by commit: all, or those that changed `since`, with None for a removal."""
    if since is None:
        tree = list_tree(repository, tip)
        return {path.replace("/", ""): entry.blob for path, entry in tree.items()}
    blobs: dict[str, str | None] = {}
    # As notes grow in number git moves them into folders, so one may be both removed and added.
    for delta in diff_trees(repository, since, tip, similar=False):
        if delta.old:
            blobs.setdefault(delta.old.path.replace("/", ""), None)
        if delta.new:
            blobs[delta.new.path.replace("/", "")] = delta.new.blob
    return blobs


def write_notes(repository: Repository, notes: Mapping[str, str]) -> None:
    """Add or replace notes in one commit.

    `git notes add` drops a concurrent writer's notes. fast-import refuses to, and we try again.
    """
    body = b"".join(f"N inline {commit}\n".encode() + _data(text) for commit, text in notes.items())
    deadline, standstills = time.monotonic() + _RETRY_SECONDS, 0
    while True:
        tip = notes_tip(repository)
        header = f"commit {NOTES_REF}\ncommitter devmem <devmem@invalid> {int(time.time())} +0000\n"
        parent = f"from {tip}\n" if tip else ""
        stream = header.encode() + _data("Record builds") + parent.encode() + body + b"done\n"
        try:
            repository.git.run("fast-import", "--quiet", "--done", stdin=stream)
        except GitError:
            # Losing a race is no reason to give up. Failing while the ref stands still is.
            standstills += notes_tip(repository) == tip
            if standstills > _RETRIES_IN_PLACE or time.monotonic() > deadline:
                raise
            time.sleep(0.02 * standstills)
        else:
            return


def delete_notes(repository: Repository) -> None:
    repository.git.run("update-ref", "-d", NOTES_REF)


def _data(text: str) -> bytes:
    content = text.encode(errors="replace")
    return b"data %d\n%s\n" % (len(content), content)
