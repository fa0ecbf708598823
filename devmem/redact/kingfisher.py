"""Runs kingfisher's scanner, offline, on the few texts that get past the prefilter."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from devmem.redact import values
from devmem.redact.finding import Finding
from devmem.redact.prefilter import may_match
from devmem.redact.rule_cache import finds_credentials, load_gates, load_rules, rules_dir

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner


def find_by_rules(text: str, path: str, *, bulk: bool = False) -> Iterator[Finding]:
    if not text or text.isspace():
        return
    # The scanner takes NULs for UTF-16 and converts them, which would move its offsets.
    data = text.encode(errors="surrogatepass").replace(b"\0", b" ")
    if not bulk and not may_match(load_gates(rules_dir()), data, path):
        return
    position = offset = 0
    for first, last, is_hidden, rule_id in sorted(_scan(data, path)):
        offset += _characters(data[position:first])
        position = first
        start, end = _unwrap(text, offset, offset + _characters(data[first:last]))
        value = text[start:end]
        # Hidden rules are loose, since they count on their other half being near.
        if is_hidden and (re.fullmatch(r"[\da-f]{40}", value) or not values.looks_random(value)):
            continue
        if value.strip():
            yield Finding(start, end, _label(rule_id, is_hidden))


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Scanner

    return Scanner(load_rules(rules_dir()))


def _scan(data: bytes, path: str) -> set[tuple[int, int, bool, str]]:
    from kingfisher_sdk import ScanInput

    scanner = _scanner()
    # Some rules need the path, but given one the scanner skips vendored files and the like.
    findings = scanner.scan(data)
    if path:
        findings += scanner.scan_input(ScanInput(path.encode(errors="replace").decode(), data))
    return {
        (f.location["start_offset"], f.location["end_offset"], not f.visible, f.rule_id)
        for f in findings
        if finds_credentials(f.rule_id, f.visible)
    }


def _characters(data: bytes) -> int:
    """How many characters begin in `data`, which may be cut inside one."""
    return len(data.translate(None, bytes(range(0x80, 0xC0))))


def _unwrap(text: str, start: int, end: int) -> tuple[int, int]:
    """The span without the YAML key or the quotes that some rules capture too."""
    inner = re.fullmatch(r"""(?s)(?:[\w.-]+:[ \t|>+-]*\s+)?(["']?)(.+)\1""", text[start:end])
    return (start + inner.start(2), start + inner.end(2)) if inner else (start, end)


def _label(rule_id: str, is_hidden: bool) -> str:
    name = re.sub(r"^\w+\.(?:secrets/)?|\.\d+$", "", rule_id).replace("-", " ")
    # Alone, a hidden rule's match says little about which provider it is for.
    return "secret key" if is_hidden else name
