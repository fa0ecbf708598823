"""What a commit takes over from the commits that it replaces or copies."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from devmem.app.workspace import Workspace
from devmem.git.history import is_ancestor
from devmem.git.objects import Objects
from devmem.records.build import SECURITY, STATIC, Build, BuildData
from devmem.render.prompt import with_prompt
from devmem.store.note_format import UnreadableNoteError

_Identity = tuple[str, str]


def builds_of(workspace: Workspace, objects: Objects, commits: Iterable[str]) -> list[Build]:
    found: list[Build] = []
    for commit in commits:
        with suppress(UnreadableNoteError):
            found += filter(None, [workspace.builds.find(objects, commit)])
    return [build for build in found if not build.data.withdrawn]


class Twins:
    """Finds the origin of a cherry-pick, or of a rewrite that no hook reported."""

    def __init__(self, workspace: Workspace, builds: Iterable[BuildData]) -> None:
        self._repository = workspace.repository
        self._commits = {_identity(data): data.commit for data in builds if data.patch_id}

    def of(self, data: BuildData) -> list[str]:
        twin = self._commits.get(_identity(data))
        # A change that was reverted and made again is a new one.
        return [twin] if twin and not is_ancestor(self._repository, twin, data.commit) else []


def joined_prompts(earlier: Iterable[Build]) -> str:
    return "\n\n".join(dict.fromkeys(each.data.prompt for each in earlier if each.data.prompt))


def is_same_change(build: Build, earlier: Sequence[Build]) -> bool:
    """The files count too: they differ if an exclusion has been added since."""
    return bool(build.data.patch_id) and [(_identity(build.data), build.data.files)] == [
        (_identity(each.data), each.data.files) for each in earlier
    ]


def carried_over(build: Build, earlier: Build) -> Build:
    """What a model wrote for the same change, moved to the new commit."""
    if earlier.data.author == STATIC:
        return build
    new = build.data
    data = replace(
        earlier.data,
        commit=new.commit,
        revision=new.revision + 1,
        date=new.date,
        by=new.by,
        branch_patch_id=new.branch_patch_id,
    )
    # Today's setting decides whether findings are public.
    is_as_public = not build.overlay and not earlier.overlay
    sections = earlier.sections | ({} if is_as_public else {SECURITY: build.sections[SECURITY]})
    overlay = build.overlay and (earlier.overlay or build.overlay)
    return with_prompt(Build(data, sections, overlay), new.prompt)


def _identity(data: BuildData) -> _Identity:
    return data.patch_id, data.message_id
