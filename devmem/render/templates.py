"""The jinja2 environment. Values are never evaluated; filters make them safe for markdown."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

from devmem.base.paths import cache_dir, resource_dir
from devmem.base.phrases import listed, size_text
from devmem.base.text import counted, one_line
from devmem.records.change import Event
from devmem.render import markdown
from devmem.render.mermaid import flowchart
from devmem.render.signatures import signature_difference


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


def _codes(items: Iterable[str], most: int = 6) -> str:
    return listed(items, most, markdown.code)


def _event_name(event: Event) -> str:
    return "an overload of " * event.overload + markdown.code(event.symbol.name)


def _unsaid(references: Iterable[str], text: str) -> list[str]:
    said = set(re.findall(r"#\d+", text))
    return [each for each in references if each not in said]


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
        listed=listed,
        codes=_codes,
        counted=counted,
        one_line=one_line,
        size=size_text,
        event_name=_event_name,
        difference=signature_difference,
        unsaid=_unsaid,
        enquote='"{}"'.format,
    )
    return environment
