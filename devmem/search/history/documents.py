"""What the index keeps of a commit. Exclusions and redaction are applied here."""

import re
from collections.abc import Callable, Iterable

from msgspec import Struct

from devmem.analysis.kinds import kind_of
from devmem.analysis.message import parse_message
from devmem.git.changed_lines import ChangedFile
from devmem.records.change import Message
from devmem.redact.secrets import needs_its_path, redact

_LONGEST_LINE = 300
_ADDED = re.compile(rb"\n\+([^\n]{1,%d})" % _LONGEST_LINE)
_REMOVED = re.compile(rb"\n-([^\n]{1,%d})" % _LONGEST_LINE)
_HEADER = re.compile(rb"\n@@[^@\n]*@@ ([^\n]+)")
# A key's body may change while the lines that mark it as one stay, and so are not in the diff.
_ENCODED_LINE = re.compile(
    r"""\n[ \t"'#>/*]*+(?:(?=[a-z\d+/]*+[A-Z])(?=[A-Za-z]*+[\d+/])[A-Za-z\d+/]{20,}+={0,2}"""
    r"""|[A-Za-z\d+/]{2,}+={1,2})(?:\\n)?["',;+\\ \r]*+(?=\n|\Z)"""
)
_LINES_A_FILE, _LINES_A_COMMIT = 300, 1000
_MAX_MESSAGE = 20_000
_MAX_PATHS = 2000
# Memories have their own index, from which one that is forgotten goes.
_MEMORIES = ".devmemory/memory/"
_UNREAD = {"secret", "lock", "generated"}


class CommitText(Struct, frozen=True):
    message: Message
    paths: list[str]
    lacks_contents: bool
    is_abridged: bool
    """Some changed line is not here as it was."""
    added: str
    removed: str
    headers: str
    """The functions and headings that git names above each hunk."""


def read_text(
    message: str,
    files: Iterable[ChangedFile],
    is_excluded: Callable[[str], bool],
    *,
    bulk: bool = False,
) -> CommitText:
    paths: list[str] = []
    lacks_contents = is_abridged = False
    found: tuple[list[bytes], ...] = ([], [], [])
    known: list[str] = []
    for file in files:
        visible = [p for p in file.paths if not (is_excluded(p) or p.startswith(_MEMORIES))]
        paths += visible
        lacks_contents |= file.patch is None
        is_read = len(visible) == len(file.paths) and _UNREAD.isdisjoint(map(kind_of, visible))
        is_abridged |= not (is_read and file.is_whole)
        if file.patch and is_read:
            for kept, pattern in zip(found, (_ADDED, _REMOVED, _HEADER), strict=True):
                lines = pattern.findall(file.patch)
                most = _LINES_A_FILE if len(kept) < _LINES_A_COMMIT else 0
                is_abridged |= len(lines) > most
                kept += _as_settings(lines[:most], file.paths[-1], known, bulk)
    is_abridged |= any(_LONGEST_LINE in map(len, kept) for kept in found)
    texts = [b"\n".join([b"", *kept]).decode(errors="replace") for kept in found]
    whole = [message[:_MAX_MESSAGE], *(_ENCODED_LINE.sub("", each) for each in texts)]
    parts = _redacted(whole, known, bulk)
    is_abridged |= bool(known) or parts[1:] != texts
    return CommitText(
        parse_message(parts[0]), paths[:_MAX_PATHS], lacks_contents, is_abridged, *parts[1:]
    )


def _as_settings(lines: list[bytes], path: str, known: list[str], bulk: bool) -> list[bytes]:
    """Masks what only the file's name shows to be secret, and adds that to `known`."""
    text = b"\n".join(lines).decode(errors="replace")
    if not (text and needs_its_path(text, path)):
        return lines
    masked = redact(text, path, bulk=bulk)
    known += (secret.value for secret in masked.secrets)
    return masked.text.encode().split(b"\n") if masked.secrets else lines


def _redacted(parts: list[str], known: list[str], bulk: bool) -> list[str]:
    """A mask never changes the number of lines, so one pass can serve them all."""
    masked = redact("\n".join(parts), known=known, bulk=bulk)
    if not masked.secrets:
        return parts
    lines = iter(masked.text.split("\n"))
    return ["\n".join(next(lines, "") for _ in part.split("\n")) for part in parts]
