"""Reads everything that the agents may know about a commit."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from hashlib import sha256
from posixpath import join, split

from msgspec.structs import replace

from devmem.analysis.contents import MAX_BYTES_READ, MAX_FILES_READ, load
from devmem.analysis.events import symbol_events
from devmem.analysis.file_change import describe_file
from devmem.analysis.manifests.test_commands import commands_for_tests
from devmem.analysis.message import parse_message
from devmem.analysis.neighbours import (
    find_mentions,
    find_stale_imports,
    holds_tests,
    namesake_tests,
)
from devmem.analysis.snapshot import Snapshot
from devmem.base.text import one_line
from devmem.git.history import RawCommit, ancestry, read_commits
from devmem.git.trees import SUBMODULE, Delta, diff_trees, hand_merged
from devmem.records.change import Change, FileChange, MaskedSecret, Merge
from devmem.redact.secrets import redact

MAX_MESSAGE = 200_000
_MERGED_SUBJECTS = 8
_PICKED = re.compile(r"^\(cherry picked from commit \w+\)$", re.MULTILINE)


def read_change(snapshot: Snapshot, commit: RawCommit) -> Change:
    history_is_cut = commit.id in snapshot.repository.shallow_boundary
    every = [] if history_is_cut else _deltas(snapshot, commit)
    deltas = list(_without_excluded(snapshot, every))
    contents, message = load(snapshot, deltas, commit.message[:MAX_MESSAGE])
    new_paths = {delta.old.path: delta.path for delta in deltas if delta.old}
    resolver = snapshot.resolver_with(new_paths)
    described = (describe_file(file, resolver, new_paths) for file in contents)
    files = tuple(replace(file, is_side_list=_is_side_list(snapshot, file)) for file in described)
    return Change(
        commit=commit.id,
        by=one_line(commit.author, 80),
        date=commit.date,
        message=parse_message(message.text),
        files=files,
        excluded=len(every) - len(deltas),
        merge=_merge(snapshot, commit) if len(commit.parents) > 1 else None,
        history_is_cut=history_is_cut,
        message_secrets=tuple(MaskedSecret(each.line, each.label) for each in message.secrets),
        events=symbol_events(files, snapshot.entries),
        message_id=sha256(_PICKED.sub("", message.text).strip().encode()).hexdigest()[:16],
    )


def _is_side_list(snapshot: Snapshot, file: FileChange) -> bool:
    folder, name = split(file.path)
    return name.startswith("requirements") and any(
        (package := snapshot.manifest(path))
        and any(each.group not in ("build", "dev") for each in package.dependencies)
        and name.encode() not in snapshot.content(path)
        for path in (join(folder, each) for each in ("pyproject.toml", "setup.py", "setup.cfg"))
    )


def secret_values(snapshot: Snapshot, commit: RawCommit, only: Collection[str] = ()) -> set[str]:
    """What is masked in the files that `commit` changed, so that other text can mask it too."""
    deltas = _without_excluded(snapshot, _deltas(snapshot, commit))
    contents, _ = load(snapshot, [each for each in deltas if not only or each.path in only], "")
    sides = (side for file in contents for side in (file.old_text, file.new_text))
    return {secret.value for side in sides for secret in side.secrets}


def _deltas(snapshot: Snapshot, commit: RawCommit) -> list[Delta]:
    repository, parent = snapshot.repository, next(iter(commit.parents), None)
    if parent:
        snapshot.objects.survey(parent)
    deltas = diff_trees(repository, parent, commit.id, similar=False)
    unpaired = [delta for delta in deltas if not (delta.old and delta.new)]
    both_kinds = len({delta.old is None for delta in unpaired}) == 2
    if both_kinds and _are_cheap_to_compare(snapshot, unpaired):
        return diff_trees(repository, parent, commit.id, similar=True)
    return deltas


def _are_cheap_to_compare(snapshot: Snapshot, deltas: Sequence[Delta]) -> bool:
    entries = [delta.entries[0] for delta in deltas if delta.entries[0].mode != SUBMODULE]
    if len(entries) > MAX_FILES_READ:
        return False
    sizes = [snapshot.objects.size(entry.blob) for entry in entries]
    return None not in sizes and sum(size or 0 for size in sizes) <= 4 * MAX_BYTES_READ


def _without_excluded(snapshot: Snapshot, deltas: Sequence[Delta]) -> Iterator[Delta]:
    for delta in deltas:
        # A file renamed across the line is seen only on its visible side.
        old, new = (
            None if entry and snapshot.is_excluded(entry.path) else entry
            for entry in (delta.old, delta.new)
        )
        if old or new:
            yield Delta(old, new)


def _merge(snapshot: Snapshot, commit: RawCommit) -> Merge:
    repository = snapshot.repository
    brought = list(ancestry(repository, "--no-merges", commit.id, f"^{commit.parents[0]}"))
    subjects = [
        parse_message(redact(each.message[:MAX_MESSAGE]).text).subject
        for each in read_commits(repository, brought[:_MERGED_SUBJECTS])
    ]
    by_hand = sorted(hand_merged(repository, commit.id) & snapshot.entries.keys())
    return Merge(tuple(subjects), len(brought), tuple(by_hand))


def with_neighbours(snapshot: Snapshot, change: Change) -> Change:
    """Adds what the rest of the tree says about the change."""
    code = [file for file in change.of_kind("source", "test") if not file.whitespace_only]
    if not code:
        return change
    mentions = () if change.merge else find_mentions(snapshot, change.events)
    touched = [file.path for file in code if file.kind == "test" and file.status != "deleted"]
    naming = Counter(mention.path for mention in mentions if mention.kind == "test")
    ranked = [path for path, _ in naming.most_common() if holds_tests(path)]
    related = [
        path
        for path in dict.fromkeys([*namesake_tests(snapshot, change.files), *ranked])
        if path not in touched
    ][:4]
    commands = commands_for_tests(
        [*touched, *related],
        [file.path for file in code[:MAX_FILES_READ]],
        snapshot.entries,
        snapshot.manifest,
    )
    return replace(
        change,
        mentions=mentions,
        stale_imports=()
        if change.merge
        else find_stale_imports(snapshot, [*code, *change.of_kind("manifest")]),
        related_tests=tuple(related),
        test_commands=commands,
    )
