"""What an audit has to say about a source, short of its secrets."""

from collections.abc import Iterator

from devmem.harvest.noise import CONFLICT, is_placeholder
from devmem.records.memory import Source

_WALL = 2000
_CODEX_BYTES = 32 * 1024
_CLAUDE_INDEX_LINES = 200
_LONG = 40_000


def remarks(source: Source, text: str, *, has_atoms: bool) -> Iterator[str]:
    lines = text.rstrip().split("\n")
    if not text.strip():
        yield "is empty"
    if conflict := CONFLICT.search(text):
        line = text.count("\n", 0, conflict.start()) + 1
        yield f"has a merge conflict at line {line}; neither side was taken"
    if blank := next((number for number, line in enumerate(lines, 1) if is_placeholder(line)), 0):
        yield f"has template text left in it, at line {blank}"
    has_structure = any(line.lstrip()[:1] in ("", "#", "-", "*", "|") for line in lines[1:])
    if has_atoms and len(text) > _WALL and not has_structure:
        yield "is one wall of text, without headings, lists or paragraphs"
    yield from _on_length(source, text, len(lines))


def _on_length(source: Source, text: str, line_count: int) -> Iterator[str]:
    if source.kind == "memory":
        is_index = source.agent == "claude-code" and source.path.endswith("MEMORY.md")
        if is_index and line_count > _CLAUDE_INDEX_LINES:
            yield f"has {line_count:,} lines, and Claude Code loads the first {_CLAUDE_INDEX_LINES}"
    elif source.agent in ("codex", "agents") and len(text.encode()) > _CODEX_BYTES:
        yield "is longer than the 32 KiB that Codex reads"
    elif len(text) > _LONG:
        yield f"has {len(text):,} characters, so agents may cut it or skim it"
