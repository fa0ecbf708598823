"""The patterns of the `exclude` setting."""

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import translate


def matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """As in .gitignore, a bare name matches at any depth and a folder covers all below it.

    Unlike there, `*` also crosses `/`: when in doubt, an exclusion covers more.
    """
    expressions = [translate(form) for pattern in patterns for form in _forms(pattern)]
    if not expressions:
        return lambda path: False
    match = re.compile("|".join(expressions)).match
    return lambda path: match(path) is not None


def _forms(pattern: str) -> Iterator[str]:
    pattern = pattern.strip().replace("\\", "/").removeprefix("./").rstrip("/")
    stems = {pattern.lstrip("/"), pattern.lstrip("/").replace("**/", "")}
    if "/" not in pattern:
        stems.add(f"*/{pattern}")
    # Brackets are as often part of a name, as in `app/[id]`, as they are a set of characters.
    for stem in stems | {stem.replace("[", "[[]") for stem in stems}:
        yield stem
        yield f"{stem}/*"
