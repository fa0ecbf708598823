"""Fits a change into a model's context, source first, and knows what was left out."""

from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct

from devmem.base.text import estimate_tokens
from devmem.pipeline.agents.brain import Fact
from devmem.pipeline.compose import Omissions
from devmem.records.change import Change, FileChange
from devmem.render.templates import render

_RANKS = {"source": 0, "changelog": 1, "manifest": 1, "test": 2, "config": 3, "ci": 3}
_SMALLEST_USEFUL_SHARE = 120


class Dossier(Struct, frozen=True):
    text: str
    omissions: Omissions


def is_worth_a_call(change: Change) -> bool:
    """Whitespace, lock files and a clean merge leave a model nothing to explain."""
    return any(file.patch and not file.whitespace_only for file in change.own_files)


def fit(change: Change, prompt: str, facts: Sequence[Fact], tokens: int) -> Dossier:
    files = sorted(change.own_files, key=_rank)
    readable = [file for file in files if file.patch and not file.whitespace_only]
    intent = _cut(render("prompts/intent.txt", change=change, prompt=prompt), tokens // 4)
    memory = _cut(render("prompts/memory.txt", facts=facts[:20]), tokens // 12)
    everything = render("prompts/files.txt", files=files)
    # The list of unshown files can only shrink below this.
    listing_tokens = min(estimate_tokens(everything), tokens // 8)
    left = tokens - listing_tokens - estimate_tokens(intent + memory) - 8
    shown: dict[str, str] = {}
    partial = []
    for _, tier in groupby(readable, key=_rank):
        diffs = {file.path: (render("prompts/diff.txt", file=file), file) for file in tier}
        # Small files first: what they leave of their equal share goes to the big ones.
        waiting = sorted(diffs, key=lambda path: len(diffs[path][0]))
        for position, path in enumerate(waiting):
            diff, file = diffs[path]
            share = min(left, max(left // (len(waiting) - position), _SMALLEST_USEFUL_SHARE))
            text = _cut(diff, share - 1)
            if text == diff or share >= _SMALLEST_USEFUL_SHARE:
                shown[path] = text
                left -= estimate_tokens(text) + 1
                if text != diff or file.patch_is_cut:
                    partial.append(path)
    unseen = [file for file in files if file.path not in shown]
    listing = _cut(render("prompts/files.txt", files=unseen), listing_tokens)
    parts = (intent, memory, listing, *(shown[file.path] for file in files if file.path in shown))
    missed = tuple(file.path for file in unseen if file.unread or file.added or file.removed)
    return Dossier("\n\n".join(filter(None, parts)), Omissions(missed, tuple(partial)))


def _rank(file: FileChange) -> int:
    return _RANKS.get(file.kind, 4) + 5 * (file.status == "deleted")


def _cut(text: str, tokens: int) -> str:
    if estimate_tokens(text) <= tokens:
        return text
    start = text.encode()[: max(3 * tokens - 8, 0)].decode(errors="ignore")
    whole_lines = start.rpartition("\n")[0]
    return f"{whole_lines if len(whole_lines) > len(start) / 2 else start}\n[cut]"
