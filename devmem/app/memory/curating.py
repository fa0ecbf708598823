"""Changes to memories that exist: editing, confirming, promoting and forgetting."""

from pathlib import Path

from msgspec.structs import replace

from devmem.app.memory.library import Library
from devmem.app.memory.remembering import checked, put, refuse_secrets
from devmem.app.memory.space import Space
from devmem.app.memory.writing import (
    editing,
    if_home_allows,
    keep_revision,
    remove,
    revisions_of,
    save,
)
from devmem.base.errors import DevmemError
from devmem.base.files import read_text
from devmem.memory.keys import digest_of, folded
from devmem.records.memory import Anchor, Entry, Memory, MemoryScope, Shown
from devmem.store.personal import bury


def edit(space: Space, seen: Entry, memory: Memory) -> Shown:
    """`seen` is the entry that the user began from."""
    memory = checked(replace(memory, key=""))

    def store(library: Library) -> Shown:
        old = _unchanged(library, seen)
        twins = library.index.entries(
            digest=digest_of(memory.text), scope=memory.scope, kind="memory"
        )
        if twins and old not in twins:
            raise DevmemError(f"That text is stored already, as {twins[0].id}.")
        revised = replace(memory, key=old.memory.key)
        return library.show([old if revised == old.memory else _revise(library, revised, old)])[0]

    _require_own(seen)
    return editing(space, [seen.memory.scope], store)


def confirm(space: Space, seen: Shown, anchors: tuple[Anchor, ...]) -> Shown:
    """It is true of the code as that is now: at `anchors`, else wherever its own have moved."""
    from devmem.memory.anchors.making import make_anchor

    _require_own(seen.entry)
    memory = seen.entry.memory
    if not (anchors or memory.anchors or memory.type == "status"):
        raise DevmemError(f"{memory.key} has no anchor. Give it one with --anchor.")
    for state in seen.stale if not anchors else ():
        if state.change == "removed":
            raise DevmemError(
                f"{state.now} is gone. Name other code with --anchor, "
                f"or run `devmem forget {memory.key} --scope {memory.scope}`."
            )
    anchors = anchors or tuple(
        make_anchor(space.require_repository("an anchor"), state.now, space.is_excluded)
        for state in seen.anchors
    )

    def store(library: Library) -> Shown:
        old = _unchanged(library, seen.entry)
        return library.show([_revise(library, replace(memory, anchors=anchors), old)])[0]

    return editing(space, [memory.scope], store)


def promote(
    space: Space, seen: Entry, scope: MemoryScope, key: str, *, dry_run: bool = False
) -> Shown:
    """A memory moves, or its old self would hide the team's later edits. An atom is copied."""
    memory = seen.memory
    if seen.kind == "memory" and memory.scope == scope:
        raise DevmemError(f"{seen.id} is a {scope} memory already.")
    if memory.anchors and scope == "global":
        raise DevmemError(f"{seen.id} is anchored to this project's code, so it cannot be global.")
    kept_key = key or (memory.key if seen.kind == "memory" else "")
    wish = checked(Memory(kept_key, memory.text, scope, memory.type, memory.tags, memory.anchors))
    # A global memory serves other projects too, and the team's is not mine to take.
    is_moved = seen.kind == "memory" and memory.scope == "project"

    def store(library: Library) -> Shown:
        taken = library.index.entries(name=folded(wish.key), scope=scope, kind="memory")
        if taken and taken[0].digest != seen.digest and not key:
            raise DevmemError(f"The {scope} scope has another text as {wish.key}. Give a --key.")
        old = _unchanged(library, seen) if is_moved else seen
        whole = read_text(Path(old.file)) or "" if old.kind == "memory" else ""
        refuse_secrets(whole)  # front matter of the user's own goes along
        if dry_run:
            return library.show([old])[0]
        entry, _ = put(library, wish, like=whole)
        if is_moved:
            earlier = revisions_of(library, old)
            gone = [*earlier, old]
            for each in earlier:
                keep_revision(space, replace(each.memory, key=entry.memory.key, scope=scope))
            # Or a rebase of the commit whose trailer it came from would bring it back.
            bury(space.writable_shelf("project"), [each.digest for each in gone])
            remove(library, gone)
        return library.show([entry])[0]

    return editing(space, [] if dry_run else [scope, memory.scope if is_moved else scope], store)


def forget(space: Space, seen: Entry) -> None:
    """A memory goes with its revisions. An atom is only hidden, since its file is not ours."""
    scope = seen.memory.scope

    def erase(library: Library) -> None:
        earlier = revisions_of(library, _unchanged(library, seen)) if seen.kind == "memory" else []
        with if_home_allows(scope):
            bury(space.writable_shelf(scope), [entry.digest for entry in (*earlier, seen)])
            remove(library, earlier)
        remove(library, [seen])

    editing(space, [scope], erase)


def _revise(library: Library, memory: Memory, old: Entry) -> Entry:
    if memory.text == old.memory.text:  # the index has it masked, and must not overwrite the file's
        refuse_secrets(read_text(Path(old.file)) or "")
    return save(library, memory, old)


def _unchanged(library: Library, seen: Entry) -> Entry:
    now = library.index.entries(file=seen.file)
    if [each.memory for each in now] != [seen.memory]:
        raise DevmemError(f"{seen.id} has changed meanwhile. Look at it, and try again.")
    return now[0]


def _require_own(entry: Entry) -> None:
    if entry.kind == "atom":
        raise DevmemError(f"{entry.id} is from {entry.file}. Edit that file, or promote it first.")
    if entry.kind == "revision":
        raise DevmemError(f"{entry.id} is an earlier text. Name the memory itself.")
