"""A graph of modules."""

from typing import Literal

from msgspec import Struct

Role = Literal["touched", "other", "external"]
LinkState = Literal["added", "removed", "kept", "mentions"]


class Node(Struct, frozen=True):
    name: str
    label: str
    role: Role


class Link(Struct, frozen=True):
    source: str
    target: str
    state: LinkState
    label: str = ""
