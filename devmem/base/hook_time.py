"""How long an agent's hook may take."""

import os

_DEFAULT_MS = 1000


def hook_seconds() -> float:
    given = os.environ.get("DEVMEM_HOOK_TIMEOUT_MS", "").strip()
    is_number = given.isascii() and given.isdigit() and len(given) < 9
    return (int(given) if is_number else _DEFAULT_MS) / 1000
