"""Whether a new parameter list takes every call that the old one took. In doubt, it does."""

import re
from collections.abc import Sequence

from devmem.analysis.code.syntax import Parameter

# Qualifiers, lifetimes, constness and nullability mostly change without any caller noticing.
_INCIDENTAL = re.compile(
    r"\b\w+(?:::|\.(?!\.))|'\w+\b(?!')(?:, ?)?|\?"
    r"|\b(?:const|struct|dyn|readonly|unique|volatile|restrict)\b"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|$)|//[^\n]*", re.DOTALL)
_MEMBER = re.compile(r"[{;\n] *(?:readonly )?(\w+)(\??):")
_LAYOUT = re.compile(r"<>|[\s;,()'\"]+")
_ANYTHING = {"any", "unknown", "Object", "object"}


def accepts(old: Sequence[Parameter], new: Sequence[Parameter]) -> bool:
    catch_alls = {item.passing: item for item in new if item.passing in ("rest", "keywords")}
    positional = [item for item in new if item.passing in ("position", "either")]
    named = {item.name: item for item in new if item.passing in ("either", "keyword")}
    positions = {item.name: index for index, item in enumerate(positional)}
    supplied: set[int] = set()

    for index, was in enumerate(item for item in old if item.passing in ("position", "either")):
        if index >= len(positional):
            if "rest" not in catch_alls or (
                was.passing == "either" and "keywords" not in catch_alls
            ):
                return False
            continue
        now = positional[index]
        if now.name != was.name and was.name not in ("", "_") and was.name in positions:
            return False
        if was.passing == "either" and named.get(was.name) is not now:
            return False
        if not _stands_in(was, now):
            return False
        supplied.add(id(now))

    for was in old:
        if was.passing == "keyword" and was.name not in named:
            if "keywords" not in catch_alls:
                return False
        elif was.passing in ("keyword", "rest", "keywords"):
            match = named[was.name] if was.passing == "keyword" else catch_alls.get(was.passing)
            if match is None or not _stands_in(was, match):
                return False
            supplied.add(id(match))

    return all(item.optional or id(item) in supplied for item in [*positional, *named.values()])


def _stands_in(was: Parameter, now: Parameter) -> bool:
    return (now.optional or not was.optional) and fits(was.type, now.type)


def fits(given: str, wanted: str) -> bool:
    """Whether the one static type is the other, or plainly a part of it."""
    if not given or not wanted or given == wanted:
        return True
    given, wanted = (_COMMENT.sub("", each[:8000]).lstrip(": ") for each in (given, wanted))
    if given.startswith("{") and wanted.startswith("{"):
        # TypeScript's inline options: only members that go, or become required, count.
        old, new = dict(_MEMBER.findall(given)), dict(_MEMBER.findall(wanted))
        return old.keys() <= new.keys() and all(new[name] or old.get(name) == "" for name in new)
    narrow, wide = _alternatives(given), _alternatives(wanted)
    return narrow <= wide or bool(wide & _ANYTHING)


def _alternatives(written: str) -> set[str]:
    plain = _INCIDENTAL.sub("", written).replace("interface{}", "any")
    return set(_LAYOUT.sub("", plain).split("|")) - {""}
