"""Finds what a user means by a target: a build, a view or a markdown file."""

import os
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from devmem.app.drafts.listing import draft_build
from devmem.app.squashes import adopt_one
from devmem.app.views import current_documents, last_documents
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.base.files import read_text
from devmem.git.history import is_ancestor, read_commits
from devmem.git.notes_ref import note_blob, note_blobs, notes_tip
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


def find_page(workspace: Workspace, target: str, cwd: Path | None) -> Page:
    """With no `cwd`, a target is never a file."""
    if _is_number(target):
        return _numbered_page(workspace, int(target))
    if target.lower() in _VIEWS:
        return _view_page(workspace, _VIEWS[target.lower()])
    file = cwd and _find_file(workspace, target, cwd)
    # `main` is a branch, though it may be a compiled program too.
    if not (file and file.suffix) and (commit := find_commit(workspace, target)):
        return _commit_page(workspace, commit)
    if file:
        return file_page(file)
    if target.upper().startswith("HEAD"):
        workspace.repository.require_head()
    kinds = "a build number, a commit, a file" if cwd else "a build number, a commit"
    raise DevmemError(f"{target!r} is not {kinds}, brain, changelog or context.")


def find_commit(workspace: Workspace, target: str) -> str | None:
    """Of a deleted branch, this clone may have a commit's note and not the commit."""
    if _is_number(target):
        return _commit_numbered(workspace, int(target))
    repository = workspace.repository
    # Agents are given citations of the second form.
    if commit := repository.resolve(target) or repository.resolve(target.removeprefix("commit/")):
        return commit
    tip = notes_tip(repository) if len(target) >= _SHORTEST_COMMIT else None
    named = [c for c in note_blobs(repository, tip) if c.startswith(target.lower())] if tip else []
    return named[0] if len(named) == 1 else None


def _find_file(workspace: Workspace, target: str, cwd: Path) -> Path | None:
    here, ours, parts = cwd / target, workspace.views.path / target, Path(target).parts
    places = [here] if ".." in parts else [ours, here] if parts == (target,) else [here, ours]
    return next(filter(os.path.isfile, places), None)  # Path raises on a name that is too long


def _view_page(workspace: Workspace, name: str) -> Page:
    if workspace.place.is_writable():
        return Page(getattr(current_documents(workspace), name))
    warning = "Git's directory is read-only, so this may lack the newest commits."
    return Page(getattr(last_documents(workspace), name), warning=warning)


def _is_number(target: str) -> bool:
    return target.isascii() and target.isdigit() and len(target) < _SHORTEST_COMMIT


def file_page(file: Path) -> Page:
    if any(FOLDER in each.parts and each.is_symlink() for each in (file, *file.parents)):
        raise DevmemError(f"{file} is behind a symbolic link, which devmem does not follow.")
    if file.stat().st_size > MAX_DOCUMENT_BYTES:
        raise DevmemError(f"{file} is over {MAX_DOCUMENT_BYTES >> 20} MB, too big to show.")
    text = read_text(file) or ""
    if "\0" in text:
        raise DevmemError(f"{file} is not UTF-8 text.")
    return Page(text if file.suffix.lower() in _MARKDOWN else fence(text, ""))


def _numbered_page(workspace: Workspace, number: int) -> Page:
    identity = _commit_numbered(workspace, number)
    draft = workspace.drafts.find(identity)
    if draft is None:
        return _commit_page(workspace, identity)
    if build := draft_build(workspace, draft):
        return Page(build_page(build, number), build, number)
    if (taker := read_numbers(workspace.place).get(draft.taken_by, number)) == number:
        raise DevmemError(f"Build index {number:03} not found in {FOLDER}/.")
    page = _numbered_page(workspace, taker)
    return replace(page, warning=f"Draft {number:03} has been committed, in this build.")


def _commit_numbered(workspace: Workspace, number: int) -> str:
    """Of the commits that have had it, the one on this branch, else the newest; else its draft."""
    numbers = read_numbers(workspace.place)
    if number not in numbers.values():
        from devmem.app.timeline import read_timeline

        numbers = {each.data.commit: each.number for each in read_timeline(workspace).entries}
    named = [commit for commit in reversed(numbers) if numbers[commit] == number]
    commits = [each.id for each in read_commits(workspace.repository, named)]
    commits = commits or list(filter(workspace.drafts.find, named))
    if not commits:
        raise DevmemError(f"Build index {number:03} not found in {FOLDER}/.")
    if len(commits) == 1:
        return commits[0]
    here = (commit for commit in commits if is_ancestor(workspace.repository, commit, "HEAD"))
    return next(here, commits[0])


def _commit_page(workspace: Workspace, commit: str) -> Page:
    warning = ""
    with Objects(workspace.repository) as objects:
        if not note_blob(objects, commit) and not is_ancestor(workspace.repository, commit, "HEAD"):
            adopt_one(workspace, commit)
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

    found = read_commits(workspace.repository, [commit])
    if not found:
        if stored:
            return stored
        raise DevmemError(f"This clone has neither commit {commit[:7]} nor a readable note on it.")
    _, change = examine(workspace, objects, found[0])
    build = stored or preview(change)
    return replace(build, data=replace(build.data, files=file_entries(change), more_files=0))
