"""Makes a model's answer safe to keep, and empties what is no answer at all."""

import re
from typing import Any

from devmem.base.text import printable
from devmem.redact.secrets import redact

_MAX_LENGTH = 8000
_MAX_ITEMS = 12


def sanitised(answer: Any, instructions: str) -> Any:
    """`answer` is checked JSON: objects, lists and strings."""
    if isinstance(answer, dict):
        return {name: sanitised(value, instructions) for name, value in answer.items()}
    if not isinstance(answer, str):
        return [sanitised(item, instructions) for item in answer[:_MAX_ITEMS]]
    words = _words(answer)
    babbles = len(words) > 40 and len(set(words)) < min(len(words) / 8, 100)
    parrots = len(words) > 3 and set(words) <= set(_words(instructions))
    return "" if babbles or parrots else redact(printable(answer)).text[:_MAX_LENGTH].strip()


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
