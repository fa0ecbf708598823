"""A pull-request description: the facts of a range's net change, in its commits' words."""

from msgspec import Struct
from msgspec.structs import replace

from devmem.app.brief_range import find_span
from devmem.app.brief_words import read_steps, without_local_paths
from devmem.app.memory.about_code import about_change
from devmem.app.static_build import examine
from devmem.app.workspace import Workspace
from devmem.git.objects import Objects
from devmem.pipeline.brief_page import brief_page
from devmem.pipeline.results import analyse
from devmem.pipeline.story import tell
from devmem.records.build import FileStatus


class Commit(Struct, frozen=True):
    commit: str
    title: str


class File(Struct, frozen=True):
    path: str
    status: FileStatus


class Brief(Struct, frozen=True):
    title: str
    base: str | None
    named_base: str
    tip: str
    commits: list[Commit]
    """Oldest first, without merges, fixups and what was undone again."""
    files: list[File]
    has_reason: bool
    markdown: str


def write_brief(workspace: Workspace, revisions: str | None) -> Brief:
    span = find_span(workspace.repository, revisions)
    with Objects(workspace.repository) as objects:
        snapshot, change = examine(workspace, objects, span.as_one_commit())
        story = tell(read_steps(workspace, snapshot, span, change), change)
    # That a file is often fixed helps its author, but says nothing about this change.
    precedents = tuple(each for each in change.precedents if each.kind != "fixes")
    change = replace(change, precedents=precedents)
    results = analyse(change, "")
    memories, with_findings = (
        about_change(workspace.repository, change),
        workspace.settings.share_findings,
    )
    page = brief_page(story, change, results, memories, with_findings=with_findings)
    return Brief(
        title=story.title,
        base=span.base,
        named_base=span.named_base,
        tip=span.tip,
        commits=[Commit(step.commit, step.message.subject) for step in story.steps],
        files=[File(file.path, file.status) for file in change.files],
        has_reason=bool(story.quotations or results.summary.reasons or story.closes),
        markdown=without_local_paths(page, workspace.repository.root),
    )


def privately_prompted(workspace: Workspace, brief: Brief) -> str | None:
    """The newest commit with a captured prompt. Not in the brief, which may be published."""
    commits = [brief.tip, *(each.commit for each in reversed(brief.commits))]
    return next(filter(workspace.builds.prompts.of, commits), None)
