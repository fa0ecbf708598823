"""Reads what each commit of a range says, leaving out whatever may not be published."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from msgspec.structs import replace

from devmem.analysis.change import MAX_MESSAGE, secret_values
from devmem.analysis.message import parse_message
from devmem.analysis.snapshot import Snapshot
from devmem.app.brief_range import Span
from devmem.app.workspace import Workspace
from devmem.base.text import printable
from devmem.git.history import RawCommit
from devmem.git.trees import Delta, touched_files
from devmem.records.brief import Step
from devmem.records.build import STATIC, BuildData
from devmem.records.change import Change
from devmem.redact.secrets import redact
from devmem.render.changelog import undone_by
from devmem.render.markdown import text
from devmem.store.catalog import read_catalog

_CLOSES = re.compile(
    r"\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? +"
    r"((?:[\w.-]+/[\w.-]+)?#\d{1,7}\b|https://[\w./-]+/issues/\d+)",
    re.IGNORECASE,
)
_ADDRESS_OR_ID = re.compile(r"\w+://\S+|<\S+@\S+>|\b(?:[0-9a-f]{7,12}|[0-9a-f]{40})\b")
_LIKE_A_KEY = re.compile(r"\b(?=\w*\d)(?=\w*[^\W\d])\w{8,}")
_HOME = r"(?:/home|/Users|[A-Z]:\\Users)[/\\][\w.-]+(?=[/\\])"


def read_steps(workspace: Workspace, snapshot: Snapshot, span: Span, change: Change) -> list[Step]:
    """Without merges. `snapshot` is of the tip, and `change` is the net one."""
    cards = read_catalog(workspace.repository, workspace.place).cards
    stored = {
        raw.id: data for raw in span.commits if (card := cards.get(raw.id)) and (data := card.data)
    }
    own = [raw for raw in span.commits if len(raw.parents) < 2]
    touched = touched_files(workspace.repository, own)
    undone = _undone(touched)
    known = _secrets_in_files(snapshot, span, change)
    transient = _transient_names(stored.values(), touched, snapshot, change)

    def public(words: str) -> str:
        masked = redact(printable(words[:MAX_MESSAGE]), known=known, bulk=len(touched) > 100).text
        return without_local_paths(masked, workspace.repository.root)

    steps = []
    for raw in own:
        words = public(raw.message)
        message = parse_message(words)
        step = Step(
            commit=raw.id,
            message=message,
            paths=tuple(delta.path for delta in touched.get(raw.id, ())),
            renames=_renames(touched.get(raw.id, [])),
            undoes=undone.get(raw.id, undone_by(message.subject, message.reverts)),
            closes=tuple(_CLOSES.findall(words)),
        )
        data = stored.get(raw.id)
        if data and data.withdrawn:
            step = replace(step, message=replace(message, body=""))
        elif data:
            step = replace(step, prompt=public(data.prompt))
            if _has_lasting_account(workspace, snapshot, data, transient):
                step = replace(step, account=public(data.summary), model=public(data.author))
        steps.append(step)
    return steps


def without_local_paths(words: str, root: Path) -> str:
    """Paths in the work tree become relative, and those in a home folder start with `~`."""
    start, end = r"(?<![\w./~-])(?:file://)?", r"(?![\w-]|\.\w)"
    words = re.sub(
        rf"{start}{re.escape(str(root))}(?:([/\\])(?=[\w.])|{end})",
        lambda found: "" if found[1] else ".",
        words,
    )
    return re.sub(rf"{start}(?:{re.escape(str(Path.home()))}(?=[/\\])|{_HOME})", "~", words)


def _undone(touched: Mapping[str, list[Delta]]) -> dict[str, str]:
    """For each commit that exactly undoes an earlier one, that one, whatever the messages say."""
    earlier: dict[frozenset[Delta], str] = {}
    undone = {}
    for commit, deltas in touched.items():
        if opposite := earlier.get(frozenset(Delta(each.new, each.old) for each in deltas)):
            undone[commit] = opposite
        earlier[frozenset(deltas)] = commit
    return undone


def _renames(deltas: list[Delta]) -> tuple[tuple[str, str], ...]:
    added = [each.path for each in deltas if not each.old]
    return tuple(
        (each.old.path, each.new.path if each.new else added[0])
        for each in deltas
        if each.old and (each.old.path != each.path or (added and not each.new))
    )


def _secrets_in_files(tip: Snapshot, span: Span, change: Change) -> set[str]:
    """A message may hold bare a value that only a file gives away. Few need the look."""
    suspects = [raw for raw in span.commits if _may_hold_a_key(raw)]
    known = {value for raw in suspects for value in secret_values(tip, raw)}
    holders = {file.path for file in change.files if file.secrets}
    return known | secret_values(tip, span.as_one_commit(), holders) if holders else known


def _may_hold_a_key(raw: RawCommit) -> bool:
    words = _ADDRESS_OR_ID.sub("", raw.message[:MAX_MESSAGE])
    return len(raw.parents) < 2 and _LIKE_A_KEY.search(words) is not None


def _transient_names(
    builds: Collection[BuildData], touched: Mapping[str, list[Delta]], tip: Snapshot, change: Change
) -> set[str]:
    """Symbols and files that came and went within the range."""
    removed = {each.name for data in builds for each in data.symbols}
    gone = {delta.path for deltas in touched.values() for delta in deltas} - tip.entries.keys()
    lasting = {
        name
        for file in change.files
        for name in (file.path, file.old_path, *(each.symbol.name for each in file.symbols))
    }
    return {name.rpartition(".")[2] for name in removed - lasting} | (gone - lasting)


def _has_lasting_account(
    workspace: Workspace, tip: Snapshot, data: BuildData, transient: Collection[str]
) -> bool:
    # The model may have read a file that has been excluded since.
    if data.author == STATIC or any(tip.is_excluded(file.path) for file in data.files):
        return False
    words = {*re.findall(r"\w+", data.summary), *re.findall(r"[\w./-]*\w", data.summary)}
    if not words.isdisjoint(transient):
        return False
    # Where the model gave no account, the summary is the static one, and not its words.
    build = workspace.builds.find(tip.objects, data.commit)
    opening = text(data.summary)[:40]
    return build is not None and build.sections.get("Summary", "").startswith(opening)
