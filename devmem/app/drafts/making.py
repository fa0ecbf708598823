"""Records uncommitted work as a draft, through the same pipeline as a commit."""

from datetime import datetime
from itertools import takewhile
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from devmem.analysis.message import parse_message
from devmem.app.catch_up import turn_after_catching_up
from devmem.app.drafts.absorbing import changed_blobs, work_on
from devmem.app.drafts.gathering import Gathered, gather
from devmem.app.drafts.listing import current_drafts, prune_copies
from devmem.app.drafts.marks import abridged, common
from devmem.app.prompts import checked_prompt
from devmem.app.static_build import composed, examine_draft
from devmem.app.workspace import Workspace
from devmem.base.locks import lock
from devmem.base.phrases import listed
from devmem.base.text import counted, one_line
from devmem.git.history import RawCommit
from devmem.git.objects import Objects
from devmem.git.repository import Repository
from devmem.git.scratch import Scratch
from devmem.git.trees import diff_trees
from devmem.git.uncommitted import require_no_operation
from devmem.pipeline.agents.summary import analyse, headline
from devmem.pipeline.fitting import is_worth_a_call
from devmem.records.build import Build
from devmem.records.change import Change
from devmem.render.prompt import with_prompt
from devmem.store.drafts import Draft, DraftList, Work
from devmem.store.numbers import assign_numbers, read_numbers
from devmem.store.queue import ModelJob, edit_queue
from devmem.store.view_folder import ViewFolder

Asker = Literal["user", "agent", "watcher"]
MOST_DRAFTS = 300
_MOST_WAITING, _TITLE_LENGTH = 3, 72


class Drafted(Struct, frozen=True):
    action: Literal["recorded", "prompted", "unchanged", "refused", "clean"]
    left_out: dict[str, str]
    build: Build | None = None
    number: int | None = None
    awaiting_model: bool = False

    @property
    def outcome(self) -> str:
        if self.action == "clean":
            return "Nothing to record: there are no uncommitted changes."
        if self.action == "refused":
            return "Nothing to record: no change since the last draft, which keeps its own prompt."
        if self.build is None:
            return "Nothing to record: no change since the last draft."
        if self.action == "prompted":
            return f"No change since draft {self.number:03}, which now has that prompt."
        files = counted(len(self.build.data.files) + self.build.data.more_files, "file")
        return f"Recorded {files} as draft {self.number:03}."

    @property
    def remarks(self) -> list[str]:
        return [f"{path} is left out: {why}." for path, why in self.left_out.items()]


def record_draft(
    workspace: Workspace, asker: Asker, prompt: str = "", *, static: bool = False
) -> Drafted:
    """An agent's prompt is as private as one that was captured."""
    prompt = checked_prompt(prompt)
    require_no_operation(workspace.repository)
    with turn_after_catching_up(workspace):
        scratch = Scratch(workspace.repository, workspace.place.drafts)
        scratch.prepare()
        gathered = gather(workspace, scratch)
        drafted = Drafted("unchanged", gathered.left_out)
        if gathered.before != gathered.after:
            drafted = _record(workspace, scratch, gathered, asker, prompt, static=static)
        elif gathered.is_clean:
            drafted = replace(drafted, action="clean")
        if prompt and not gathered.is_clean:
            drafted = _give_prompt(workspace, drafted, asker, prompt)
        with lock(workspace.place.builds_lock), workspace.drafts.edit() as kept:
            keys = _work_tree_keys(workspace.repository)  # a removed one's copies go
            kept.seen = {key: seen for key, seen in kept.seen.items() if key in keys}
            kept.seen[workspace.views.key] = gathered.seen
            _drop_oldest(kept)
        prune_copies(workspace)
    return drafted


def _record(
    workspace: Workspace,
    scratch: Scratch,
    gathered: Gathered,
    asker: Asker,
    prompt: str,
    *,
    static: bool,
) -> Drafted:
    place, public = workspace.place, prompt * (asker == "user")
    commit = _commit(workspace, scratch, gathered, public)
    with Objects(scratch.repository) as objects:
        _, change = examine_draft(workspace, scratch.repository, objects, commit)
        work = _work_in(scratch.repository, objects, commit, change, gathered)
    if not change.files or (asker == "watcher" and not work):
        return Drafted("unchanged", gathered.left_out)
    if change.events and not public:
        title = one_line(headline(change, analyse(change)).removesuffix("."), _TITLE_LENGTH)
        commit = replace(commit, message=title)
        change = replace(change, message=parse_message(title))
    draft = Draft(commit.id, workspace.views.key, work, public, bool(public), asker == "watcher")
    build = composed(workspace, change, public)
    wants_model = workspace.settings.provider != "none" and is_worth_a_call(change) and not static
    with lock(place.builds_lock):
        number = assign_numbers(place, {draft.id: None})[draft.id]
        with workspace.drafts.edit() as kept:
            workspace.drafts.save_build(build)
            kept.drafts.append(draft)
        if wants_model:
            _queue(workspace, commit)
    return Drafted("recorded", gathered.left_out, build, number, wants_model)


