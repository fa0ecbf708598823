"""Brings many memories in at once: from another tool, or from one repository to another."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from devmem.app.memory.library import Library, consult
from devmem.app.memory.remembering import checked, put
from devmem.app.memory.space import Space
from devmem.app.memory.writing import editing
from devmem.base.errors import DevmemError
from devmem.harvest.imports import read_export
from devmem.memory.ageing import is_expired
from devmem.memory.keys import digest_of, folded, tamed_key
from devmem.records.memory import Memory, MemoryScope
from devmem.redact.secrets import redact

_DOCMANCER_TEAM_FOLDER = ".docmancer/memory"


class Moved(Struct, frozen=True):
    added: dict[str, int]
    """By scope."""
    unchanged: int
    problems: list[str]
    """Each names a memory that was passed over."""


def import_file(
    space: Space, path: Path, content: bytes | None, scope: MemoryScope | None, *, dry_run: bool
) -> Moved:
    """With no `scope`, each keeps its own."""
    imported, memories, elsewhere = read_export(path, content), [], Counter[str]()
    for index, memory in enumerate(imported.memories):
        project = imported.projects.get(index)
        if project and not (space.root and Path(project).resolve() == space.root.resolve()):
            elsewhere[project] += 1
        else:
            own = memory.scope if space.root else "global"
            memories.append(replace(memory, scope=scope or own, key=tamed_key(memory.key)))
    others = [
        f"{n:,} belong to {project}. Import again from there." for project, n in elsewhere.items()
    ]
    moved = _add_all(space, memories, dry_run)
    return replace(moved, problems=[*imported.problems, *others, *moved.problems])


def copy_team(source: Space, target: Space, *, dry_run: bool) -> Moved:
    """Within one repository that changes nothing, since the files are the memories."""
    root = source.require_repository("team memory").root

    def read(library: Library) -> tuple[list[Memory], list[str]]:
        entries = library.index.entries(kind="memory", scope="team")
        # A status is dated anew as it is stored, which would revive one that has expired.
        return [e.memory for e in entries if not is_expired(e, library.now)], library.problems()

    memories, problems = consult(source, read)
    if (root / _DOCMANCER_TEAM_FOLDER).is_dir():
        imported = read_export(root / _DOCMANCER_TEAM_FOLDER)
        memories += (replace(m, scope="team", key=tamed_key(m.key)) for m in imported.memories)
        problems += imported.problems
    moved = _add_all(target, memories, dry_run)
    return replace(moved, problems=problems + moved.problems)


def _add_all(space: Space, memories: Sequence[Memory], dry_run: bool) -> Moved:
    """Never over a text that is there: one whose key is taken gets a key of our making."""

    def add(library: Library) -> Moved:
        added, problems, seen = Counter[str](), [], set[tuple[str, str]]()
        for memory in memories:
            scope, digest = memory.scope, digest_of(memory.text)
            same = library.index.entries(digest=digest, scope=scope, kind="memory")
            if same or (scope, digest) in seen:
                continue
            is_taken = library.index.entries(name=folded(memory.key), scope=scope)
            # Another tool's ids and times mean nothing to the team, and would only conflict.
            bare = replace(memory, origin="", created="", updated="") if scope == "team" else memory
            try:
                if digest in library.tombstones:
                    raise DevmemError("It was forgotten here. `devmem remember` brings it back.")
                wish = checked(replace(bare, key="") if is_taken else bare)
                if not dry_run:
                    put(library, wish)
            except DevmemError as error:
                problems.append(
                    f"{redact(memory.key).text[:24] or 'A memory with no key'}: {error}"
                )
            else:
                seen.add((scope, digest))
                added[scope] += 1
        return Moved(dict(added), len(memories) - added.total() - len(problems), problems)

    return editing(space, () if dry_run else {memory.scope for memory in memories}, add)
