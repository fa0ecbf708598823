"""Risks that follow from what a commit did. templates/builds/risks.md.j2 words each kind."""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from devmem.analysis.kinds import is_peripheral, language
from devmem.analysis.manifests.compare import net_changes
from devmem.analysis.modules import MARKER
from devmem.analysis.sensitive import LARGE_FILE_BYTES, MIGRATION
from devmem.records.change import Change, Event, FileChange

# Without a number, a date or a hash it is the folder's `__init__.py`, or code that runs migrations.
_NUMBERED_MIGRATION = re.compile(rf"{MIGRATION.pattern}.*\d")
_LINE_RULES = {
    "conflict_markers": re.compile(r"^(?:<{7}|>{7}) "),
    "destructive_sql": re.compile(
        r"(?i)^(?!\s*(?:#|//|--|\*)).*?(?:\b(?:drop\s+(?:table|column)|truncate\s+table)\b"
        r"(?!\s+if\b)|\b(?:drop_(?:table|column)|remove_column|RemoveField|DeleteModel)\b)"
    ),
    "debugger": re.compile(
        r"^\s*(?:breakpoint\(\)|i?pdb\.set_trace\(\)|debugger;?|binding\.pry)\s*$"
    ),
    "focused_test": re.compile(r"^\s*(?:it|test|describe)\.only\("),
    "skipped_test": re.compile(
        r"^\s*(?:@pytest\.mark\.(?:skip|xfail)\b|@unittest\.skip\(|(?:it|test|describe)\.skip\("
        r"|#\[ignore|@(?:Disabled|Ignore)\b)"
    ),
}


class Risk(Struct, frozen=True):
    kind: str
    subjects: tuple[str, ...] = ()
    """Symbols, paths or packages."""
    elsewhere: tuple[str, ...] = ()
    """Files that still name them."""
    detail: str = ""


def find_risks(change: Change) -> tuple[Risk, ...]:
    risks = [Risk("declared_breaking")] if change.message.breaking else []
    if change.merge and change.merge.by_hand:
        risks.append(Risk("hand_merged", change.merge.by_hand))
    for finder in (_import_risks, _api_risks, _dependency_risks, _file_risks):
        risks += (risk for risk in finder(change) if risk.subjects)
    return tuple(risks)


def _import_risks(change: Change) -> Iterator[Risk]:
    stale = change.stale_imports
    yield Risk(
        "stale_import",
        tuple(dict.fromkeys(each.old_path for each in stale)),
        tuple(dict.fromkeys(each.importer for each in stale)),
    )


def _api_risks(change: Change) -> Iterator[Risk]:
    touched = {file.path for file in change.files}
    arrived = {
        event.symbol.name.rpartition(".")[2] for event in change.events if event.verb == "added"
    }

    def risk(kind: str, events: Iterable[Event]) -> Risk:
        names = tuple(dict.fromkeys((event.before or event.symbol).name for event in events))
        elsewhere = (
            mention.path
            for mention in change.mentions
            if mention.name in names
            and mention.path not in touched
            and mention.name.rpartition(".")[2] not in arrived
        )
        return Risk(kind, names, tuple(dict.fromkeys(elsewhere)))

    api = [event for event in change.events if event.api and not event.is_sealed]
    redeclared = [
        each
        for each in api
        if each.verb in ("redeclared", "moved")
        and each.symbol.kind != "constant"
        and each.before
        and each.before.signature != each.symbol.signature
    ]
    yield risk(
        "api_removed", (event for event in api if event.verb == "removed" and not event.overload)
    )
    yield risk("api_renamed", (event for event in api if event.verb == "renamed"))
    yield risk("api_broken", (event for event in api if event.breaking))
    yield risk("api_deprecated", (event for event in api if event.verb == "deprecated"))
    compatible = (each.symbol.name for each in redeclared if not each.breaking)
    yield Risk("api_redeclared", tuple(dict.fromkeys(compatible)))


def _dependency_risks(change: Change) -> Iterator[Risk]:
    declared = {
        each.name for file in change.files if not file.is_side_list for each in file.dependencies
    }
    changed = net_changes(
        each
        for file in change.of_kind("manifest")
        if file.status != "added" and not is_peripheral(file.path)
        for each in file.dependencies
        if not each.group
    )
    needed = [each for each in changed if each.name in declared]
    yield Risk("new_dependency", tuple(each.name for each in needed if each.before is None))
    yield Risk("major_upgrade", tuple(each.name for each in needed if each.major))


def _file_risks(change: Change) -> Iterator[Risk]:
    files = [file for file in change.own_files if file.status != "deleted"]
    code = [file for file in files if file.kind in ("source", "test")]
    sources = [file for file in code if file.kind == "source"]
    migrations = [file for file in sources if _NUMBERED_MIGRATION.search(file.path)]

    def where(kind: str, among: list[FileChange], test: Callable[[FileChange], bool]) -> Risk:
        return Risk(kind, tuple(file.path for file in among if test(file)))

    def on_lines(kind: str, among: list[FileChange]) -> Risk:
        search = _LINE_RULES[kind].search

        def is_more_frequent(file: FileChange) -> bool:
            added, removed = (
                sum(search(line.text[:300]) is not None for line in lines)
                for lines in (file.added_lines, file.removed_lines)
            )
            return added > removed

        return where(kind, among, is_more_frequent)

    yield on_lines("conflict_markers", [file for file in files if file.kind != "test"])
    # Macros make sound C look broken.
    parsable = [file for file in sources if language(file.path) not in ("C", "C++")]
    yield where("broken_syntax", parsable, lambda file: file.newly_broken)
    yield where("new_migration", migrations, lambda file: file.status == "added")
    yield where("edited_migration", migrations, lambda file: file.status == "modified")
    yield on_lines(
        "destructive_sql", [f for f in sources if f in migrations or f.path.endswith(".sql")]
    )
    for kind in ("debugger", "focused_test", "skipped_test"):
        yield on_lines(kind, code)
    yield where(
        "big_file", files, lambda file: file.status == "added" and file.size > LARGE_FILE_BYTES
    )
    markers = [
        Risk("marker", (file.path,), detail=found[0])
        for file in sources
        for comment in file.new_comments
        if (found := MARKER.search(comment.text))
    ]
    yield from markers[:3]
