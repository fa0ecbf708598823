"""Reads the end of a Claude Code, Codex or Gemini CLI transcript, passing over unknown rows."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from devmem.records.agent_event import HookedAgent

_TAIL_BYTES = 1 << 20
# Clients wrap what they add in tags that have a dash or an underscore, unlike most of HTML.
_INJECTED = re.compile(
    r"\A\s*<task-notification>.*"
    r"|<((?:system|command|local|bash|hook|session|user|ide|environment|turn|state|subagent)"
    r"[-_][\w-]{1,40}|INSTRUCTIONS|skill)\b[^>\n]{0,200}>.*?(?:</\1>|\Z)"
    r"|^--- Content from referenced files ---.*|\[Request interrupted by user[^\]\n]{0,40}\]",
    re.DOTALL | re.MULTILINE,
)
_COMMAND_ARGUMENTS = re.compile(r"<command-args>([^<]*)</command-args>")
_NOT_TYPED = ("isMeta", "isSidechain", "isCompactSummary", "toolUseResult")


class Said(Struct, frozen=True):
    by: Literal["user", "agent", "shell"]
    text: str
    """Not redacted yet."""


def read_tail(agent: HookedAgent, file: str, start: int) -> tuple[list[Said], int]:
    """What is past byte `start`, and where to start next time."""
    if not (file and Path(file).is_file()):
        return [], start
    with Path(file).open("rb") as stream:
        size = stream.seek(0, 2)
        start = stream.seek(max(start if start <= size else 0, size - _TAIL_BYTES))
        content = stream.read(_TAIL_BYTES)
    said: list[Said] = []
    for line in content.split(b"\n"):
        with suppress(ValueError, RecursionError):  # such as the row that the tail begins in
            said += _READERS[agent](msgspec.json.decode(line))
    # A last row with no line end may be half written, and is read again.
    return [each for each in said if each.text], start + content.rfind(b"\n") + 1


def own_words(text: str) -> str:
    """Of a user's message, without what the client or a hook has put in it."""
    return _INJECTED.sub("", _COMMAND_ARGUMENTS.sub(r"\1", text)).strip()


def _claude(row: Any) -> Iterator[Said]:
    content = _at(row, "message", "content")
    if any(_at(row, mark) for mark in _NOT_TYPED):
        return
    if _at(row, "type") == "user":
        yield Said("user", own_words(_text(content)))
    elif _at(row, "type") == "assistant":
        yield Said("agent", _text(content))
        yield from (Said("shell", _text(_at(part, "input", "command"))) for part in _list(content))


def _codex(row: Any) -> Iterator[Said]:
    payload = _at(row, "payload")
    kind, item = _at(payload, "type"), _at(payload, "item")
    if kind == "user_message" or _at(item, "type") == "UserMessage":
        yield Said("user", own_words(_text(_at(item, "content") or _at(payload, "message"))))
    elif kind == "message" and _at(payload, "role") == "assistant":
        yield Said("agent", _text(_at(payload, "content")))
    elif kind == "function_call":
        arguments = msgspec.json.decode(_text(_at(payload, "arguments")))
        yield Said("shell", _text(_at(arguments, "cmd") or _at(arguments, "command")))


def _gemini(row: Any) -> Iterator[Said]:
    if _at(row, "type") == "user":
        yield Said("user", own_words(_text(_at(row, "content"))))
    elif _at(row, "type") == "gemini":
        yield Said("agent", _text(_at(row, "content")))
        calls = _list(_at(row, "toolCalls"))
        yield from (Said("shell", _text(_at(call, "args", "command"))) for call in calls)


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(content: Any) -> str:
    parts = (part if isinstance(part, str) else _at(part, "text") for part in _list(content))
    return "\n".join(part for part in parts if isinstance(part, str))


_READERS: dict[HookedAgent, Callable[[Any], Iterator[Said]]] = {
    "claude-code": _claude,
    "codex": _codex,
    "gemini": _gemini,
}
