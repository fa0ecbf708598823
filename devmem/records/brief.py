"""What the commits of a range say for themselves. All of it may be published."""

from typing import Literal

from msgspec import Struct

from devmem.records.change import Message


class Step(Struct, frozen=True):
    """One commit, with the words of its message and of its build."""

    commit: str
    message: Message
    paths: tuple[str, ...]
    renames: tuple[tuple[str, str], ...] = ()
    """Old and new paths. A file deleted while another is added may have become it."""
    undoes: str = ""
    """The commit that it takes back."""
    closes: tuple[str, ...] = ()
    """Issues, as `#12`."""
    prompt: str = ""
    account: str = ""
    model: str = ""
    """The one that wrote the account."""


class Quotation(Struct, frozen=True):
    kind: Literal["prompt", "message", "model"]
    text: str
    commits: tuple[str, ...]
    model: str = ""


class Story(Struct, frozen=True):
    title: str
    steps: tuple[Step, ...]
    """Those worth a reader's time, oldest first."""
    listed: tuple[Step, ...]
    """The weightiest of them, as many as a page has room for."""
    quotations: tuple[Quotation, ...]
    closes: tuple[str, ...]
    references: tuple[str, ...]
