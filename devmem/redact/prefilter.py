"""Decides in a few milliseconds that the scanner would find nothing in a text."""

import binascii
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import msgspec

_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/_-"
_TO_WORDS = bytes(byte if byte in _BASE64 else 32 for byte in range(256))
_TO_STANDARD = bytes.maketrans(b"-_", b"+/")
# The scanner decodes runs of 32 characters, padding included, that turn out to be ASCII.
_SHORTEST_ENCODED = 30
# With more hits than this for a pattern that can backtrack far, asking the scanner is quicker.
_MOST_COSTLY_HITS = 100


class Gate(msgspec.Struct, frozen=True, array_like=True):
    """What a match of one rule needs, from the cheapest test to the dearest."""

    # One of these in lower case, each after its longest word, which is quicker to rule out.
    literals: tuple[tuple[bytes, bytes], ...]
    run_alphabet: bytes = b""
    run_length: int = 0
    # The rule's pattern from the literal on, and the rest of it for the text read backwards.
    ahead: str = ""
    behind: str = ""
    is_costly: bool = False
    path: str = ""
    # For each rule that must match as well, such as the id that goes with a key, its gates.
    partners: "tuple[list[Gate], ...]" = ()


def may_match(gates: Iterable[Gate], data: bytes, path: str = "") -> bool:
    words = set(data.translate(_TO_WORDS).split())
    if decoded := b"\n".join(_decoded(words)):
        data += b"\n" + decoded
        words.update(decoded.translate(_TO_WORDS).split())
    return _Text(data, words, path).passes_any(gates)


def _decoded(words: Iterable[bytes]) -> Iterator[bytes]:
    for word in words:
        if len(word) >= _SHORTEST_ENCODED:
            with suppress(binascii.Error):
                if (plain := binascii.a2b_base64(word.translate(_TO_STANDARD) + b"==")).isascii():
                    yield plain


class _Text:
    def __init__(self, data: bytes, words: Iterable[bytes], path: str) -> None:
        # Source repeats its words, so this is several times shorter than the text.
        self._vocabulary = b" ".join(words).lower()
        self._path = path
        self._data = data
        self._lowered = data.lower()
        self._backwards = data[::-1]
        self._marked: dict[bytes, bytes] = {}

    def passes_any(self, gates: Iterable[Gate]) -> bool:
        return any(
            self._passes(gate, literal) and all(map(self.passes_any, gate.partners))
            for gate in gates
            for word, literal in gate.literals
            if word in self._vocabulary
        )

    def _passes(self, gate: Gate, literal: bytes) -> bool:
        position = self._lowered.find(literal)
        if position < 0 or not self._has_run(gate) or not re.search(gate.path, self._path):
            return False
        ahead = re.compile(gate.ahead.encode("latin-1"), re.MULTILINE)
        hits = 0
        while position >= 0:
            hits += 1
            if gate.is_costly and hits > _MOST_COSTLY_HITS:
                return True
            if ahead.match(self._data, position):
                behind = re.compile(gate.behind.encode("latin-1"), re.MULTILINE)
                if behind.match(self._backwards, len(self._data) - position):
                    return True
            position = self._lowered.find(literal, position + 1)
        return False

    def _has_run(self, gate: Gate) -> bool:
        alphabet = gate.run_alphabet
        if alphabet not in self._marked:
            table = bytearray(256)
            for byte in alphabet:
                table[byte] = 1
            self._marked[alphabet] = self._data.translate(table)
        return b"\1" * gate.run_length in self._marked[alphabet]
