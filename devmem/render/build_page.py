"""A build as a page: its note joined with its overlay. Needs no template engine, to start fast."""

import re

from devmem.records.build import PROMPT, SECTIONS, STATIC, SUMMARY, Build
from devmem.render.folded import folded_section
from devmem.render.inert import inert
from devmem.render.markdown import code, quote, text


def build_page(build: Build, number: int | None) -> str:
    data = build.data
    writer = "no model" if data.author == STATIC else f"with {text(data.author)}"
    facts = (
        f"Build {number:03}" if number else "Not recorded",
        "draft, not committed" if build.is_draft else code(data.commit[:7]),
        text(data.by),
        text(data.date[:10]),
        writer,
        _origin(build),
    )
    # Not only if it is fetched: a teammate's sections stay when we revise or rebase their build.
    sections = {name: inert(body) for name, body in (build.sections | build.overlay).items()}
    if build.captured:
        noted = [sections.get(PROMPT, "")] if data.prompt else []
        private = ["Private to this clone:", *map(inert, map(quote, build.captured))]
        sections[PROMPT] = "\n\n".join([*noted, *private])
    if folded := inert(folded_section(build)):
        sections[SUMMARY] = f"{sections.get(SUMMARY, '')}\n\n{folded}"
    body = "".join(f"\n## {name}\n\n{sections[name]}\n" for name in SECTIONS if name in sections)
    return f"# {text(data.title)}\n\n{' · '.join(filter(None, facts))}\n{body}"


def _origin(build: Build) -> str:
    if build.data.derived_from:
        return "from the builds of its branch"
    return "from a fetched note" if build.is_fetched else ""


def with_heading(build: Build) -> tuple[Build, str]:
    """As the store takes it."""
    return build, text(build.data.title) or "Withdrawn"


def build_file_name(number: int, title: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"\(#\d+\)$", "", title).lower())
    return f"build-{number:03}-{'-'.join(words[:7])[:50].rstrip('-') or 'change'}.md"
