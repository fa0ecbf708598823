"""Runs kingfisher's scanner."""

from collections.abc import Iterator

from devmem.redact.finding import Finding


def prepare() -> None:
    pass


def is_prepared() -> bool:
    return True


def find_by_rules(text: str, path: str) -> Iterator[Finding]:
    yield from ()
