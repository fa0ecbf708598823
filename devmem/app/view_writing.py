"""Writes the views. Needs the views lock."""

from collections.abc import Mapping, Sequence

import msgspec

from devmem import __version__
from devmem.analysis.project import read_project
from devmem.analysis.snapshot import Snapshot
from devmem.app.timeline import Entry, Timeline, read_timeline
from devmem.app.workspace import Workspace
from devmem.git.objects import Objects
from devmem.pipeline.agents.brain import fold
from devmem.records.project import ModuleDigest, Project
from devmem.render.build_page import build_file_name, build_page
from devmem.render.changelog import changelog_page, chapters, entries_of, undone_by
from devmem.render.context import context_page
from devmem.render.templates import render
from devmem.store.editable import without_notice, write_editable
from devmem.store.numbers import read_numbers
from devmem.store.place import dump, load
from devmem.store.view_folder import BRAIN, CHANGELOG, CONTEXT, TIMELINE, is_build_file


class _Survey(msgspec.Struct, frozen=True):
    """Drafts, fetched notes and a model's revisions change the views, but not the tree."""

    head: str
    exclude: tuple[str, ...]
    project: Project
    digests: dict[str, ModuleDigest]


def write_views(
    workspace: Workspace,
    head: str,
    drafts: list[Entry],
    known_files: Mapping[str, str],
    budget: int | None,
) -> tuple[dict[str, str], str, str, str]:
    """The build files with their versions, then the brain, the changelog and the context."""
    folder, timeline = workspace.views, read_timeline(workspace)
    entries = timeline.entries
    folder.prepare()
    with Objects(workspace.repository) as objects:
        build_files = _write_build_files(workspace, objects, drafts + entries, known_files)
        generated_brain = brain_at(workspace, objects, head, entries)
    folder.write(TIMELINE, msgspec.json.encode([each.row() for each in reversed(drafts + entries)]))
    generated_changelog = changelog_of(timeline)
    place, here = workspace.place, {each.number: each.data.commit[:7] for each in entries}
    successors = {commit[:7]: here.get(number) for commit, number in read_numbers(place).items()}
    successors |= {each.data.commit[:7]: each.data.commit[:7] for each in entries}
    brain, brain_edits = write_editable(place, folder, BRAIN, generated_brain, successors)
    changelog, changelog_edits = write_editable(
        place, folder, CHANGELOG, generated_changelog, successors
    )
    context = context_page(
        without_notice(brain),
        without_notice(changelog),
        [(each.number, each.data) for each in entries],
        edited_lines={line for edit in (*brain_edits, *changelog_edits) for line in edit.added},
        budget=budget,
    )
    folder.write(CONTEXT, context)
    return build_files, brain, changelog, context


def _write_build_files(
    workspace: Workspace, objects: Objects, entries: Sequence[Entry], known: Mapping[str, str]
) -> dict[str, str]:
    folder = workspace.views
    present = set(filter(is_build_file, folder.names()))
    wanted = {build_file_name(each.number, each.data.title): each for each in reversed(entries)}
    for name, entry in wanted.items():
        if name not in present or known.get(name) != entry.version:
            build = entry.draft or workspace.builds.read(objects, entry.data.commit, entry.blob)
            folder.write(name, build_page(build, entry.number))
    for name in present - wanted.keys():
        folder.remove(name)
    return {name: entry.version for name, entry in wanted.items()}


def changelog_of(timeline: Timeline) -> str:
    """Without anyone's edits."""
    rows = [(each.release, each.data.commit, entries_of(each.data)) for each in timeline.entries]
    builds = (each.data for each in timeline.entries)
    undoes = {data.commit: undone_by(data.title, data.reverts) for data in builds}
    return changelog_page(chapters(rows, undoes, timeline.releases))


def brain_at(workspace: Workspace, objects: Objects, head: str, entries: Sequence[Entry]) -> str:
    """Without anyone's edits."""
    project = _project_at(workspace, objects, head)
    facts = fold((each.data for each in entries), project.paths)
    return render("views/brain.md", project=project, facts=facts)


def _project_at(workspace: Workspace, objects: Objects, head: str) -> Project:
    path, exclude = (
        workspace.place.index / f"project-{__version__}.json",
        workspace.settings.exclude,
    )
    known = load(path, _Survey)
    if known and (known.head, known.exclude) == (head, exclude):
        return known.project
    digests = known.digests if known else {}
    project = read_project(Snapshot(workspace.repository, objects, head, exclude), digests)
    dump(path, _Survey(head, exclude, project, digests))
    return project
