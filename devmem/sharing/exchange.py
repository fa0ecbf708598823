"""One exchange with a remote: look, fetch, merge, publish. Needs the sharing lock."""

import random
import re
import time
from typing import Literal

from devmem.git.notes_ref import NOTES_REF, commit_notes
from devmem.git.ref_locks import clear_abandoned_lock
from devmem.git.remote import RejectedError, Remote
from devmem.sharing.merging import merge_notes
from devmem.sharing.offering import Offer
from devmem.store.place import Place

Publish = Literal["nothing", "withdrawals", "builds"]
_RACE_SECONDS = 120
_TRIES_WHEN_LOCKED, _TRIES_WHEN_REFUSED = 7, 3
_LOCKED = re.compile(r"\block|failed to update ref|already exists", re.IGNORECASE)


class Exchange:
    """Keeps count as it goes, since fetching may work where publishing then fails."""

    def __init__(self, place: Place) -> None:
        self._place = place
        self.fetched = self.published = self.withdrawn = 0
        self.unreadable: dict[str, str] | None = None
        """Why notes of the remote were not taken, by commit. None until it has answered."""

    def run(self, source: Remote, target: Remote, publish: Publish) -> None:
        if source is target:
            self._run(source, publish)
            return
        self._receive(source)
        if publish != "nothing" and Offer(target, self._place):
            self._run(target, publish)

    def _run(self, remote: Remote, publish: Publish) -> None:
        deadline, tries, refs = time.monotonic() + _RACE_SECONDS, 0, self._receive(remote)
        while publish != "nothing" and (offer := Offer(remote, self._place)):
            notes = offer.confirmed(refs) if publish == "builds" else offer.withdrawals()
            if not notes:
                return
            # Never our own notes ref: it and its history tell of private and amended commits.
            commit = commit_notes(remote.repository, offer.parent, notes)
            try:
                remote.push(commit, NOTES_REF)
            except RejectedError as error:
                most = _TRIES_WHEN_LOCKED if _LOCKED.search(str(error)) else _TRIES_WHEN_REFUSED
                is_last = tries + 1 >= most
                time.sleep(0 if is_last else 0.1 * 2**tries * random.uniform(0.5, 1))
                before, refs = refs.get(NOTES_REF), self._receive(remote)
                # Losing a race is no reason to give up. Failing while the ref stands still is.
                tries = tries + 1 if refs.get(NOTES_REF) == before else 0
                if (is_last and tries) or time.monotonic() > deadline:
                    raise
            else:
                remote.repository.git.run("update-ref", remote.notes_ref, commit)
                withdrawn = sum(map(offer.withdraws, notes))
                self.published += len(notes) - withdrawn
                self.withdrawn += withdrawn
                unreadable = (self.unreadable or {}).items()
                self.unreadable = {each: why for each, why in unreadable if each not in notes}
                return

    def _receive(self, remote: Remote) -> dict[str, str]:
        """The remote's refs, once its notes are merged into ours."""
        refs, repository = remote.list_refs(), remote.repository
        clear_abandoned_lock(repository, remote.notes_ref)
        if refs.get(NOTES_REF) != repository.resolve(remote.notes_ref):
            if NOTES_REF in refs:
                remote.fetch([f"+{NOTES_REF}:{remote.notes_ref}"], known="refs/devmem/*")
            else:
                repository.git.run("update-ref", "-d", remote.notes_ref)
        merged = merge_notes(remote, self._place)
        self.fetched += merged.taken
        self.unreadable = merged.unreadable
        return refs
