"""The written form of a fingerprint. Whatever changes a digest needs a new version."""

import re
from hashlib import blake2b

from msgspec import Struct

FOLDER = "v1-folder"
_WRITTEN = re.compile(r"v1-([0-9a-f]{12})-([0-9a-f]{8})(?:-(\d{1,9})x(\d{1,9})(c?))?")


class Fingerprint(Struct, frozen=True):
    code: str
    """Of the tokens, so the same however they are laid out."""
    witness: str
    """For a file or symbol, of the text as written: untouched code still matches if a new parser
    reads it differently. For lines, of their neighbours, which tell equal lines apart."""
    length: int = 0
    """Of the tokens of lines, so that they can be searched for. The rest is for lines too."""
    copies: int = 0
    has_comments: bool = False

    def __str__(self) -> str:
        passage = f"-{self.length}x{self.copies}{'c' * self.has_comments}" if self.length else ""
        return f"v1-{self.code}-{self.witness}{passage}"


def read_fingerprint(written: str) -> Fingerprint | None:
    found = _WRITTEN.fullmatch(written)
    if not found:
        return None
    return Fingerprint(found[1], found[2], int(found[3] or 0), int(found[4] or 0), bool(found[5]))


def code_digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=6).hexdigest()


def witness_digest(text: str | bytes) -> str:
    return blake2b(text.encode() if isinstance(text, str) else text, digest_size=4).hexdigest()
