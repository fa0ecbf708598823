"""Loads both sides of each changed file, within fixed bounds, and redacts them.

This is the one place where a commit's text enters devmem.
"""

import re
from collections.abc import Sequence

from msgspec import Struct

from devmem.analysis.kinds import looks_generated
from devmem.analysis.snapshot import MAX_FILE_BYTES, Snapshot
from devmem.base.text import is_binary, to_text
from devmem.git.trees import SUBMODULE, Delta
from devmem.records.change import FileKind
from devmem.redact.secrets import Redacted, redact

MAX_FILES_READ = 1000
MAX_BYTES_READ = 12 << 20
_READING_ORDER = ("source", "manifest", "changelog", "test")
_MANY_SECRETS = 200
_NOTHING = Redacted("", ())


class Contents(Struct):
    delta: Delta
    kind: FileKind
    size: int = 0
    unread: str = ""
    """Why, if so."""
    old: bytes = b""
    new: bytes = b""
    old_text: Redacted = _NOTHING
    new_text: Redacted = _NOTHING
    """Left empty for lock files and generated files, whose text is never quoted."""


def load(
    snapshot: Snapshot, deltas: Sequence[Delta], message: str
) -> tuple[list[Contents], Redacted]:
    files = [Contents(delta, _kind(snapshot, delta)) for delta in deltas]
    files_left, bytes_left = MAX_FILES_READ, MAX_BYTES_READ
    for file in sorted(files, key=_priority):
        if files_left > 0 and bytes_left > 0:
            _read(snapshot, file)
            files_left -= 1
            bytes_left -= len(file.old) + len(file.new)
        else:
            file.unread = "not read: the commit is too big"
    return files, _redact_all(files, message)


def _kind(snapshot: Snapshot, delta: Delta) -> FileKind:
    if any(entry.mode == SUBMODULE for entry in delta.entries):
        return "submodule"
    kinds = [snapshot.kind(entry.path) for entry in delta.entries]
    return "secret" if "secret" in kinds else kinds[-1]


def _priority(file: Contents) -> int:
    if file.kind in _READING_ORDER:
        return _READING_ORDER.index(file.kind)
    return len(_READING_ORDER) + (file.kind in ("lock", "generated"))


def _read(snapshot: Snapshot, file: Contents) -> None:
    old, new = file.delta.old, file.delta.new
    if file.kind == "submodule" or (old and new and old.blob == new.blob):
        return
    if file.kind == "secret":
        file.unread = "not read, as such files hold secrets"
        return
    sizes = [snapshot.objects.size(entry.blob) for entry in file.delta.entries]
    file.size = sizes[-1] or 0
    if None in sizes:
        file.unread = "not downloaded in this clone"
    elif max(size or 0 for size in sizes) > MAX_FILE_BYTES:
        file.unread = "too big to read"
    else:
        before, after = (
            (entry and snapshot.objects.read(entry.blob, MAX_FILE_BYTES)) or b""
            for entry in (old, new)
        )
        if is_binary(before) or is_binary(after):
            file.unread = "binary"
            return
        file.old, file.new = before, after
        if file.kind not in ("lock", "manifest") and looks_generated(after or before, file.kind):
            file.kind = "generated"


def _redact_all(files: Sequence[Contents], message: str) -> Redacted:
    quoted = [file for file in files if file.kind not in ("lock", "generated")]
    sources = [(message, "")] + [
        (to_text(side), file.delta.path) for file in quoted for side in (file.old, file.new)
    ]
    results = [redact(text, path) if text else _NOTHING for text, path in sources]
    # A value that only its surroundings gave away may stand bare somewhere else.
    known = {secret.value for result in results for secret in result.secrets}
    by_word = {max(re.findall(r"[^\W_]+", value) or [value], key=len): value for value in known}
    for index, result in enumerate(results):
        # Among very many, looking for each in every file would take minutes.
        words = set(re.findall(r"[^\W_]+", result.text)) if len(known) > _MANY_SECRETS else None
        likely = known if words is None else [by_word[word] for word in words & by_word.keys()]
        if present := [value for value in likely if value in result.text]:
            results[index] = redact(*sources[index], present)
    for file, old_text, new_text in zip(quoted, results[1::2], results[2::2], strict=True):
        file.old_text, file.new_text = old_text, new_text
    return results[0]
