"""The drafts that are worth showing now, and how one is discarded."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from devmem.app.drafts.marks import LARGEST_TEXT, common, is_most_of, marks_of
from devmem.app.workspace import Workspace
from devmem.base.locks import lock
from devmem.git.objects import Objects
from devmem.git.scratch import Scratch
from devmem.git.uncommitted import uncommitted_paths
from devmem.records.build import Build
from devmem.store.drafts import Draft, Marks, Work
from devmem.store.queue import edit_queue, read_queue


def current_drafts(workspace: Workspace) -> list[Draft]:
    """Newest first. Work that is stashed or undone is not shown, and may yet come back."""
    key, kept = workspace.views.key, workspace.drafts.read()
    drafts = [each for each in kept.drafts if each.work_tree == key and not each.is_absorbed]
    if not drafts:
        return []
    changed, current = uncommitted_paths(workspace.repository), list[Draft]()
    with Objects(workspace.repository) as objects:

        @cache
        def now(path: str) -> Marks:
            blob = changed[path].committed
            before = objects.read(blob, LARGEST_TEXT) if blob else None
            return marks_of(before or b"", _start_of(workspace.repository.root / path))

        def is_on_disk(path: str, work: Work) -> bool:
            if work.marks != Marks():
                return is_most_of(common(work.marks, now(path)), work.marks)
            # With nothing to be known by, it stands until another version is drafted.
            last = kept.seen.get(key, {}).get(path)
            return last is None or work.blob == (last.entry.blob if last.entry else "")

        for draft in drafts:
            is_there = any(
                path in changed and is_on_disk(path, x) for path, x in draft.open.items()
            )
            # One that only undoes earlier work has nothing to commit, and stands while that does.
            if is_there or (current and not draft.open):
                current.append(draft)
    return current[::-1]


def _start_of(file: Path) -> bytes:
    with suppress(OSError):
        if file.is_symlink():
            return os.fsencode(file.readlink())
        if file.is_file():
            with file.open("rb") as opened:
                return opened.read(LARGEST_TEXT)
    return b""


def draft_build(workspace: Workspace, draft: Draft) -> Build | None:
    build = workspace.drafts.build(draft)
    return build and replace(build, captured=workspace.builds.captured(build.data), is_draft=True)


def discard(workspace: Workspace, *identities: str) -> None:
    """These drafts, and those that these commits took, with their prompts and copies."""
    place, named = workspace.place, {*identities}
    going = [each for each in workspace.drafts.read().drafts if {each.id, each.taken_by} & named]
    if not going:
        return
    with lock(place.recording_lock):
        with lock(place.builds_lock), workspace.drafts.edit() as kept:
            kept.drafts = [
                each for each in kept.drafts if {each.id, each.taken_by}.isdisjoint(named)
            ]
            workspace.builds.prompts.erase(each.id for each in going)
            for draft in going:
                seen = kept.seen.get(draft.work_tree, {})
                kept.seen[draft.work_tree] = {x: seen[x] for x in seen.keys() - draft.open.keys()}
        with edit_queue(place) as queue:
            for draft in going:
                queue.to_enrich.pop(draft.id, None)
        prune_copies(workspace)


def prune_copies(workspace: Workspace) -> None:
    """Needs the recording lock."""
    waiting = [key for key, job in read_queue(workspace.place).to_enrich.items() if job.draft]
    seen = (each for files in workspace.drafts.read().seen.values() for each in files.values())
    scratch = Scratch(workspace.repository, workspace.place.drafts)
    scratch.keep_only((each.entry.blob for each in seen if each.entry), waiting)
