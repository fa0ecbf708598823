"""What a mistyped path may have meant."""

from collections.abc import Collection
from difflib import get_close_matches


def near_paths(typed: str, paths: Collection[str]) -> list[str]:
    """Best first: those of the same name in another folder, else those spelt alike."""
    base = typed.rpartition("/")[2].lower()
    namesakes = [name for name in paths if name.rpartition("/")[2].lower() == base]
    namesakes.sort(key=lambda name: (not name.endswith(typed), len(name), name))
    return namesakes or get_close_matches(typed, paths)
