"""A build as text, and back. docs/formats.md is the specification."""

import re
from collections.abc import Mapping

import msgspec

from devmem.base.errors import DevmemError
from devmem.base.text import to_text
from devmem.records.build import FORMAT, SECTIONS, Build, BuildData

MAX_NOTE_BYTES = 2 << 20
_OPEN, _CLOSE = "<!-- devmem\n", "\n-->"
_HEADING = re.compile(f"^## ({'|'.join(map(re.escape, SECTIONS))})$", re.MULTILINE)


class UnreadableNoteError(DevmemError):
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


def write_note(build: Build, heading: str) -> str:
    """`heading` is the title as markdown."""
    data = re.sub(r"(--!?)>", r"\1\\u003e", msgspec.json.encode(build.data).decode())
    return f"# {heading}\n\n{join_sections(build.sections)}\n{_OPEN}{data}{_CLOSE}\n"


def read_note(content: bytes | None, commit: str) -> Build:
    """`content` is None for a note that is too big or not in this clone."""
    text = to_text(content or b"").replace("\r\n", "\n")
    body, opened, rest = text.rpartition(_OPEN)
    block = rest.partition(_CLOSE)[0]
    try:
        if opened and msgspec.json.decode(block, type=_Version).format > FORMAT:
            problem = "is in a newer format. Upgrade devmem to read it"
        else:
            data = msgspec.json.decode(block, type=BuildData)
            if data.commit == commit:
                return Build(data, split_sections(body))
            problem = "was copied from another commit"
    except (msgspec.DecodeError, RecursionError):
        problem = "is not a build that devmem can read"
    raise UnreadableNoteError(f"The note on {commit[:7]} {problem}.")
