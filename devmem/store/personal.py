"""What a person has decided about memories: which are forgotten, and how conflicts were settled.

One small file each, and no text, only digests.
"""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from msgspec import Struct

from devmem.store.place import dump, load

Resolution = Literal["choose", "keep-both", "dismiss"]


class Review(Struct, frozen=True):
    resolution: Resolution
    digests: tuple[str, str]
    """The chosen one first."""
    time: float


def forgotten(shelf: Path) -> list[str]:
    return _names(shelf / "forgotten")


def bury(shelf: Path, digests: Iterable[str]) -> None:
    for digest in digests:
        dump(shelf / "forgotten" / f"{digest}.json", {"time": int(time.time())}, durable=True)


def unbury(shelf: Path, digest: str) -> None:
    with suppress(OSError):  # it hides only atoms and trailers, so no write need fail for it
        (shelf / "forgotten" / f"{digest}.json").unlink()


def read_reviews(home: Path) -> dict[str, Review]:
    folder = home / "reviews"
    found = {name: load(folder / f"{name}.json", Review) for name in _names(folder)}
    return {name: review for name, review in found.items() if review}


def save_review(home: Path, relation: str, review: Review) -> None:
    dump(home / "reviews" / f"{relation}.json", review, durable=True)


def _names(folder: Path) -> list[str]:
    with suppress(FileNotFoundError, NotADirectoryError):
        return [name[:-5] for name in os.listdir(folder) if name.endswith(".json")]  # noqa: PTH208
    return []
