"""The files of `devmem/` in git's common directory, which all work trees share."""

import os
from pathlib import Path
from typing import TypeVar

import msgspec

from devmem.base.files import patiently, write_atomic

T = TypeVar("T")


class Place:
    def __init__(self, common_dir: Path) -> None:
        self.dir = common_dir / "devmem"
        self.config = self.dir / "config.json"
        self.installation = self.dir / "install.json"
        # There once the user has been told that builds are published, or has asked for that.
        self.consent = self.dir / "may-publish"
        self.project = self.dir / "project.json"
        self.wake_script = self.dir / "wake"
        self.inbox = self.dir / "inbox"
        self.queue = self.dir / "queue.json"
        self.numbers = self.dir / "numbers"
        self.overlays = self.dir / "overlays"
        self.prompts = self.dir / "prompts"
        self.answers = self.dir / "answers"
        self.drafts = self.dir / "drafts"
        self.folds = self.dir / "folds.json"
        self.hearsay = self.dir / "hearsay.json"
        # Changes when a build is withdrawn, so that the index forgets its words.
        self.erasure = self.dir / "erasure"
        self.recovery = self.dir / "recovery"
        self.edits = self.dir / "edits"
        self.index = self.dir / "index"
        self.history_index = self.index / "history.db"
        self.log = self.dir / "worker.log"
        # Held for a whole pass of recording, and for a whole run of model calls. A slow model
        # therefore never delays a static build.
        self.recording_lock = self.dir / "recording.lock"
        self.model_lock = self.dir / "model.lock"
        self.indexing_lock = self.dir / "indexing.lock"
        self.sharing_lock = self.dir / "sharing.lock"
        self.squashes_lock = self.dir / "squashes.lock"
        self.rebase_lock = self.dir / "rebase.lock"
        # Held briefly, around one read-change-write.
        self.builds_lock = self.dir / "builds.lock"
        self.queue_lock = self.dir / "queue.lock"
        self.views_lock = self.dir / "views.lock"

    def capture_consent(self, agent: str) -> Path:
        """A teammate may have committed the capture hooks. They wait for this."""
        return self.dir / f"may-capture-{agent}"

    def is_writable(self) -> bool:
        """An agent's sandbox keeps git's directory read-only."""
        return os.access(self.dir if self.dir.exists() else self.dir.parent, os.W_OK)


def load(path: Path, kind: type[T]) -> T | None:
    """None if the file is missing or damaged."""
    try:
        return msgspec.json.decode(patiently(path.read_bytes), type=kind)
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        return None


def dump(path: Path, value: object, *, durable: bool = False, mode: int = 0o666) -> None:
    write_atomic(path, msgspec.json.encode(value), durable=durable, mode=mode)
