"""A graph of modules."""

from typing import Literal

from msgspec import Struct


class Node(Struct, frozen=True):
    name: str
    label: str
    role: Literal["touched", "other", "external"]


class Link(Struct, frozen=True):
    source: str
    target: str
    state: Literal["added", "removed", "kept", "mentions"]
    label: str = ""
