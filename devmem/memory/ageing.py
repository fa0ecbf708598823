"""How a memory's weight changes with time and repetition."""

import math

from devmem.records.memory import Entry

_DAY = 86_400
_HALF_LIFE_DAYS, _EXPIRY_DAYS = 14, 90
_BOOST_A_DOUBLING, _MOST_BOOST = 0.1, 0.25


def is_expired(entry: Entry, now: float) -> bool:
    return entry.memory.type == "status" and now - entry.time > _EXPIRY_DAYS * _DAY


def weight(entry: Entry, copies: int, now: float) -> float:
    """`copies` counts the other scopes and files that say the same."""
    if entry.memory.type == "status":
        return math.pow(0.5, max(now - entry.time, 0) / _DAY / _HALF_LIFE_DAYS)
    if entry.memory.type == "preference":
        times = 1 + entry.memory.repeats + copies
        return 1 + min(_BOOST_A_DOUBLING * math.log2(times), _MOST_BOOST)
    return 1
