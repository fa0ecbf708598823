"""The jinja2 environment. Values are never evaluated; filters make them safe for markdown."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from os.path import commonprefix
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

from devmem.base.paths import cache_dir, resource_dir
from devmem.base.text import counted, one_line
from devmem.render import markdown
from devmem.render.mermaid import flowchart


class _BestEffortCache(FileSystemBytecodeCache):
    """Compiling the templates takes longer than making a build, but works without a cache."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


def render(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.j2").render(values).strip("\n")


def _listed(items: Iterable[str], most: int = 6) -> str:
    items = list(items)
    if len(items) > most + 1:
        return f"{', '.join(items[:most])} and {len(items) - most:,} more"
    return ", ".join(items)


def _codes(items: Iterable[str], most: int = 6) -> str:
    return _listed(map(markdown.code, items), most)


def _difference(before: str, after: str) -> str:
    """Two signatures, less the parameters that both start and end with."""
    old, new = (re.split(r"(?<=[,(])", signature) for signature in (before, after))
    start = len(commonprefix([old, new]))
    end = len(commonprefix([old[start:][::-1], new[start:][::-1]]))
    if len(before) + len(after) < 80:
        start = end = 0
    middles = ("".join(parts[start : len(parts) - end]).strip(" ,") for parts in (old, new))
    was, now = (markdown.code(one_line(middle, 160)) if middle else "" for middle in middles)
    return f"{was} → {now}" if was and now else f"gains {now}" if now else f"loses {was}"


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:,.1f} kB"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(resource_dir("templates")),
        bytecode_cache=_BestEffortCache(str(cache_dir() / "templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        text=markdown.text,
        cell=markdown.cell,
        code=markdown.code,
        fence=markdown.fence,
        quote=markdown.quote,
        flowchart=flowchart,
        listed=_listed,
        codes=_codes,
        counted=counted,
        one_line=one_line,
        size=_size,
        difference=_difference,
        enquote='"{}"'.format,
    )
    return environment
