"""A build as text, and back. docs/formats.md is the specification."""

import re
from collections.abc import Mapping

import msgspec

from devmem.base.errors import DevmemError
from devmem.base.text import printable, to_text
from devmem.records.build import FORMAT, SECTIONS, Build, BuildData

MAX_NOTE_BYTES = 2 << 20
_OPEN, _CLOSE = "<!-- devmem\n", "\n-->"
_HEADING = re.compile(f"^## ({'|'.join(map(re.escape, SECTIONS))})$", re.MULTILINE)


class UnreadableNoteError(DevmemError):
    pass


class NewerNoteError(UnreadableNoteError):
    pass


class _Version(msgspec.Struct):
    format: int


def join_sections(sections: Mapping[str, str]) -> str:
    # Indented by one space, a look-alike inside a code block cannot pass for a heading.
    bodies = {name: _HEADING.sub(r" \g<0>", text.strip("\n")) for name, text in sections.items()}
    return "\n".join(f"## {name}\n\n{bodies[name]}\n" for name in SECTIONS if name in bodies)


def split_sections(text: str) -> dict[str, str]:
    _, *parts = _HEADING.split(text)
    return {name: body.strip("\n") for name, body in zip(parts[::2], parts[1::2], strict=True)}


def write_note(build: Build, heading: str) -> bytes:
    """`heading` is the title as markdown."""
    data = re.sub(r"(--!?)>", r"\1\\u003e", msgspec.json.encode(build.data).decode())
    text = f"# {heading}\n\n{join_sections(build.sections)}\n{_OPEN}{data}{_CLOSE}\n"
    return text.encode(errors="replace")


def read_note(content: bytes | None, commit: str) -> Build:
    """`content` is None for a note that is too big or not in this clone."""
    subject = f"The note on {commit[:7]}"
    if content is None:
        raise UnreadableNoteError(f"{subject} is over {MAX_NOTE_BYTES >> 20} MiB, or is missing.")
    body, _, rest = to_text(content).replace("\r\n", "\n").rpartition(_OPEN)
    block = rest.partition(_CLOSE)[0]
    try:
        if msgspec.json.decode(block, type=_Version).format > FORMAT:
            raise NewerNoteError(f"{subject} is in a newer format. Upgrade devmem to read it.")
        data = msgspec.json.decode(block, type=BuildData)
    except (msgspec.DecodeError, RecursionError):
        raise UnreadableNoteError(f"{subject} is not a build that devmem can read.") from None
    if data.commit != commit:
        raise UnreadableNoteError(f"{subject} was copied from another commit.")
    return Build(data, split_sections(printable(body)))
