"""The text of a file that another program wrote."""

import codecs
from pathlib import Path

from devmem.base.errors import DevmemError
from devmem.base.text import is_binary, to_text

MAX_MEGABYTES = 2


class UnreadableError(DevmemError):
    """Says why, and leaves naming the file to the caller."""


def load_text(path: Path, max_megabytes: int = MAX_MEGABYTES) -> str:
    limit = max_megabytes << 20
    try:
        # Opening a named pipe would wait for ever.
        if path.exists() and not path.is_file():
            raise UnreadableError("not a plain file")
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}") from None
    if len(content) > limit:
        raise UnreadableError(f"larger than the limit of {max_megabytes} MB")
    return decode(content)


def decode(content: bytes) -> str:
    """With LF line ends. UTF-16 is what `>` writes in Windows PowerShell."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", errors="replace")
    elif is_binary(content):
        raise UnreadableError("binary, not text")
    else:
        text = to_text(content)
    return text.replace("\r\n", "\n").replace("\r", "\n")
