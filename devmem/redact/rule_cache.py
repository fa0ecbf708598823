"""Loads kingfisher's rules and the gates derived from them, and keeps both on disk."""

import binascii
import os
import re
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from devmem.base.files import write_atomic
from devmem.base.paths import cache_dir
from devmem.redact.prefilter import Gate

if TYPE_CHECKING:
    from kingfisher_sdk import Rules

# Count this up whenever gates are derived or read differently.
_GATES_FILE = "gates-2.msgpack"
_CREDENTIAL_RULE = r"(?:secret|token|passphrase|password|(?<!public-)key)(?:\.\d+)?$"


def prepare() -> None:
    """Build the once-per-machine caches, which takes a few seconds, or mend them."""
    directory = rules_dir()
    load_rules(directory)
    if _read_gates(directory) is None:
        _build_gates(directory)


def is_prepared() -> bool:
    return _read_gates(rules_dir()) is not None


def rules_dir() -> Path:
    return cache_dir() / f"kingfisher-{_kingfisher_version()}"


@cache
def load_rules(directory: Path) -> "Rules":
    from kingfisher_sdk import Rules

    # It checks its own cache, and does without one that it cannot write.
    return Rules(cache_dir=directory / "compiled")


@cache
def load_gates(directory: Path) -> list[Gate]:
    return _read_gates(directory) or _build_gates(directory)


def finds_credentials(rule_id: str, is_visible: bool) -> bool:
    """Hidden rules find the other half of a pair: mostly an id or a host, sometimes a secret."""
    return is_visible or bool(re.search(_CREDENTIAL_RULE, rule_id))


def _read_gates(directory: Path) -> list[Gate] | None:
    with suppress(OSError, msgspec.DecodeError):
        content = (directory / _GATES_FILE).read_bytes()
        # A damaged gate that still decoded would let secrets through unseen.
        if content[:4] == _checksum(content[4:]):
            return msgspec.msgpack.decode(content[4:], type=list[Gate])
    return None


def _build_gates(directory: Path) -> list[Gate]:
    from devmem.redact.derive import derive_gates

    rules = load_rules(directory)
    gates = []
    for rule in rules.metadata():
        if finds_credentials(rule["id"], rule["visible"]):
            detail = rules.detail(rule["id"])
            partners = tuple(
                derive_gates(rules.detail(partner["rule_id"])["detection_regex"])
                for partner in detail["depends_on_rule"]
                if partner and not partner["optional"] and partner.get("within")
            )
            gates += [
                msgspec.structs.replace(gate, partners=partners)
                for gate in derive_gates(detail["detection_regex"], detail["path"] or "")
            ]
    content = msgspec.msgpack.encode(gates)
    with suppress(OSError):  # Without a cache, each process builds its own.
        write_atomic(directory / _GATES_FILE, _checksum(content) + content)
    return gates


def _checksum(content: bytes) -> bytes:
    return binascii.crc32(content).to_bytes(4)


@cache
def _kingfisher_version() -> str:
    """Read from the name of its metadata directory: importing anything to ask takes 30 ms."""
    spec = PathFinder.find_spec("kingfisher_sdk")
    if spec and spec.origin:
        names = "\n".join(os.listdir(Path(spec.origin).parent.parent))  # noqa: PTH208
        versions: list[str] = re.findall(r"kingfisher_secret_scanner-(.+)\.dist-info", names)
        if len(versions) == 1:
            return versions[0]
    from kingfisher_sdk import __version__

    return __version__
