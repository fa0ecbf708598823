"""How much a file matters to someone who asks about a name."""

import re
from functools import cache

from devmem.analysis.kinds import is_peripheral, kind_of

_BUILT_COPY = re.compile(r"(?:^|[/_-])dist/")
TEST = 2


@cache
def standing(path: str) -> int:
    """Product code is 0. Then come examples and scripts, tests, and generated copies."""
    if kind_of(path) == "generated" or _BUILT_COPY.search(path):
        return TEST + 1
    return TEST if kind_of(path) == "test" else int(is_peripheral(path))


def is_copy(path: str) -> bool:
    """Generated or vendored."""
    return standing(path) > TEST
