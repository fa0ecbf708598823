"""Reading and writing `refs/notes/devmem`."""

import re
import time
from collections.abc import Mapping

from devmem.git.gateway import GitError
from devmem.git.objects import Objects
from devmem.git.ref_locks import clear_abandoned_lock
from devmem.git.repository import Repository
from devmem.git.trees import PLAIN_DIFF

NOTES_REF = "refs/notes/devmem"
COPIES = "refs/devmem/"
"""Under each remote's name, its notes as we last saw them."""
_RETRY_SECONDS = 30
_RETRIES_IN_PLACE = 6
_RAW_CHANGE = re.compile(r":(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)\0")
_NOTE_PATH = re.compile(r"(?:[0-9a-f]{2}/)*[0-9a-f]+")
_WITHOUT_REF = f"get-mark :1\nreset {NOTES_REF}\n\n".encode()

Notes = Mapping[str, str | bytes | None]
"""By commit: a blob's id, the content as bytes, or None to remove the note."""


def notes_tip(repository: Repository) -> str | None:
    return repository.tip(NOTES_REF)


def remote_of_copy(ref: str) -> str:
    return ref.removeprefix(COPIES).rpartition("/")[0]


def note_blob(objects: Objects, commit: str) -> str | None:
    return next(filter(None, (objects.resolve(f"{NOTES_REF}:{at}") for at in _paths(commit))), None)


def note_blobs(repository: Repository, tip: str, since: str | None = None) -> dict[str, str | None]:
    """Each note's blob by commit: all, or those that changed `since`, with None for a removal."""
    return {commit: new for commit, (_, new) in note_pairs(repository, since, tip).items()}


def note_pairs(
    repository: Repository, one: str | None, other: str | None
) -> dict[str, tuple[str | None, str | None]]:
    """Where two notes commits differ, the blob that each has. Other files in them are ignored."""
    if one == other:
        return {}
    empty = "" if one and other else repository.git.run("mktree").strip()
    ends = (one or empty, other or empty, "--")
    listing = repository.git.run("diff-tree", *PLAIN_DIFF, "-z", "--no-renames", *ends)
    pairs: dict[str, tuple[str | None, str | None]] = {}
    for old_mode, new_mode, old, new, path in _RAW_CHANGE.findall(listing):
        commit = path.replace("/", "")
        if len(commit) == len(old) and _NOTE_PATH.fullmatch(path):
            # Git moves notes between folders, so one may be both removed and added.
            seen = pairs.get(commit, (None, None))
            pairs[commit] = (
                old if old_mode.startswith("100") else seen[0],
                new if new_mode.startswith("100") else seen[1],
            )
    return {commit: pair for commit, pair in pairs.items() if pair[0] != pair[1]}


def write_notes(repository: Repository, notes: Notes) -> None:
    """Add or replace notes in one commit.

    `git notes add` drops a concurrent writer's notes. fast-import refuses to, and we try again.
    """
    deadline, standstills = time.monotonic() + _RETRY_SECONDS, 0
    while True:
        tip = notes_tip(repository)
        try:
            _import(repository, _commit(tip, notes))
        except GitError:
            # Losing a race is no reason to give up. Failing while the ref stands still is.
            standstills += notes_tip(repository) == tip
            if standstills > _RETRIES_IN_PLACE or time.monotonic() > deadline:
                raise
            clear_abandoned_lock(repository, NOTES_REF)
            time.sleep(0.02 * standstills)
        else:
            return


def commit_notes(repository: Repository, parent: str | None, notes: Notes) -> str:
    """A commit that adds `notes` to `parent`. No ref moves."""
    return _import(repository, _commit(parent, notes) + _WITHOUT_REF).strip()


def drop_history(repository: Repository) -> None:
    """Keep today's notes, and none of their earlier versions."""
    git, tip = repository.git, str(notes_tip(repository))
    tree = git.run("rev-parse", f"{tip}^{{tree}}").strip()
    root = _import(repository, _commit(None, {}) + f'M 040000 {tree} ""\n'.encode() + _WITHOUT_REF)
    git.run("update-ref", NOTES_REF, root.strip(), tip)
    git.ask("reflog", "expire", "--expire=now", NOTES_REF)


def delete_notes(repository: Repository) -> None:
    """With our copies of remotes' notes."""
    for ref in repository.refs(NOTES_REF, COPIES):
        clear_abandoned_lock(repository, ref)
        repository.git.run("update-ref", "-d", ref)


def _commit(parent: str | None, notes: Notes) -> bytes:
    header = (
        f"commit {NOTES_REF}\nmark :1\ncommitter devmem <devmem@invalid> {int(time.time())} +0000\n"
        "data 13\nRecord builds\n" + (f"from {parent}\n" if parent else "")
    )
    return header.encode() + b"".join(_note(commit, note) for commit, note in notes.items())


def _note(commit: str, note: str | bytes | None) -> bytes:
    """By path, since fast-import's own notes need their commits, which a clone may not have."""
    # Git would join ours to a note that it has filed elsewhere.
    removal, path = "".join(f"D {each}\n" for each in _paths(commit)), _paths(commit)[0]
    if isinstance(note, bytes):
        return f"{removal}M 100644 inline {path}\ndata {len(note)}\n".encode() + note + b"\n"
    return (f"{removal}M 100644 {note} {path}\n" if note else removal).encode()


def _paths(commit: str) -> tuple[str, ...]:
    """Where we file a note, then where git may, by how many there are."""
    return f"{commit[:2]}/{commit[2:]}", commit, f"{commit[:2]}/{commit[2:4]}/{commit[4:]}"


def _import(repository: Repository, stream: bytes) -> str:
    return repository.git.run("fast-import", "--quiet", "--done", stdin=stream + b"done\n")
