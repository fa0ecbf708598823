"""Chooses the notes that may go to a remote."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Literal

from devmem.git.history import reachable
from devmem.git.notes_ref import note_pairs, notes_tip
from devmem.git.objects import Objects
from devmem.git.remote import Remote
from devmem.records.build import BuildData
from devmem.store.builds import Builds
from devmem.store.note_format import NewerNoteError, UnreadableNoteError
from devmem.store.place import Place, dump, load

Verdict = Literal["stays", "build", "withdrawal"]


class Offer:
    """Our notes that the remote's, as last fetched, lack or have in a lesser version."""

    def __init__(self, remote: Remote, place: Place) -> None:
        repository = remote.repository
        self._remote, self._builds = remote, Builds(repository, place)
        self.parent = repository.resolve(remote.notes_ref)
        pairs = note_pairs(repository, notes_tip(repository), self.parent)
        self.behind = [commit for commit, (ours, _) in pairs.items() if not ours]
        # Thousands may wait for a push, or be ones that each clone derives for itself.
        self._verdicts_file = place.index / "offers.json"
        known = load(self._verdicts_file, dict[str, Verdict]) or {}
        self._keys = {
            commit: f"{commit} {ours} {theirs}" for commit, (ours, theirs) in pairs.items()
        }
        self._verdicts = {commit: known[key] for commit, key in self._keys.items() if key in known}
        self._pairs = {
            commit: (ours, theirs)
            for commit, (ours, theirs) in pairs.items()
            if ours and self._verdicts.get(commit) != "stays"
        }

    def __bool__(self) -> bool:
        return bool(self._pairs)

    def expected(self) -> dict[str, str]:
        """Blobs by commit, going by the remote-tracking branches. Those may be out of date."""
        return self._notes(self._on(self._remote.tracking_branches().values()))

    def confirmed(self, refs: Mapping[str, str]) -> dict[str, str]:
        """Blobs by commit, for the commits that `refs`, the remote's own word, lead to."""
        present, tracking = self._on(refs.values()), self._remote.tracking_branches()
        # Someone may have pushed on top of us. Only their commits can show that ours are there.
        moved = {ref: tip for ref, tip in tracking.items() if refs.get(ref, tip) != tip}
        if doubtful := self._on(moved.values()) - present:
            repository = self._remote.repository
            branches = [ref for ref in moved if reachable(repository, doubtful, [moved[ref]])]
            self._remote.fetch_branches(branches)
            present |= self._on([refs[ref] for ref in branches])
        return self._notes(present)

    def withdrawals(self) -> dict[str, str]:
        """Tombstones for notes that the remote has."""
        return {commit: blob for commit, blob in self._notes(()).items() if self.withdraws(commit)}

    def withdraws(self, commit: str) -> bool:
        """Of a note that was offered."""
        return self._verdicts[commit] == "withdrawal"

    def _on(self, tips: Collection[str]) -> set[str]:
        new = [commit for commit, (_, theirs) in self._pairs.items() if not theirs]
        return reachable(self._remote.repository, new, tips)

    def _notes(self, present: Collection[str]) -> dict[str, str]:
        """A note that the remote has may be revised, even when its branch is gone."""
        due = {commit: pair for commit, pair in self._pairs.items() if pair[1] or commit in present}
        if unread := due.keys() - self._verdicts.keys():
            with Objects(self._remote.repository) as objects:
                for commit in unread:
                    with suppress(NewerNoteError):
                        self._verdicts[commit] = self._judge(objects, commit, *due[commit])
            with suppress(OSError):
                dump(self._verdicts_file, {self._keys[c]: v for c, v in self._verdicts.items()})
        return {
            c: ours for c, (ours, _) in due.items() if self._verdicts.get(c, "stays") != "stays"
        }

    def _judge(
        self, objects: Objects, commit: str, our_blob: str, their_blob: str | None
    ) -> Verdict:
        ours, theirs = (self._read(objects, commit, blob) for blob in (our_blob, their_blob))
        if ours is None or ours.derived_from:
            return "stays"
        if theirs and (ours.rank, our_blob) <= (theirs.rank, their_blob):
            return "stays"
        return "withdrawal" if ours.withdrawn else "build"

    def _read(self, objects: Objects, commit: str, blob: str | None) -> BuildData | None:
        try:
            return self._builds.read_public(objects, commit, blob).data if blob else None
        except NewerNoteError:
            raise
        except UnreadableNoteError:
            return None
