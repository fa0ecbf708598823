"""What the builds that were folded into a commit knew, beyond what its own build says."""

import re
from collections.abc import Iterator

from devmem.records.build import PROMPT, SECURITY, STATIC, SUMMARY, Build
from devmem.render.markdown import code, plain, text

_MODEL_SECTIONS = ("Architecture", "Risks & Tradeoffs", SECURITY, "Test & Validation Plan")
_FENCED = re.compile(r"^(`{3,}).*?^\1$", re.MULTILINE | re.DOTALL)
# The lines of templates/builds/ that say that there is nothing to say, or only list facts of the
# diff, which the build of the whole has afresh.
_NOTHING_NEW = re.compile(
    r"(?:No(?:ne)? (?:reason recorded|recorded|found|secret or|added lines|product code|test is)"
    r"|- No test changed|- Run `|- (?:Added|Changed|Removed) \d|- Test code changed"
    r"|- `.*` (?:names `|is named after)"
    r"|Kept in the author|Confined to |The (?:diagram shows|merge adds)|Sample inputs:).*"
)
_AUTOSQUASH = ("fixup! ", "squash! ", "amend! ")


def folded_section(build: Build) -> str:
    parts = []
    for source in build.folded:
        data, knowledge = source.data, known_by(source, build)
        if knowledge or not (data.title.startswith(_AUTOSQUASH) or data.title == build.data.title):
            writer = "" if data.author == STATIC else f", with {text(data.author)}"
            origin = ", from a fetched note" if source.is_fetched else ""
            line = f"**{text(data.title)}** ({code(data.commit[:7])}{writer}{origin})"
            parts += [line, *filter(None, [knowledge])]
    return "\n\n".join(["### Folded into this commit", *parts]) if parts else ""


def known_by(source: Build, whole: Build | None = None) -> str:
    said = "\n".join((whole.sections | whole.overlay).values()) if whole else ""
    blocks = [block for block in _blocks(source) if block not in said]
    # A quotation that was dropped leaves its "From …:" behind.
    pairs = zip(blocks, [*blocks[1:], ""], strict=False)
    kept = (one for one, then in pairs if then.startswith(">") or not re.fullmatch("From .*:", one))
    return "\n\n".join(kept)


def stated_reason(source: Build) -> str:
    quoted = re.search(
        r"From the commit message:\n\n((?:>.*\n?)+)", source.sections.get(SUMMARY, "")
    )
    return plain(quoted[1]) if quoted else ""


def _blocks(source: Build) -> Iterator[str]:
    sections = source.sections | source.overlay
    for name in (PROMPT, SUMMARY, *(() if source.data.author == STATIC else _MODEL_SECTIONS)):
        for block in _FENCED.sub("", sections.get(name, "")).split("\n\n"):
            lines = [
                line for line in block.split("\n") if line and not _NOTHING_NEW.fullmatch(line)
            ]
            if lines and not (name == SUMMARY and lines[0].startswith("- ")):
                yield "\n".join(lines)
