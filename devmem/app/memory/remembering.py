"""Takes a text in: checks it, names it, and stores it once."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from devmem.app.memory.library import Library
from devmem.app.memory.space import Space
from devmem.app.memory.writing import editing, save
from devmem.base.errors import DevmemError
from devmem.base.text import printable
from devmem.memory.file_format import text_problem
from devmem.memory.keys import checked_key, digest_of, folded, key_for
from devmem.records.memory import Anchor, Entry, Memory, Shown
from devmem.redact.secrets import redact
from devmem.search.memory_words import matches
from devmem.store.personal import unbury

_MOST_TAGS, _LONGEST_TAG, _MOST_ANCHORS = 30, 60, 20
_RIVALS = 12
Action = Literal["remembered", "updated", "unchanged"]


class Remembered(Struct, frozen=True):
    shown: Shown
    action: Action
    remarks: tuple[str, ...] = ()


def remember(space: Space, wish: Memory, *, spares_team: bool = False) -> Remembered:
    """In `wish`, an empty key is to be made up, and an empty type, tags or anchors stay as is."""
    wish = checked(wish)

    def store(library: Library) -> Remembered:
        if spares_team and wish.scope == "project" and (known := _teams_copies(library, wish)):
            return Remembered(library.show(known)[0], "unchanged")
        entry, action = put(library, wish)
        return Remembered(
            library.show([entry])[0], action, (*_remarks(library, wish, entry, action),)
        )

    return editing(space, [wish.scope], store)


def checked(wish: Memory) -> Memory:
    whole = wish.text.encode(errors="replace").decode().replace("\r\n", "\n")
    text, tags = printable(whole).strip("\ufeff").strip(), tuple(map(printable, wish.tags))
    if problem := text_problem(text):
        raise DevmemError(f"Nothing was stored: the text {problem}.")
    if len(tags) > _MOST_TAGS or any(len(tag) > _LONGEST_TAG for tag in tags):
        raise DevmemError(f"A memory takes {_MOST_TAGS} tags, of {_LONGEST_TAG} characters each.")
    if len(wish.anchors) > _MOST_ANCHORS:
        raise DevmemError(f"A memory takes at most {_MOST_ANCHORS} anchors.")
    refuse_secrets("\n\n".join([text, wish.key, *tags]))
    return replace(wish, text=text, tags=tags, key=wish.key and checked_key(wish.key))


def refuse_secrets(text: str) -> None:
    for secret in redact(text).secrets:
        raise DevmemError(
            f"Nothing was stored: it holds a secret ({secret.label}). "
            "Say where the secret is kept instead."
        )


def put(library: Library, wish: Memory, like: str = "") -> tuple[Entry, Action]:
    """Of a checked wish, with its scope locked."""
    index, scope, digest = library.index, wish.scope, digest_of(wish.text)
    same = index.entries(digest=digest, scope=scope, kind="memory")
    keyed = index.entries(name=folded(wish.key), scope=scope, kind="memory") if wish.key else []
    if same and keyed and keyed[0] not in same:
        raise DevmemError(f"That text is stored already, as {same[0].id}. Forget that one first.")
    old = next(iter(keyed or same), None)
    if shelf := library.space.shelf(scope):
        unbury(shelf, digest)
    if old is None:
        key = wish.key or next(
            k for n in range(6, 33) if not _is_taken(library, wish, k := key_for(wish.text, n))
        )
        if _is_taken(library, wish, key):
            raise DevmemError(f"{key}.md is there, and cannot be read. Mend or delete it first.")
        return save(
            library, replace(wish, key=key, type=wish.type or "fact"), like=like
        ), "remembered"
    memory = replace(
        old.memory,
        text=old.memory.text if old.digest == digest else wish.text,
        type=wish.type or old.memory.type,
        tags=tuple(dict.fromkeys([*old.memory.tags, *wish.tags])),
        anchors=wish.anchors or old.memory.anchors,
    )
    if _essence(memory) != _essence(old.memory):
        return save(library, memory, old), "updated"
    # Said again, a status is fresh and a preference firmer. The team's files are left in peace.
    if memory.type == "status" or (memory.type == "preference" and scope != "team"):
        old = save(
            library, replace(memory, repeats=memory.repeats + (memory.type != "status")), old
        )
    return old, "unchanged"


def anchors_at(space: Space, specs: Sequence[str], scope: str) -> tuple[Anchor, ...]:
    """Paths are read from the current folder, then from the root."""
    if not specs:
        return ()
    if scope == "global":
        raise DevmemError("A global memory belongs to no code. Use --scope project with --anchor.")
    from devmem.memory.anchors.making import make_anchor
    from devmem.memory.anchors.setting import parse_anchor

    repository, anchors = space.require_repository("an anchor"), []
    root = repository.root
    for spec in (each.removeprefix(f"{root}{os.sep}") for each in specs):
        local = None
        with suppress(DevmemError, ValueError):
            local = parse_anchor(f"{Path.cwd().resolve().relative_to(root)}/{spec}")
        is_here = not os.path.isabs(spec) and local and (root / local.path).exists()  # noqa: PTH117
        anchor = local if local and is_here else parse_anchor(spec)
        anchors.append(make_anchor(repository, anchor, space.is_excluded))
    return tuple(dict.fromkeys(anchors))


def _teams_copies(library: Library, wish: Memory) -> list[Entry]:
    """A project memory with the key of the team's would hide that one, and its later edits."""
    if wish.key and library.named(wish.key, "team"):
        raise DevmemError(
            f"{wish.key} is the key of a team memory, which stays. Choose another key."
        )
    return library.index.entries(digest=digest_of(wish.text), scope="team", kind="memory")


def _essence(memory: Memory) -> Memory:
    return replace(memory, anchors=tuple(replace(each, commit="") for each in memory.anchors))


def _is_taken(library: Library, wish: Memory, key: str) -> bool:
    is_indexed = library.index.entries(name=folded(key), scope=wish.scope, kind="memory")
    return bool(is_indexed) or os.path.lexists(library.space.folders()[wish.scope] / f"{key}.md")


def _remarks(library: Library, wish: Memory, entry: Entry, action: Action) -> list[str]:
    if library.standing(entry) == "superseded":
        return [
            "It is hidden, since you chose another over it. See `devmem memory conflicts --all`."
        ]
    if action == "unchanged":
        return [
            f"It was stored already{f', as {entry.id}' if wish.key not in ('', entry.id) else ''}."
        ]
    from devmem.memory.contradictions.finding import contradictions_of
    from devmem.memory.relations import statement_of

    remarks, rivals = [], dict[str, Entry]()
    if (winner := library.named(entry.id)[0]).file != entry.file:
        remarks.append(f"Your {winner.memory.scope} memory with this key wins over it here.")
    for other, _ in matches(library.index, entry.memory.text[:1000]):
        if len(rivals) == _RIVALS:
            break
        if other.digest != entry.digest and library.standing(other) == "current":
            rivals[other.digest] = other
    for found in contradictions_of(statement_of(entry), [*map(statement_of, rivals.values())])[:1]:
        rival = rivals.get(found.first) or rivals[found.second]
        remarks.append(
            f"It may contradict {rival.id} ({found.reason}). See `devmem memory conflicts`."
        )
    repository = library.space.repository
    if repository and wish.scope == "team" and repository.git.ask("check-ignore", entry.file):
        remarks.append("Git ignores its file, so the team will not get it. See your .gitignore.")
    return remarks
