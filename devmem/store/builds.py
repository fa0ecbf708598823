"""Builds as they are kept: a note, a private overlay, a number and a recovery copy."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from devmem.base.files import read_text, write_atomic
from devmem.git.history import is_ancestor, read_commits
from devmem.git.notes_ref import note_blob, note_blobs, notes_tip, write_notes
from devmem.git.objects import Objects
from devmem.git.repository import Repository
from devmem.records.build import Build
from devmem.store.note_format import (
    MAX_NOTE_BYTES,
    join_sections,
    read_note,
    split_sections,
    write_note,
)
from devmem.store.place import Place


class Builds:
    """Whoever writes holds `place.builds_lock`."""

    def __init__(self, repository: Repository, place: Place) -> None:
        self._repository, self._place = repository, place
        self._last_tip = place.recovery / "tip"

    def find(self, objects: Objects, commit: str) -> Build | None:
        blob = note_blob(self._repository, commit)
        return self.read(objects, commit, blob) if blob else None

    def read(self, objects: Objects, commit: str, blob: str) -> Build:
        build = read_note(objects.read(blob, MAX_NOTE_BYTES), commit)
        overlay = read_text(self._place.overlays / f"{commit}.md") or ""
        return replace(build, overlay=split_sections(overlay))

    def save(self, builds: Sequence[tuple[Build, str]]) -> None:
        """Each with its title as markdown. The note comes last: without it, the work is undone."""
        self.recover()
        notes = {}
        for build, heading in builds:
            commit = build.data.commit
            notes[commit] = write_note(build, heading)
            overlay = self._place.overlays / f"{commit}.md"
            if build.overlay:
                write_atomic(overlay, join_sections(build.overlay), mode=0o600)
            else:
                overlay.unlink(missing_ok=True)
            write_atomic(self._place.recovery / f"{commit}.md", notes[commit])
        self._write(notes)

    def is_ref_damaged(self) -> bool:
        """Deleted or forced elsewhere. `git notes remove` moves it forward, and is respected."""
        last = (read_text(self._last_tip) or "").strip()
        if not last:
            return False
        tip = notes_tip(self._repository)
        return tip != last and not (tip and is_ancestor(self._repository, last, tip))

    def recover(self) -> int:
        """Put back the notes that a damaged ref has lost, and count them."""
        if not self.is_ref_damaged():
            return 0
        tip = notes_tip(self._repository)
        present = note_blobs(self._repository, tip) if tip else {}
        copies = {path.stem: path for path in self._place.recovery.glob("*.md")}
        lost = read_commits(self._repository, copies.keys() - present.keys())
        self._write({commit.id: read_text(copies[commit.id]) or "" for commit in lost})
        return len(lost)

    def _write(self, notes: Mapping[str, str]) -> None:
        if notes:
            write_notes(self._repository, notes)
        write_atomic(self._last_tip, notes_tip(self._repository) or "")
