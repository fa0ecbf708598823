"""Finds what a user means by a target: a build, a view or a markdown file."""

import os
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from devmem.app.views import current_documents
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.base.files import read_text
from devmem.git.history import is_ancestor, read_commits
from devmem.git.objects import Objects
from devmem.records.build import Build
from devmem.render.build_page import build_page
from devmem.render.markdown import fence
from devmem.store.note_format import UnreadableNoteError
from devmem.store.numbers import read_numbers
from devmem.store.view_folder import FOLDER

MAX_DOCUMENT_BYTES = 10 << 20
_VIEWS = {"brain": "brain", "changelog": "changelog", "log": "changelog", "context": "context"}
_MARKDOWN = ("", ".md", ".markdown", ".mdx", ".mdc", ".txt")
_SHORTEST_COMMIT = 7


class Page(Struct, frozen=True):
    markdown: str
    build: Build | None = None
    number: int | None = None
    warning: str = ""


def find_page(workspace: Workspace, target: str, cwd: Path) -> Page:
    if target.isascii() and target.isdigit() and len(target) < _SHORTEST_COMMIT:
        return _commit_page(workspace, _commit_numbered(workspace, int(target)))
    if target.lower() in _VIEWS:
        return Page(getattr(current_documents(workspace), _VIEWS[target.lower()]))
    views = [workspace.views.path / target] if Path(target).name == target else []
    for file in (*views, cwd / target):
        if os.path.isfile(file):  # noqa: PTH113 (Path raises on a name that is too long)
            return file_page(file)
    if commit := workspace.repository.resolve(target):
        return _commit_page(workspace, commit)
    if target.upper().startswith("HEAD"):
        workspace.repository.require_head()
    raise DevmemError(
        f"{target!r} is not a build number, a commit, a file, brain, changelog or context."
    )


def file_page(file: Path) -> Page:
    if any(FOLDER in each.parts and each.is_symlink() for each in (file, *file.parents)):
        raise DevmemError(f"{file} is behind a symbolic link, which devmem does not follow.")
    if file.stat().st_size > MAX_DOCUMENT_BYTES:
        raise DevmemError(f"{file} is over {MAX_DOCUMENT_BYTES >> 20} MB, too big to show.")
    text = read_text(file) or ""
    if "\0" in text:
        raise DevmemError(f"{file} is not UTF-8 text.")
    return Page(text if file.suffix.lower() in _MARKDOWN else fence(text, ""))


def _commit_numbered(workspace: Workspace, number: int) -> str:
    """Of the commits that have had this number, the one on this branch, else the newest."""
    numbers = read_numbers(workspace.place)
    if number not in numbers.values():
        from devmem.app.timeline import read_timeline

        numbers = {each.data.commit: each.number for each in read_timeline(workspace).entries}
    commits = [commit for commit in reversed(numbers) if numbers[commit] == number]
    commits = [each.id for each in read_commits(workspace.repository, commits)]
    if not commits:
        raise DevmemError(f"Build index {number:03} not found in {FOLDER}/.")
    if len(commits) == 1:
        return commits[0]
    here = (commit for commit in commits if is_ancestor(workspace.repository, commit, "HEAD"))
    return next(here, commits[0])


def _commit_page(workspace: Workspace, commit: str) -> Page:
    warning = ""
    with Objects(workspace.repository) as objects:
        try:
            build = workspace.builds.find(objects, commit)
        except UnreadableNoteError as error:
            build, warning = None, f"{error} This is a static build, made now."
        if build and build.data.withdrawn:
            raise DevmemError(f"The build of {commit[:7]} was withdrawn.")
        number = read_numbers(workspace.place).get(commit) if build else None
        if build is None or build.data.more_files:
            build = _from_commit(workspace, objects, commit, build)
    return Page(build_page(build, number), build, number, warning)


def _from_commit(
    workspace: Workspace, objects: Objects, commit: str, stored: Build | None
) -> Build:
    """A build made now, or the stored one with the files that its note had no room for."""
    from devmem.app.static_build import examine, preview
    from devmem.pipeline.compose import file_entries

    _, change = examine(workspace, objects, read_commits(workspace.repository, [commit])[0])
    build = stored or preview(change)
    return replace(build, data=replace(build.data, files=file_entries(change), more_files=0))
