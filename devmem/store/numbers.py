"""Build numbers: labels within one clone, given on arrival and never reused."""

import re
from collections.abc import Mapping

from devmem.base.files import read_text, write_atomic
from devmem.store.place import Place


def read_numbers(place: Place) -> dict[str, int]:
    """By commit, in order of arrival. A rewritten commit and its successor have the same one."""
    rows = re.findall(r"^(\d+) ([0-9a-f]+)$", read_text(place.numbers) or "", re.MULTILINE)
    return {commit: int(number) for number, commit in rows}


def assign_numbers(place: Place, predecessors: Mapping[str, str | None]) -> dict[str, int]:
    """Number each commit, after the one that it replaces if any. Needs the builds lock."""
    numbers = read_numbers(place)
    count, highest = len(numbers), max(numbers.values(), default=0)
    for commit, predecessor in predecessors.items():
        if commit in numbers:
            continue
        if predecessor in numbers:
            numbers[commit] = numbers[predecessor]
        else:
            highest += 1
            numbers[commit] = highest
    if len(numbers) != count:
        text = "".join(f"{number} {commit}\n" for commit, number in numbers.items())
        write_atomic(place.numbers, text, durable=True)
    return numbers
