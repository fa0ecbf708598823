"""Finds the entries of a Kubernetes Secret by their form, since a diff may not show its `kind`."""

import binascii
import re
from collections.abc import Iterator

from devmem.redact import values
from devmem.redact.finding import Finding

_VALUE = r"""(?m): ["']?([A-Za-z\d+/]{6,}+={0,2})["']?[ \t\r]*+$"""
_NAME = r"[ \t]+([\w.-]+)"
_LONGEST_LEAD = 300
_PUBLIC = {"checksum", "digest", "fingerprint", "hash", "integrity", "pub", "public", "sha"}


def find_encoded(text: str) -> Iterator[Finding]:
    for match in re.finditer(_VALUE, text):
        if len(match[1]) % 4 or not _hides_something(match[1]):
            continue
        lead = text[max(0, match.start() - _LONGEST_LEAD) : match.start()].rpartition("\n")[2]
        if (name := re.fullmatch(_NAME, lead)) and _PUBLIC.isdisjoint(values.words(name[1])):
            yield Finding(*match.span(1), "value in base64")


def _hides_something(value: str) -> bool:
    """Text, or bytes enough for a key. A short word or a number may decode to text by chance."""
    if value.isalnum() and (value.islower() or value.isupper() or value.isdigit()):
        return False
    if value.isalpha() and len(value) < 12:
        return False
    is_text = re.fullmatch(rb"[ -~\t\r\n]+", binascii.a2b_base64(value))
    return bool(is_text) or (value.endswith("=") and len(value) >= 24)
