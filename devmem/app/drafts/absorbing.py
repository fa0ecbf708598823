"""Which drafts a commit takes in. Its text says so: work that was thrown away is in no commit."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from devmem.app.drafts.marks import LARGEST_TEXT, common, is_most_of, joined, marks_of
from devmem.app.workspace import Workspace
from devmem.git.history import RawCommit
from devmem.git.objects import Objects
from devmem.git.repository import Repository
from devmem.git.trees import diff_trees
from devmem.records.change import Change
from devmem.store.drafts import Draft, Marks, Work

# With this many new names in common, one file is evidence enough.
_TELLING_WORDS = 3
_MOST_NEW_FILES = 200


class Taken(Struct, frozen=True):
    draft: Draft
    paths: frozenset[str]
    """Those of which nothing is left to commit."""

    @property
    def is_whole(self) -> bool:
        return self.paths >= self.draft.open.keys()


def changed_blobs(
    repository: Repository, before: str | None, after: str
) -> tuple[dict[str, str], dict[str, str]]:
    """Old and new, by path. Asked file by file, git would read a large folder again for each."""
    deltas = diff_trees(repository, before, after, similar=False)
    olds = {each.old.path: each.old.blob for each in deltas if each.old}
    return olds, {each.new.path: each.new.blob for each in deltas if each.new}


def work_on(objects: Objects, old: str | None, new: str | None) -> Work:
    """What became of a file between two blobs."""
    texts = [objects.read(blob, LARGEST_TEXT) if blob else b"" for blob in (old, new)]
    marks = Marks() if texts[0] is None or texts[1] is None else marks_of(texts[0], texts[1])
    return Work(new or "", marks, is_new=not old)


def taken_by(
    workspace: Workspace, objects: Objects, commit: RawCommit, change: Change
) -> list[Taken]:
    """Oldest first."""
    drafts = [each for each in workspace.drafts.read().drafts if each.open]
    if not drafts or change.merge:
        return []
    drafted = {path for each in drafts for path in each.open}
    added = [file for file in change.files if file.status == "added"][:_MOST_NEW_FILES]
    touched = [file for file in change.files if drafted & {file.path, file.old_path}]
    olds, news = changed_blobs(workspace.repository, next(iter(commit.parents), None), commit.id)
    done: dict[str, Work] = {}
    for file in added + touched:
        if file.path not in done:
            work = work_on(objects, olds.get(file.old_path or file.path), news.get(file.path))
            done |= dict.fromkeys({file.path, file.old_path or file.path}, work)
    return list(filter(None, (_part_of(draft, done) for draft in drafts)))


def settle(workspace: Workspace, taken: Mapping[str, Sequence[Taken]]) -> None:
    """By commit, once its build is stored. Needs the builds lock."""
    if not any(taken.values()):
        return
    with workspace.drafts.edit() as kept:
        drafts = {each.id: each for each in kept.drafts}
        for commit, parts in taken.items():
            for part in (each for each in parts if each.draft.id in drafts):
                draft = drafts[part.draft.id]
                draft.open = {path: draft.open[path] for path in draft.open.keys() - part.paths}
                draft.taken_by = commit


def _part_of(draft: Draft, done: Mapping[str, Work]) -> Taken | None:
    found = {path: x for path, work in draft.open.items() if (x := _counterpart(path, work, done))}
    shared = {path: common(draft.open[path].marks, found[path].marks) for path in found}
    same = {path for path in found if found[path].blob == draft.open[path].blob}
    most = {path for path in found if is_most_of(shared[path], draft.open[path].marks)}
    everything, ours = joined(shared.values()), joined(each.marks for each in draft.open.values())
    is_taken = (
        any(ours == Marks() or draft.open[path].marks != Marks() for path in same)
        or is_most_of(everything, ours)
        or any(len(shared[path].words) >= _TELLING_WORDS for path in most)
        # A part of it, as by `git add -p`, and little else.
        or any(len(x.words) > len(found[path].marks.words) * 2 / 3 for path, x in shared.items())
    )
    # A picture has nothing to be known by, and goes with the rest.
    unknowable = (path for path in found if draft.open[path].marks == Marks())
    return Taken(draft, frozenset(same.union(most, unknowable))) if is_taken else None


def _counterpart(path: str, work: Work, done: Mapping[str, Work]) -> Work | None:
    if path in done or not work.is_new:
        return done.get(path)
    # A new file may have been renamed since.
    new = (x for x in done.values() if x.is_new and x.marks.pairs and work.marks.pairs)
    return next(
        (x for x in new if len(x.marks.pairs & work.marks.pairs) * 2 > len(work.marks.pairs)), None
    )
