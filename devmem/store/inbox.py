"""What the hooks leave for the worker: one small file a hook run, written by sh."""

import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import Struct

from devmem.base.files import patiently
from devmem.store.place import Place

_ABANDONED_AFTER = 60


class Letter(Struct, frozen=True):
    file: Path
    root: Path
    git_dir: Path
    made: tuple[str, ...]
    rewritten: tuple[tuple[str, str], ...]
    """Old and new commit."""
    pushed_to: str | None
    """From pre-push: the remote's name, or empty if the hook could not tell."""
    by_agents: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Commits, each with the agents' sessions that its hook saw."""
    written: float = 0


def read_inbox(place: Place) -> list[Letter]:
    """Oldest first. A letter that is still being written is left for its own hook's worker."""
    letters = []
    for file in place.inbox.glob("*"):
        with suppress(FileNotFoundError):
            written, text = file.stat().st_mtime, os.fsdecode(patiently(file.read_bytes))
            where = re.match(r"root (.+)\ngitdir (.+)\n", text)
            if where and text.endswith("end\n"):
                root = Path(where[1])
                made = re.findall(r"^made ([0-9a-f]{40,64})$", text, re.MULTILINE)
                pairs = re.findall(r"^([0-9a-f]{40,64}) ([0-9a-f]{40,64})\b", text, re.MULTILINE)
                push = re.search(r"^push ?(.*)$", text, re.MULTILINE)
                facts = tuple(made), tuple(pairs), push[1] if push else None
                seen = re.findall(r"^agent (.*) ([0-9a-f]{40,64})$", text, re.MULTILINE)
                agents = tuple((commit, tuple(sessions.split())) for sessions, commit in seen)
                letters.append(Letter(file, root, root / where[2], *facts, agents, written))
            elif time.time() - written > _ABANDONED_AFTER:
                file.unlink()
    return sorted(letters, key=lambda letter: letter.written)


def post(place: Place, root: Path, git_dir: Path) -> None:
    place.inbox.mkdir(exist_ok=True)
    text = f"root {root}\ngitdir {git_dir}\nend\n"
    (place.inbox / os.urandom(6).hex()).write_bytes(os.fsencode(text))


def discard(letters: Iterable[Letter]) -> None:
    for letter in letters:
        patiently(partial(letter.file.unlink, missing_ok=True))
