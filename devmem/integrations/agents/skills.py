"""The skill or rule that tells an agent when to ask devmem."""

import re

from devmem.integrations.agents.paragraphs import in_line_ends_of, with_paragraph, without_paragraph
from devmem.integrations.agents.settings_file import SettingsFile
from devmem.records.own_output import BLOCK, BLOCK_END, BLOCK_START

# Codex lists a skill by its name alone.
SKILL_NAME = "devmem-project-memory"
_BLOCK = re.compile(BLOCK)
# It may not reach over a person's own text, to a later `---`.
_FRONT_MATTER = re.compile(r"---\r?\n(?:(?!---).*\n)+---\s*")


class Skill:
    """A marked block, which harvest leaves out. What a person writes around it stays."""

    def add(self, file: SettingsFile, *, is_personal: bool) -> None:
        from devmem.render.templates import render

        page = render("skills/skill.md", path=file.path.as_posix(), name=SKILL_NAME,
                      start=BLOCK_START, end=BLOCK_END)  # fmt: skip
        block, text = page[page.index(BLOCK_START) :], file.text
        if _BLOCK.search(text):
            file.text = _BLOCK.sub(lambda _: in_line_ends_of(text, block), text, count=1)
        else:
            file.text = with_paragraph(text, block if text.strip() else page)

    def remove(self, file: SettingsFile) -> None:
        while block := _BLOCK.search(file.text):
            file.text = without_paragraph(file.text, *block.span())
        if _FRONT_MATTER.fullmatch(file.text):
            file.text = ""

    def programs(self, file: SettingsFile) -> list[str]:
        return ["devmem"] if _BLOCK.search(file.text) else []
