"""The facts about one changed file."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from msgspec.structs import replace

from devmem.analysis.code.compare import compare_sources
from devmem.analysis.code.dangers import dangerous_calls
from devmem.analysis.code.imports import ImportResolver
from devmem.analysis.code.languages import is_parsed
from devmem.analysis.contents import Contents
from devmem.analysis.headings import changed_places
from devmem.analysis.hunks import Hunk, find_hunks, patch_lines
from devmem.analysis.kinds import is_in_tests
from devmem.analysis.manifests.read import dependency_changes, is_manifest, read_manifest
from devmem.base.text import to_text
from devmem.git.trees import EXECUTABLE, SUBMODULE, SYMLINK, Delta
from devmem.records.build import FileStatus
from devmem.records.change import FileChange, ImportEdge, Line, MaskedSecret
from devmem.records.code import Import, SourceComparison
from devmem.records.project import DependencyChange
from devmem.redact.secrets import redact

_KEPT_LINES = 300
_PATCH_LINES = 3000
_INNER_TESTS = re.compile(rb"#\[(?:cfg\(test\)|test)\]")


def describe_file(
    file: Contents, resolver: ImportResolver, new_paths: Mapping[str, str]
) -> FileChange:
    """`resolver` also knows the paths from before the commit, and `new_paths` where they went."""
    hunks = find_hunks(file.old, file.new)
    old, new = file.delta.old, file.delta.new
    change = FileChange(
        path=file.delta.path,
        status=_status(file.delta),
        kind=file.kind,
        old_path=old.path if old and new and old.path != new.path else "",
        size=file.size,
        remark=file.unread or _remark(file),
        unread=bool(file.unread),
        added=sum(len(hunk.new) for hunk in hunks),
        removed=sum(len(hunk.old) for hunk in hunks),
    )
    if not hunks or file.kind == "generated":
        return change
    if file.kind == "lock":
        return replace(change, dependencies=_locked_changes(file))
    change = _with_lines(change, file, hunks)
    if is_manifest(change.path):
        change = _with_manifest(change, file.old_text.text, file.new_text.text)
    if is_parsed(change.path) and all(entry.mode != SYMLINK for entry in file.delta.entries):
        compared = compare_sources(change.path, file.old_text.text, file.new_text.text)
        change = _with_code(change, file, hunks, compared)
        if change.kind == "source":
            change = replace(change, imports=_import_edges(change, compared, resolver, new_paths))
    return change


def _status(delta: Delta) -> FileStatus:
    if delta.old and delta.new:
        return "modified" if delta.old.path == delta.new.path else "renamed"
    return "added" if delta.new else "deleted"


def _remark(file: Contents) -> str:
    entries = file.delta.entries
    modes = [entry.mode for entry in entries]
    if SUBMODULE in modes:
        commits = " → ".join(entry.blob[:7] for entry in entries)
        return f"submodule {'update' if len(entries) == 2 else 'at'} {commits}"
    if modes[-1] == SYMLINK:
        return "symbolic link"
    if modes[0] != modes[-1]:
        return "made executable" if modes[-1] == EXECUTABLE else "mode changed"
    return {"lock": "lock file", "generated": "generated"}.get(file.kind, "")


def _split(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _pick(lines: Sequence[str], spans: Iterable[range]) -> Iterator[Line]:
    return (
        Line(number, text)
        for span in spans
        for number, text in enumerate(lines[span.start : span.stop], span.start + 1)
    )


def _added_numbers(hunks: Sequence[Hunk]) -> set[int]:
    return {index + 1 for hunk in hunks for index in hunk.new}


def _with_lines(change: FileChange, file: Contents, hunks: Sequence[Hunk]) -> FileChange:
    old, new = _split(file.old_text.text), _split(file.new_text.text)
    patch = list(islice(patch_lines(hunks, old, new), _PATCH_LINES + 1))
    added = _added_numbers(hunks) if file.new_text.secrets else set()
    earlier = {secret.value for secret in file.old_text.secrets}
    was, now = (b"".join(side.removeprefix(BOM_UTF8).split()) for side in (file.old, file.new))
    return replace(
        change,
        whitespace_only=bool(file.old and file.new) and was == now,
        patch="\n".join(patch[:_PATCH_LINES]),
        patch_is_cut=len(patch) > _PATCH_LINES,
        added_lines=tuple(islice(_pick(new, (hunk.new for hunk in hunks)), _KEPT_LINES)),
        removed_lines=tuple(islice(_pick(old, (hunk.old for hunk in hunks)), _KEPT_LINES)),
        places=changed_places(change.path, old, new, hunks),
        secrets=tuple(
            MaskedSecret(secret.line, secret.label)
            for secret in file.new_text.secrets
            if secret.value not in earlier or secret.line in added
        ),
    )


def _locked_changes(file: Contents) -> tuple[DependencyChange, ...]:
    def masked(text: str | None) -> str | None:
        # A lock file is too big to scan for the little that is quoted; a version may be a URL.
        return redact(text).text if text and not re.fullmatch(r"[\w.+, -]{,30}", text) else text

    return tuple(
        replace(each, name=masked(each.name), before=masked(each.before), after=masked(each.after))
        for each in dependency_changes(file.delta.path, to_text(file.old), to_text(file.new))
    )


def _with_manifest(change: FileChange, old: str, new: str) -> FileChange:
    before, after = read_manifest(change.path, old), read_manifest(change.path, new)
    versions = (before.version if before else "", after.version if after else "")
    dependencies = dependency_changes(change.path, old, new)
    if is_in_tests(change.path):
        dependencies = tuple(replace(each, group=each.group or "test") for each in dependencies)
    return replace(
        change,
        dependencies=dependencies,
        version=versions if all(versions) and versions[0] != versions[1] else None,
    )


def _with_code(
    change: FileChange, file: Contents, hunks: Sequence[Hunk], compared: SourceComparison
) -> FileChange:
    added = _added_numbers(hunks)
    earlier = {comment.text for comment in compared.before.comments}
    return replace(
        change,
        whitespace_only=change.whitespace_only and not compared.changes,
        comments_only=compared.comments_only,
        may_change_tests=_reaches_inner_tests(file, hunks),
        symbols=compared.changes,
        new_comments=tuple(
            comment
            for comment in compared.after.comments
            if comment.text not in earlier
            and added.issuperset(range(comment.line, comment.end_line + 1))
        )[:50],
        newly_broken=compared.after.broken and bool(file.old) and not compared.before.broken,
        dangers=tuple(dangerous_calls(change.path, file.new_text.text, added)),
    )


def _reaches_inner_tests(file: Contents, hunks: Sequence[Hunk]) -> bool:
    # Rust's macros make tests that no parser sees.
    found = _INNER_TESTS.search(file.new) if file.delta.path.endswith(".rs") else None
    return found is not None and hunks[-1].new.stop > file.new.count(b"\n", 0, found.start())


def _import_edges(
    change: FileChange,
    compared: SourceComparison,
    resolver: ImportResolver,
    new_paths: Mapping[str, str],
) -> tuple[ImportEdge, ...]:
    def targets(importer: str, imports: Iterable[Import]) -> dict[tuple[str, bool], set[str]]:
        """The names that each target brings in."""
        found: dict[tuple[str, bool], set[str]] = {}
        for each in imports:
            keys = [(new_paths.get(path, path), True) for path in resolver.resolve(importer, each)]
            for key in keys or [(resolver.external_name(importer, each), False)]:
                names = each.names or re.findall(r"\w+", each.module)[-1:]
                found.setdefault(key, set()).update(names)
        return {key: names for key, names in found.items() if key[0] not in ("", change.path)}

    before = targets(change.old_path or change.path, compared.before.imports)
    after = targets(change.path, compared.after.imports)
    words = set(re.findall(r"\w+", "\n".join(line.text for line in change.added_lines)))
    edges = [ImportEdge(*key, "removed") for key in before if key not in after]
    for key, names in after.items():
        if key in before:
            edges.append(ImportEdge(*key, "used" if names & words else "kept"))
        else:
            edges.append(ImportEdge(*key, "added"))
    return tuple(edges)
