"""Takes a remote's notes into ours, whole, in an order on which every clone agrees."""

from msgspec import Struct
from msgspec.structs import replace

from devmem.base.locks import lock
from devmem.git.notes_ref import note_pairs, notes_tip
from devmem.git.objects import Objects
from devmem.git.remote import Remote
from devmem.records.build import Build, BuildData
from devmem.render.build_page import with_heading
from devmem.sharing.relatives import relatives
from devmem.store.builds import Builds
from devmem.store.catalog import read_catalog
from devmem.store.hearsay import note_hearsay
from devmem.store.note_format import NewerNoteError, UnreadableNoteError
from devmem.store.place import Place


class Merged(Struct, frozen=True):
    taken: int = 0
    unreadable: dict[str, str] = {}
    """The reason, by commit."""


def merge_notes(remote: Remote, place: Place) -> Merged:
    """From our copy of its notes. Nothing is remembered, so whatever was lost comes back."""
    repository = remote.repository
    builds, theirs_tip = Builds(repository, place), repository.resolve(remote.notes_ref)
    taken, revised, withdrawn, unreadable = {}, [], [], {}
    heard: list[BuildData] = []
    with lock(place.builds_lock), Objects(repository) as objects:
        builds.recover()
        pairs = note_pairs(repository, notes_tip(repository), theirs_tip)
        for commit, (our_blob, their_blob) in pairs.items():
            if their_blob is None:
                continue
            try:
                theirs = builds.read_public(objects, commit, their_blob)
            except UnreadableNoteError as error:
                unreadable[commit] = str(error)
                continue
            try:
                ours = builds.read_public(objects, commit, our_blob) if our_blob else None
            except NewerNoteError:
                continue
            except UnreadableNoteError:
                ours = None
            if ours is None:
                taken[commit] = their_blob
                heard.append(theirs.data)
                continue
            is_theirs = (theirs.data.rank, their_blob) > (ours.data.rank, our_blob)
            if both := _with_both_prompts(*((theirs, ours) if is_theirs else (ours, theirs))):
                revised.append(with_heading(builds.with_overlay(both)))
            elif is_theirs:
                taken[commit] = their_blob
                withdrawn += [theirs.data] * (theirs.data.withdrawn and not ours.data.withdrawn)
            heard += [theirs.data] * bool(both or is_theirs)
        # Whoever withdrew a build may not have known of our rebased or earlier versions of it.
        known = read_catalog(repository, place).builds() if withdrawn else {}
        related = relatives(place, known, withdrawn) if withdrawn else []
        tombstones = [with_heading(known[commit].tombstone()) for commit in related]
        if revised or taken:
            note_hearsay(place, heard)
            builds.save([*revised, *tombstones], taken)
            builds.erase([*(data.commit for data in withdrawn), *related])
    return Merged(len(taken) + len(revised), unreadable)


def _with_both_prompts(winner: Build, loser: Build) -> Build | None:
    """A prompt cannot be made again, so it outlives its note unless a later one replaces it."""
    won, lost = winner.data, loser.data
    is_replaced = won.prompt and won.revision > lost.revision
    if won.withdrawn or lost.derived_from or is_replaced or lost.prompt in won.prompt:
        return None
    from devmem.render.prompt import with_prompt  # templates are slow to import

    # Where the loser is the later revision, it lost only for having no model.
    is_later = lost.revision > won.revision
    prompt = lost.prompt if is_later else "\n\n".join(filter(None, [won.prompt, lost.prompt]))
    data = replace(won, revision=max(won.revision, lost.revision) + 1)
    return with_prompt(replace(winner, data=data), prompt)
