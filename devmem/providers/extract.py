"""Finds the JSON object in what a model wrote."""

import json
import re
from collections.abc import Collection
from typing import Any

_TAG = r"(?:think|thinking|thought|reasoning)"
_REASONING_START = re.compile(rf"\s*<({_TAG})>")
# Some chat templates open the block themselves. A line break shows that this is not in a string.
_REASONING_END = re.compile(rf"^</{_TAG}>|</{_TAG}>[ \t\r]*\n", re.MULTILINE)
# What was meant as JSON, even badly, but not a brace in prose.
_VALUE_START = re.compile(r"""(?:\[\s*)?\{\s*(?:["'}]|\w+\s*:|/[/*]|\Z)""")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}\[\]]', re.DOTALL)


class Unfinished(Exception):
    """The text ends inside an object or a reasoning block."""


def find_object(text: str, keys: Collection[str] = ()) -> dict[str, Any] | None:
    """The outermost object with the most of `keys`; of equals, the last."""
    text = _after_reasoning(text)
    objects: list[dict[str, Any]] = []
    position = 0
    while start := _VALUE_START.search(text, position):
        # Moving past the whole value, valid or not, keeps its inner objects out.
        position = _end_of_value(text, start.start())
        if isinstance(value := _decode(text[start.start() : position]), dict):
            objects.append(value)
    return max(reversed(objects), key=lambda found: sum(key in found for key in keys), default=None)


def _after_reasoning(text: str) -> str:
    if opened := _REASONING_START.match(text):
        _, closed, answer = text.partition(f"</{opened[1]}>")
        if not closed:
            raise Unfinished
        return answer
    return _REASONING_END.split(text, maxsplit=1)[-1]


def _end_of_value(text: str, start: int) -> int:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, start):
        depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
        if depth == 0:
            return token.end()
    raise Unfinished


def _decode(text: str) -> Any:
    try:
        value = json.loads(text, strict=False)  # models leave line breaks in strings unescaped
        # Half of an escaped surrogate pair could not be written out as UTF-8 later.
        return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        return None
