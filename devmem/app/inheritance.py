"""What a commit takes over from the commits that it replaces or copies."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from devmem.analysis.snapshot import Snapshot
from devmem.app.model_text import load_text, save_text, written_build
from devmem.app.workspace import Workspace
from devmem.records.build import SECURITY, STATIC, Build
from devmem.records.change import Change
from devmem.render.prompt import with_prompt


def joined_prompts(earlier: Iterable[str]) -> str:
    prompts = list(filter(None, earlier))
    # One that was folded before holds the others' prompts already.
    wanted = (
        one
        for one in prompts
        if not any(f"\n\n{one}\n\n" in f"\n\n{other}\n\n" for other in prompts if other != one)
    )
    return "\n\n".join(dict.fromkeys(wanted))


def public_prompt(workspace: Workspace, earlier: Iterable[str], commits: Iterable[str]) -> str:
    """For a note: the `earlier` prompts, and those captured for `commits` to be shared."""
    prompt = joined_prompts(earlier)
    for each in workspace.builds.prompts.shared(
        commits if workspace.settings.share_prompts else ()
    ):
        if f"\n\n{each}\n\n" not in f"\n\n{prompt}\n\n":
            prompt = f"{prompt}\n\n{each}".lstrip("\n")
    return prompt


def reprompted(build: Build, prompt: str) -> Build:
    """Its next revision, which differs only in the prompt."""
    data = replace(build.data, revision=build.data.revision + 1)
    return with_prompt(replace(build, data=data), prompt)


def folded_sources(workspace: Workspace, earlier: Sequence[Build]) -> tuple[str, ...]:
    """An amended commit is no source: what was amended away is meant to go."""
    folds, sources = workspace.builds.folds, list[str]()
    for each in earlier:
        sources += [*folds.sources(each.data.commit), *[each.data.commit] * (len(earlier) > 1)]
    return tuple(dict.fromkeys(sources))


def is_same_change(build: Build, earlier: Sequence[Build]) -> bool:
    """Patch and message. The files count too: they differ if an exclusion has been added since."""
    new, old = build.data, earlier[0].data if len(earlier) == 1 else None
    if old is None or not new.is_copy_of(old):
        return False
    return old.withdrawn or (new.patch_id, new.files) == (old.patch_id, old.files)


def carried_over(
    workspace: Workspace, snapshot: Snapshot, change: Change, build: Build, earlier: Build
) -> Build:
    """What a model wrote for the same change, moved to the new commit."""
    if earlier.data.author == STATIC:
        return build
    # Where we have the answers, the rest is made again: it may tell of a private branch.
    if text := load_text(workspace.place, earlier.data.commit):
        save_text(workspace.place, build.data.commit, text)
        return written_build(workspace, snapshot, change, build.data, text)
    return copied_over(build, earlier)


def copied_over(build: Build, earlier: Build) -> Build:
    new, old = build.data, earlier.data
    data = replace(
        new,
        revision=new.revision + 1,
        author=old.author,
        summary=old.summary,
        changelog=old.changelog,
        brain=old.brain,
    )
    # Today's setting decides whether findings are public.
    is_as_public = not build.overlay and not earlier.overlay and not earlier.is_fetched
    sections = earlier.sections | ({} if is_as_public else {SECURITY: build.sections[SECURITY]})
    overlay = build.overlay and (earlier.overlay or build.overlay)
    return with_prompt(Build(data, sections, overlay), new.prompt)
