"""Tools for builds and the views made from them."""

from functools import partial
from typing import Annotated

from pydantic import Field

from devmem.app.ranges import release_notes
from devmem.app.showing import find_page
from devmem.app.timeline import Entry, builds_of, fetched_among, read_timeline
from devmem.app.workspace import Workspace
from devmem.base.text import counted, one_line
from devmem.mcp.answers import answer, document, listing, quoted
from devmem.mcp.arguments import Limit, Offset, Project, current_workspace, folder_of, workspace_of
from devmem.render.changelog import changelog_page

_FETCHED = "from a fetched note, which another clone wrote and nobody reviewed"
_MOST_BUILDS = 200


def show(
    target: Annotated[
        str, Field(description="A commit, a build number, or brain, changelog or context.")
    ] = "HEAD",
    offset: Offset = 0,
    project: Project = "",
) -> str:
    """Show the build of any commit: its prompt, summary, files, risks and tests. `brain` gives
    the project's stack, layout, features and known issues. It does not read files."""
    workspace = current_workspace(project)
    page = find_page(workspace, target, None)
    remarks = [page.warning] if page.warning else []
    if page.build is None:
        return document(
            f"The {target.lower()}:", page.markdown, offset, remarks + _mixed(workspace)
        )
    origin = f", {_FETCHED}" * page.build.is_fetched
    what = "uncommitted work" if page.build.is_draft else f"commit {page.build.data.commit[:12]}"
    heading = f"The build of {what}{origin}:"
    return document(heading, page.markdown, offset, remarks)


def log(
    path: Annotated[str, Field(description="Only builds that touch this file or folder.")] = "",
    limit: Limit = 20,
    offset: Offset = 0,
    project: Project = "",
) -> str:
    """List the recorded builds on this branch, newest first. For commits from before devmem was
    installed, use `search` or `why`."""
    workspace, limit = current_workspace(project), min(limit, _MOST_BUILDS)
    entries = builds_of(workspace, path, folder_of(project))
    fetched = {each.number for each in fetched_among(workspace, entries[offset:][:limit])}
    nothing = "No builds. `search`, `why` and `show` cover commits that have none."
    return listing(
        entries, nothing, offset=offset, limit=limit, as_block=partial(_build_block, fetched)
    )


def changelog(
    range: Annotated[
        str, Field(description="A..B, or a release's tag. By default, all since the last release.")
    ] = "",
    offset: Offset = 0,
    project: Project = "",
) -> str:
    """Give grouped release notes for a range of commits. A long range is slow."""
    workspace = current_workspace(project)
    page = changelog_page(release_notes(workspace, range or None, iter))
    return document("Release notes:", page, offset, _mixed(workspace))


def context(offset: Offset = 0, project: Project = "") -> str:
    """Give an overview of the project: its brain, recent changelog and timeline. It is long, so
    use it only to get to know a project, and `search` for anything specific."""
    return show("context", offset, project)


def record(
    prompt: Annotated[str, Field(description="What the user asked for, in their words.")] = "",
    project: Project = "",
) -> str:
    """Record the uncommitted changes since the last record as a draft, with the request behind
    them. The commit that later holds the work takes that request over. Nothing is staged."""
    from devmem.app.drafts.making import record_draft

    drafted = record_draft(workspace_of(project), "agent", prompt)
    return answer([drafted.outcome], drafted.remarks)


def _build_block(fetched: set[int], entry: Entry) -> str:
    data, is_fetched = entry.data, entry.number in fetched
    what = "draft" if entry.draft else f"commit {data.commit[:12]}"
    facts = [f"build {entry.number:03}", what, data.date[:10]]
    facts += [counted(len(data.files) + data.more_files, "file"), *[_FETCHED] * is_fetched]
    return f"{one_line(' · '.join(facts))}\n{quoted(one_line(data.title))}"


def _mixed(workspace: Workspace) -> list[str]:
    """A view is folded from many builds, and its lines do not say from whose."""
    is_mixed = any(fetched_among(workspace, read_timeline(workspace).entries))
    return [f"Some of this may be {_FETCHED}. `log` marks those builds."] * is_mixed
