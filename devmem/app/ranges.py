"""Use cases over commits that the user names: recording them, and their release notes."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from devmem.analysis.change import read_change
from devmem.analysis.snapshot import Snapshot
from devmem.app.catch_up import turn_after_catching_up
from devmem.app.prompts import checked_prompt
from devmem.app.recording import record_chosen
from devmem.app.squashes import follow_up
from devmem.app.timeline import first_releases
from devmem.app.workspace import Workspace
from devmem.git.history import RawCommit, ancestry, read_commits, release_tags, select
from devmem.git.objects import Objects
from devmem.pipeline.agents import changelog
from devmem.render.changelog import Chapter, chapters, entries_of, undone_by
from devmem.store.catalog import read_catalog
from devmem.store.numbers import read_numbers

Progress = Callable[[Sequence[RawCommit]], Iterable[RawCommit]]


class Recorded(Struct, frozen=True):
    commit: str
    number: int | None
    written: bool
    """False if its build was there already."""
    awaiting_model: bool
    replaced_prompt: str
    withdrawn: bool


def record_range(
    workspace: Workspace,
    revisions: str,
    prompt: str,
    *,
    force: bool,
    static: bool,
    progress: Progress,
) -> list[Recorded]:
    prompt = checked_prompt(prompt)
    repository, place = workspace.repository, workspace.place
    commits = read_commits(repository, list(reversed(select(repository, revisions))))
    model = workspace.settings.provider != "none" and not static
    with turn_after_catching_up(workspace):
        follow_up(workspace, 600)  # a squash made on a server has its branch's builds
        outcomes = record_chosen(workspace, progress(commits), prompt, force=force, model=model)
    numbers = read_numbers(place)
    return [
        Recorded(
            each.commit,
            numbers.get(each.commit),
            each.build is not None,
            each.wants_model,
            each.former_prompt if prompt not in ("", each.former_prompt) else "",
            each.is_withdrawn,
        )
        for each in outcomes
    ]


def release_notes(workspace: Workspace, revisions: str | None, progress: Progress) -> list[Chapter]:
    """By default since the last release. A commit with no build is read now, and not stored."""
    repository = workspace.repository
    tags = release_tags(repository)
    # A release's tag alone stands for that whole release, and no range for what follows the last.
    tip = repository.resolve(revisions) if revisions else repository.require_head()
    release = tags.get(tip or "") if revisions else None
    is_release = not revisions or (release and repository.resolve(f"refs/tags/{revisions}") == tip)
    history = ancestry(repository, str(tip)) if is_release else select(repository, str(revisions))
    released_in, releases = first_releases(history, tags)
    commits = [
        commit
        for commit, parents in history.items()
        if len(parents) < 2 and (not is_release or released_in[commit] == release)
    ]
    cards = read_catalog(repository, workspace.place).cards
    stored = {each: data for each in commits if each in cards and (data := cards[each].data)}
    entries = {commit: entries_of(data) for commit, data in stored.items()}
    undoes = {commit: undone_by(data.title, data.reverts) for commit, data in stored.items()}
    with Objects(repository) as objects:
        for raw in progress(read_commits(repository, [c for c in commits if c not in entries])):
            snapshot = Snapshot(repository, objects, raw.id, workspace.exclusions)
            change = read_change(snapshot, raw)
            entries[raw.id] = changelog.analyse(change)
            undoes[raw.id] = undone_by(change.message.subject, change.message.reverts)
    rows = [(released_in[each], each, entries[each]) for each in commits]
    return chapters(rows, undoes, releases)
