"""The YAML at the top of a markdown file, which in rule files is often not valid YAML."""

import re

import yaml

_BLOCK = re.compile(
    r"\s*---[ \t]*\n((?:#.*\n|[ \t]*\n)*+(?:[\w-]+:.*\n(?:.*\n)*?)??)---[ \t]*$", re.M
)
_FIELD = re.compile(r"^([\w-]+):(.*(?:\n[ \t-].*)*)", re.MULTILINE)

Fields = dict[str, list[str]]
"""A single value is a list of one."""


def split_front_matter(text: str) -> tuple[Fields, str]:
    """The fields, and the text with blank lines where they stood."""
    block = _BLOCK.match(text)
    if not block:
        return {}, text
    fields = {field[1]: _values(field[2]) for field in _FIELD.finditer(block[1])}
    return fields, "\n" * block[0].count("\n") + text[block.end() :]


def first(fields: Fields, name: str) -> str:
    return next(iter(fields.get(name, ())), "")


def _values(written: str) -> list[str]:
    """Each field is parsed alone, so that `globs: *.ts` spoils no other."""
    try:
        value = yaml.load(f"field:{written}", yaml.BaseLoader)["field"]
    except (yaml.YAMLError, RecursionError):
        value = [line.strip().removeprefix("- ").strip("\"'") for line in written.split("\n")]
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, str) and each]
