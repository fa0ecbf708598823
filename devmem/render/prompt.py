"""Gives a finished build another Original Prompt."""

from msgspec.structs import replace

from devmem.records.build import PROMPT, Build
from devmem.render.templates import render


def with_prompt(build: Build, prompt: str) -> Build:
    section = render("builds/prompt.md", edition={"prompt": prompt})
    return replace(
        build, data=replace(build.data, prompt=prompt), sections=build.sections | {PROMPT: section}
    )
