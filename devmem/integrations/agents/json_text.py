"""Edits JSON, with or without comments, as text: no other character moves."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T", dict[str, Any], list[Any])
Keys = Sequence[str | int]
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*+")|//[^\r\n]*|/\*.*?\*/', re.DOTALL)
_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Item(NamedTuple):
    start: int
    """Of its name, if it has one."""
    value: int
    end: int


class JsonText:
    """`remove` is the exact inverse of `put`.

    It drops the objects and lists that it empties, and gives "" for an empty document. Those that
    `put` found empty stay: it notes their inner whitespace in `found_empty`.
    """

    text: str

    def __init__(self, text: str, found_empty: dict[str, str]) -> None:
        self._found_empty, self._is_new = found_empty, not text.strip()
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._load(f"{{}}{self._newline}" if self._is_new else text)
        self.get((), dict)
        indented = re.search(r'^([ \t]+)"', self._plain, re.MULTILINE)
        self._step = indented[1] if indented else "  "

    def get(self, keys: Keys, kind: type[T]) -> T:
        """An empty one where it is missing."""
        item = self._find(keys)
        value = _DECODER.raw_decode(self._plain, item.value)[0] if item else kind()
        if not isinstance(value, kind):
            name = f"`{'.'.join(map(str, keys))}`" if keys else "it"
            raise ValueError(f"{name} is not {'a list' if kind is list else 'an object'}")
        return value

    def put(self, keys: Keys, value: object) -> None:
        """An index past a list's end appends."""
        *above, key = keys
        if item := self._find(keys):
            if _DECODER.raw_decode(self._plain, item.value)[0] != value:
                self._load(f"{self.text[: item.value]}{_dump(value)}{self.text[item.end :]}")
        elif parent := self._find(above):
            if not self._items(parent) and not (self._is_new and not above):
                self._found_empty[_dump(above)] = self.text[self._tail(parent) : parent.end - 1]
            self._append(parent, f"{_dump(key)}: " if isinstance(key, str) else "", value)
        else:
            self.put(above, {key: value} if isinstance(key, str) else [value])

    def remove(self, keys: Keys) -> None:
        *above, key = keys
        parent = self._find(above)
        assert parent
        items, text = self._items(parent), self.text
        item = items.pop(key)
        start, after = len(text[: item.start].rstrip()), text[item.end :]
        if self._plain[start - 1] == " " and text[start - 2 : start] != "*/":
            # What follows on the item's line must not end up in the line comment before it.
            start = start if re.match(r",?[ \t]*[\r\n]", after) else item.start
        if items:
            is_last = all(other.start < item.start for other in items.values())
            if is_last:
                comma = self._plain.rindex(",", 0, item.start)
                self._load(text[:comma] + text[comma + 1 : start] + after)
            else:
                comma = self._plain.index(",", item.end)
                self._load(text[:start] + text[item.end : comma] + text[comma + 1 :])
        else:
            self._load(text[:start] + after)
            self._close(above)

    def _close(self, keys: Keys) -> None:
        """Of an object or list that has just lost its last item."""
        item = self._find(keys)
        assert item
        tail, space = self._tail(item), self._found_empty.pop(_dump(keys), None)
        has_comment = tail > item.value + 1
        if space is not None and (not has_comment or self.text[:tail].endswith("*/")):
            self._load(self.text[:tail] + space + self.text[item.end - 1 :])
        elif keys and not has_comment:
            self.remove(keys)
        elif not keys and self.text == self._plain:
            self.text = ""

    def _append(self, parent: _Item, label: str, value: object) -> None:
        text, tail, items = self.text, self._tail(parent), list(self._items(parent).values())
        last, closing = max((each.end for each in items), default=tail), ""
        if items and "\n" not in text[parent.value : parent.end]:
            added = f" {label}{_dump(value)}"
        else:
            outer = self._newline + self._indentation(parent.value)
            inner = outer + self._step
            if items and "\n" in text[parent.value : items[-1].start]:
                inner = self._newline + self._indentation(items[-1].start)
            added = f"\n{label}{_dump(value, self._step)}".replace("\n", inner)
            closing = "" if items or "\n" in text[tail : parent.end] else outer
        comma = "," if items else ""
        self._load(text[:last] + comma + text[last:tail] + added + closing + text[tail:])

    def _load(self, text: str) -> None:
        # Comments become spaces, so that places in the two texts agree.
        self._plain = _STRING_OR_COMMENT.sub(
            lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text
        )
        _DECODER.decode(self._plain)
        self.text = text

    def _find(self, keys: Keys) -> _Item | None:
        start = len(self._plain) - len(self._plain.lstrip())
        item: _Item | None = _Item(start, start, len(self._plain.rstrip()))
        for key in keys:
            item = item and self._items(item).get(key)
        return item

    def _items(self, parent: _Item) -> dict[str | int, _Item]:
        items: dict[str | int, _Item] = {}
        start = self._skip(parent.value + 1)
        while start < parent.end - 1:
            key, value = len(items), start
            if self._plain[parent.value] == "{":
                key, name_end = _DECODER.raw_decode(self._plain, start)
                value = self._skip(name_end)
            items[key] = _Item(start, value, _DECODER.raw_decode(self._plain, value)[1])
            start = self._skip(items[key].end)
        return items

    def _skip(self, place: int) -> int:
        between = _BETWEEN.match(self._plain, place)
        return between.end() if between else place

    def _tail(self, parent: _Item) -> int:
        """Where the whitespace before its closing bracket starts."""
        return len(self.text[: parent.end - 1].rstrip())

    def _indentation(self, place: int) -> str:
        line = self.text[self.text.rfind("\n", 0, place) + 1 : place]
        return line[: len(line) - len(line.lstrip(" \t"))]


def _dump(value: object, indent: str | None = None) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False)