def _commit(workspace: Workspace, scratch: Scratch, gathered: Gathered, prompt: str) -> RawCommit:
    deltas = diff_trees(scratch.repository, gathered.before, gathered.after, similar=False)
    names = dict.fromkeys(each.path.rpartition("/")[2] for each in deltas)
    title = one_line(prompt.partition("\n")[0], _TITLE_LENGTH) or f"Work on {listed(names, 2)}"
    now = datetime.now().astimezone()
    # The same change may be drafted again within a second, and is then another draft.
    base = scratch.commit(gathered.before, now.isoformat())
    author = workspace.repository.git.ask("config", "user.name") or ""
    identity = scratch.commit(gathered.after, title, base)
    return RawCommit(identity, (base,), author, "", now.isoformat(timespec="seconds"), title)


def _work_in(
    repository: Repository, objects: Objects, commit: RawCommit, change: Change, gathered: Gathered
) -> dict[str, Work]:
    """Only what a commit could show: what it undoes of earlier drafts, no commit will."""
    work, head = {}, repository.head()
    olds, news = changed_blobs(repository, commit.parents[0], commit.id)
    committed, uncommitted = changed_blobs(repository, head, commit.id) if head else ({}, news)
    for file in (file for file in change.files if file.path in gathered.seen):
        name, new = file.old_path or file.path, news.get(file.path)
        is_back = not file.old_path and file.path not in uncommitted
        step = work_on(objects, olds.get(name), new)
        whole = work_on(objects, committed.get(name, new if is_back else None), new)
        work[file.path] = replace(whole, marks=abridged(common(step.marks, whole.marks)))
    return work


def _give_prompt(workspace: Workspace, drafted: Drafted, asker: Asker, prompt: str) -> Drafted:
    """To the newest draft, and to those before it that the watcher was quicker to make."""
    current = current_drafts(workspace)
    if drafted.build:  # whether or not it is listed
        chosen = [drafted.build.data.commit]
    elif current and (asker == "agent" or not current[0].has_prompt):
        chosen = [current[0].id]
    else:
        return replace(drafted, action="refused")
    earlier = (each for each in current if each.id != chosen[0])
    chosen += [x.id for x in takewhile(lambda x: x.by_watcher and not x.has_prompt, earlier)]
    prompts = workspace.builds.prompts
    with lock(workspace.place.builds_lock), workspace.drafts.edit() as kept:
        for draft in (each for each in kept.drafts if each.id in chosen):
            draft.has_prompt, build = True, workspace.drafts.build(draft)
            if asker == "agent":
                every = list(dict.fromkeys([*prompts.own(draft.id).prompts, prompt]))
                prompts.attach(draft.id, every, is_shared=workspace.settings.share_prompts)
            elif build:
                draft.prompt = prompt
                workspace.drafts.save_build(with_prompt(build, prompt))
    if drafted.build:
        return drafted
    number = read_numbers(workspace.place).get(chosen[0])
    return replace(
        drafted, action="prompted", build=workspace.drafts.build(current[0]), number=number
    )


def _queue(workspace: Workspace, commit: RawCommit) -> None:
    """While the model is away, old drafts must not pile up and spend tomorrow's calls."""
    repository = workspace.repository
    with edit_queue(workspace.place) as queue:
        job = ModelJob(str(repository.root), str(repository.git_dir), draft=commit)
        queue.to_enrich[commit.id] = job
        waiting = sorted((j.draft.date, key) for key, j in queue.to_enrich.items() if j.draft)
        for _, identity in waiting[:-_MOST_WAITING]:
            del queue.to_enrich[identity]


def _work_tree_keys(repository: Repository) -> set[str]:
    root, common_dir = repository.root, repository.common_dir
    return {ViewFolder(Repository(root, x, common_dir)).key for x in repository.heads().values()}


def _drop_oldest(kept: DraftList) -> None:
    """Never one with a prompt that no commit has yet."""
    spare = [each.id for each in kept.drafts if each.taken_by or not each.has_prompt]
    going = set(spare[:-MOST_DRAFTS])
    kept.drafts = [each for each in kept.drafts if each.id not in going]
