"""A view that a person may edit: the brain or the changelog. Needs the views lock."""

import re
from collections.abc import Iterable
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from devmem.base.files import write_atomic
from devmem.redact.secrets import redact
from devmem.store.edits import Edit, Successors, apply_edits, find_edits, to_lines
from devmem.store.place import Place, dump, load
from devmem.store.view_folder import ViewFolder

_NOTICE = "<!-- devmem keeps your edits to this file. Version {} -->"
_NOTICE_PATTERN = re.compile(_NOTICE.format(r"(\w+)") + r"[ \t]*\n{0,2}")
_VERSIONS_KEPT = 200


class _Step(Struct, frozen=True, array_like=True):
    """From one written version to the next. Lines are marks, so that a withdrawn one is gone."""

    version: str
    gained: list[str]
    lost: list[str]


class _Written(Struct, frozen=True):
    generated: str
    text: str
    edits: list[Edit]
    steps: list[_Step]


def write_editable(
    place: Place, folder: ViewFolder, name: str, generated: str, successors: Successors
) -> tuple[str, list[Edit]]:
    """Write `generated` with every edit made so far. Returns the text and the edits in it."""
    record = place.edits / folder.key / f"{name}.json"
    edits_file = place.edits / f"{name}.json"
    written, edits = load(record, _Written), load(edits_file, list[Edit]) or []
    current = folder.read(name) if folder.is_ours(name) else None
    if current and current.strip():
        if written is None:
            # With nothing to compare it to we cannot tell what was edited, so we keep all of it.
            write_atomic(record.with_name(f"found-{name}"), current)
        elif (found := _edits_in(current, written)) is not None:
            elsewhere = [edit for edit in edits if edit not in written.edits]
            edits = list(dict.fromkeys([*elsewhere, *found]))
            dump(edits_file, edits, durable=True)
    text, shown = apply_edits(generated, edits, successors)
    steps = written.steps if written else []
    if written and written.text != text:
        old, new = set(to_lines(written.text)), set(to_lines(text))
        step = _Step(_version(written.text), _marks(new - old), _marks(old - new))
        steps = [*steps, step][-_VERSIONS_KEPT:]
    # First the record: if we die after it, the file is only an older version that we know.
    dump(record, _Written(generated, text, shown, steps))
    title, _, rest = text.partition("\n")
    page = f"{title}\n\n{_NOTICE.format(_version(text))}\n{rest}"
    if page != current:
        folder.write(name, page)
    return page, shown


def without_notice(page: str) -> str:
    return _NOTICE_PATTERN.sub("", page)


def _edits_in(page: str, written: _Written) -> list[Edit] | None:
    """None if nobody has edited it."""
    notice, text = _NOTICE_PATTERN.search(page), "\n".join(to_lines(without_notice(page))) + "\n"
    version = notice[1] if notice else _version(written.text)
    if _version(text) == version:
        # Unless an editor has put back a version from before the edits that we hold.
        is_undo = any(step.version == version for step in written.steps) and written.edits
        if version == _version(written.text) or not is_undo:
            return None
    # An editor left open saves an old version: what came and went since is not the person's doing.
    versions = [step.version for step in written.steps]
    is_old = version in versions and version != _version(written.text)
    since = written.steps[len(versions) - 1 - versions[::-1].index(version) :] if is_old else []
    theirs = {_mark(line) for edit in written.edits for line in (*edit.added, *edit.removed)}
    unseen = {line for step in since for line in step.gained} - theirs
    outdated = {line for step in since for line in step.lost} - theirs - {_mark("")}
    edits = (
        replace(
            edit,
            removed=tuple(line for line in edit.removed if _mark(line) not in unseen),
            added=_masked([line for line in edit.added if _mark(line) not in outdated]),
        )
        for edit in find_edits(written.generated, text)
    )
    return [edit for edit in edits if edit.removed or edit.added]


def _masked(lines: list[str]) -> tuple[str, ...]:
    return tuple(redact("\n".join(lines)).text.split("\n")) if any(lines) else ()


def _marks(lines: Iterable[str]) -> list[str]:
    return sorted(map(_mark, lines))


def _mark(line: str) -> str:
    return sha256(line.encode(errors="replace")).hexdigest()[:16]


def _version(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:8]
