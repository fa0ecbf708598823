"""Dates and spans of time as people type them."""

import re
import time
from contextlib import suppress
from datetime import datetime

from devmem.base.errors import UsageError

_SECONDS = {"h": 3600, "d": 86_400, "w": 7 * 86_400}


def period(text: str, name: str) -> str:
    """A year, a month or a day, as the start of an ISO date. `name` is what asked for it."""
    parts = re.fullmatch(r"(\d{4})(?:[-/.](0?[1-9]|1[0-2])(?:[-/.](0?[1-9]|[12]\d|3[01]))?)?", text)
    if not parts:
        raise UsageError(f"{name} needs a date such as 2024, 2024-03 or 2024-03-31, not {text!r}.")
    return "-".join(part.zfill(2) for part in parts.groups() if part)


def moment(text: str, name: str) -> float:
    """So long ago, or on that date."""
    if span := re.fullmatch(r"(\d{1,5}) ?(h|d|w)(?:ours?|ays?|eeks?)?", text.strip().lower()):
        return max(time.time() - int(span[1]) * _SECONDS[span[2]], 86_400)
    with suppress(ValueError):
        return max(datetime.fromisoformat(text.strip()).timestamp(), 86_400)
    raise UsageError(f"{name} needs a span such as 24h, 7d or 2w, or a date, not {text!r}.")
