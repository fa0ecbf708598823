"""Chooses the notes that may go to a remote."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from devmem.git.history import reachable
from devmem.git.notes_ref import note_pairs, notes_tip
from devmem.git.objects import Objects
from devmem.git.remote import Remote
from devmem.records.build import BuildData
from devmem.store.builds import Builds
from devmem.store.note_format import NewerNoteError, UnreadableNoteError
from devmem.store.place import Place, dump, load


class Offer:
    """Our notes that the remote's, as last fetched, lack or have in a lesser version."""

    def __init__(self, remote: Remote, place: Place) -> None:
        repository = remote.repository
        self._remote, self._builds = remote, Builds(repository, place)
        # A team that squashes has thousands of notes that each clone derives for itself.
        self._unfit_file = place.index / "unpublishable.json"
        self._unfit = load(self._unfit_file, set[str]) or set()
        self.parent = repository.resolve(remote.notes_ref)
        pairs = note_pairs(repository, notes_tip(repository), self.parent)
        self.behind = [commit for commit, (ours, _) in pairs.items() if not ours]
        self._pairs = {
            commit: (ours, theirs)
            for commit, (ours, theirs) in pairs.items()
            if ours and commit + ours not in self._unfit
        }

    def __bool__(self) -> bool:
        return bool(self._pairs)

    def expected(self) -> dict[str, str]:
        """Blobs by commit, going by the remote-tracking branches. Those may be out of date."""
        return self._notes(self._on(self._tracking_branches().values()))

    def confirmed(self, refs: Mapping[str, str]) -> dict[str, str]:
        """Blobs by commit, for the commits that `refs`, the remote's own word, lead to."""
        present, tracking = self._on(refs.values()), self._tracking_branches()
        # Someone may have pushed on top of us. Only their commits can show that ours are there.
        moved = {ref: tip for ref, tip in tracking.items() if refs.get(ref, tip) != tip}
        if doubtful := self._on(moved.values()) - present:
            repository = self._remote.repository
            branches = [ref for ref in moved if reachable(repository, doubtful, [moved[ref]])]
            self._remote.fetch(branches, known=f"refs/remotes/{self._remote.name}/*")
            present |= self._on([refs[ref] for ref in branches])
        return self._notes(present)

    def withdrawals(self) -> dict[str, str]:
        """Tombstones for notes that the remote has."""
        with Objects(self._remote.repository) as objects:
            return {
                commit: blob
                for commit, blob in self._notes(()).items()
                if self._builds.read_public(objects, commit, blob).data.withdrawn
            }

    def _on(self, tips: Collection[str]) -> set[str]:
        new = [commit for commit, (_, theirs) in self._pairs.items() if not theirs]
        return reachable(self._remote.repository, new, tips)

    def _tracking_branches(self) -> dict[str, str]:
        """By their names on the remote."""
        prefix = f"refs/remotes/{self._remote.name}/"
        tips = self._remote.repository.refs(prefix)
        return {f"refs/heads/{ref.removeprefix(prefix)}": tip for ref, tip in tips.items()}

    def _notes(self, present: Collection[str]) -> dict[str, str]:
        """A note that the remote has may be revised, even when its branch is gone."""
        notes, unfit = {}, len(self._unfit)
        with Objects(self._remote.repository) as objects:
            for commit, (our_blob, their_blob) in self._pairs.items():
                if not (their_blob or commit in present):
                    continue
                with suppress(NewerNoteError):
                    ours, theirs = (self._read(objects, commit, b) for b in (our_blob, their_blob))
                    if ours is None or ours.derived_from:
                        self._unfit.add(commit + our_blob)
                    elif theirs is None or (ours.rank, our_blob) > (theirs.rank, their_blob):
                        notes[commit] = our_blob
        if len(self._unfit) > unfit:
            with suppress(OSError):
                dump(self._unfit_file, self._unfit)
        return notes

    def _read(self, objects: Objects, commit: str, blob: str | None) -> BuildData | None:
        try:
            return self._builds.read_public(objects, commit, blob).data if blob else None
        except NewerNoteError:
            raise
        except UnreadableNoteError:
            return None
