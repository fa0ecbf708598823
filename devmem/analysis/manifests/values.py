"""Decoding manifests, and taking values out of them whatever types they turn out to hold."""

import re
from typing import TYPE_CHECKING, Any

import msgspec

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_ENDLESS_DOTTED_KEY = r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}"""


def load_toml(text: str) -> dict[str, Any]:
    import tomllib

    # tomllib's time and memory grow with the square of a key's depth.
    if re.search(_ENDLESS_DOTTED_KEY, text):
        raise ValueError("a key is nested too deeply")
    return tomllib.loads(text)


def load_json(text: str) -> dict[str, Any]:
    return msgspec.json.decode(text, type=dict[str, Any])


def load_xml(text: str, root_tag: str) -> "Element":
    from xml.etree.ElementTree import fromstring

    if "<!ENTITY" in text:
        raise ValueError("entities can expand without bound")
    root = fromstring(text.lstrip())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag != root_tag:
        raise ValueError(f"expected <{root_tag}>")
    return root


def child_text(element: "Element", path: str) -> str:
    return element.findtext(path, "").strip()


def table(value: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def array(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else []


def string(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def strings(value: object) -> list[str]:
    """A list of strings, or the lines of one."""
    items = value.splitlines() if isinstance(value, str) else array(value)
    return [text for item in items if (text := string(item))]


def version_of(requirement: object) -> str:
    """Cargo and Poetry write either a version or a table."""
    details = table(requirement)
    candidates = (requirement, *(details.get(key) for key in ("version", "tag", "rev", "branch")))
    return next(filter(None, map(string, candidates)), "")


def runtime(language: str, version: object) -> str:
    return f"{language} {string(version)}" if string(version) else ""


def first_match(pattern: str, text: str) -> str:
    match = re.search(pattern, text, re.MULTILINE)
    return match[1] if match else ""
