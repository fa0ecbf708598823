"""Turns what has changed since the last draft into a commit that only devmem can see."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from stat import S_ISDIR, S_ISLNK, S_ISREG

from msgspec import Struct

from devmem.analysis.folders import NEVER_SOURCE
from devmem.app.drafts.marks import LARGEST_TEXT, abridged, common, is_most_of, joined, marks_of
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.base.globs import matcher
from devmem.git.ignoring import ignored_among
from devmem.git.objects import Objects
from devmem.git.scratch import Scratch
from devmem.git.trees import Entry
from devmem.git.uncommitted import (
    Uncommitted,
    UnfinishedOperationError,
    require_no_operation,
    uncommitted_paths,
)
from devmem.redact.secret_files import is_secret_file
from devmem.store.drafts import Draft, Marks, Seen
from devmem.store.view_folder import FOLDER

MOST_FILES, MOST_BYTES, LARGEST_FILE = 10_000, 500 << 20, 32 << 20
_EDITORS_OWN = re.compile(r"\..*\.sw[a-p]|.*~|\.#.*|#.*#|\.DS_Store")


class Gathered(Struct, frozen=True):
    before: str
    after: str
    """Trees, which are the same if there is nothing new."""
    seen: dict[str, Seen]
    left_out: dict[str, str]
    """Why, by path."""
    is_clean: bool = False


def gather(workspace: Workspace, scratch: Scratch) -> Gathered:
    repository, head = workspace.repository, workspace.repository.head()
    changed = uncommitted_paths(repository)
    paths, left_out = _readable(workspace, changed)
    after, files = scratch.read_files(head, paths)
    require_no_operation(repository)
    if repository.head() != head:
        raise UnfinishedOperationError("HEAD moved while the files were read. Try again.")
    seen = {path: Seen(changed[path].committed, files[path]) for path in files if path in changed}
    if not files:
        return Gathered(after, after, {}, left_out, is_clean=True)
    kept = workspace.drafts.read()
    last = kept.seen.get(workspace.views.key, {})
    # A file that is ignored now would pass for a deleted one, and be read once more.
    unread = {*left_out, *ignored_among(repository, last.keys() - changed.keys())}
    with Objects(scratch.repository) as objects:
        last = {
            path: each
            for path, each in last.items()
            if path not in unread and (each == seen.get(path) or _has_copy(objects, each))
        }
        earlier = _starting_points(objects, seen, last, kept.drafts)
        # What has been undone since is a change too, unless all of it was put aside.
        for path in last.keys() - seen.keys() if earlier.keys() & last.keys() else ():
            if last[path].committed == ((head and objects.resolve(f"{head}:{path}")) or ""):
                earlier[path] = last[path].entry
    return Gathered(scratch.tree(head, earlier), after, seen, left_out)


def _has_copy(objects: Objects, seen: Seen) -> bool:
    """The copy of a staged file is git's own, which `git gc` may have taken since."""
    return seen.entry is None or objects.size(seen.entry.blob) is not None


def _starting_points(
    objects: Objects, now: Mapping[str, Seen], last: Mapping[str, Seen], drafts: Sequence[Draft]
) -> dict[str, Entry | None]:
    """For the files of which some work is in a draft already. The others start from HEAD."""

    def marks(seen: Seen) -> Marks:
        blobs = (seen.committed, seen.entry.blob if seen.entry else "")
        return marks_of(*((blob and objects.read(blob, LARGEST_TEXT)) or b"" for blob in blobs))

    points = {}
    for path, seen in now.items():
        old, known = last.get(path), [each.open[path] for each in drafts if path in each.open]
        if old and old.entry == seen.entry:
            points[path] = seen.entry
        elif old and old.committed == seen.committed:
            shared = common(marks(old), marks(seen))
            if not seen.committed or shared.words or is_most_of(shared, marks(old)):
                points[path] = old.entry
        elif known:  # as after a stash or a rebase
            wanted, drafted = abridged(marks(seen)), joined(each.marks for each in known)
            if wanted.pairs and common(wanted, drafted) == wanted:
                points[path] = seen.entry
    return points


def _readable(
    workspace: Workspace, changed: dict[str, Uncommitted]
) -> tuple[dict[str, bool], dict[str, str]]:
    is_excluded = matcher([f"/{FOLDER}", *workspace.exclusions])
    paths, left_out, sizes = {}, {}, Counter[str]()
    for path in changed:
        is_new = not changed[path].committed
        if is_excluded(path) or (is_new and _is_scrap(path)):
            continue
        size, objection = _inspect(workspace.repository.root / path)
        if is_new and "\\x" in path and not size:  # as git's gateway spells such a name
            objection = "its name is not UTF-8"
        objection = objection if "\n" not in path else "its name has a line break"
        if objection:
            left_out[path] = objection
        else:
            paths[path], sizes[path] = changed[path].is_kept, size
    if len(paths) > MOST_FILES or sizes.total() > MOST_BYTES:
        weights = Counter[str]()
        for path, size in sizes.items():
            weights[path.partition("/")[0]] += size + MOST_BYTES // MOST_FILES
        raise DevmemError(
            f"A draft takes at most {MOST_FILES:,} files and {MOST_BYTES >> 20} MB, and "
            f"{len(paths):,} files with {sizes.total() >> 20:,} MB are uncommitted, mostly in "
            f"{weights.most_common(1)[0][0]}. Commit it, or add it to .gitignore."
        )
    return paths, left_out


def _is_scrap(path: str) -> bool:
    """What nobody means to commit, whether or not they have told git."""
    *folders, name = path.split("/")
    return bool(_EDITORS_OWN.fullmatch(name)) or not NEVER_SOURCE.isdisjoint(folders)


def _inspect(file: Path) -> tuple[int, str]:
    """Its size, and why it cannot be read."""
    try:
        found = file.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return 0, ""
    except OSError as error:
        return 0, f"it cannot be read ({error.strerror})"
    if S_ISLNK(found.st_mode) or S_ISDIR(found.st_mode):
        return 0, ""
    if is_secret_file(file.as_posix()):
        return 0, "such files hold secrets"
    if not (S_ISREG(found.st_mode) and os.access(file, os.R_OK)):
        return 0, "it cannot be read"
    return found.st_size, f"it is over {LARGEST_FILE >> 20} MB" * (found.st_size > LARGEST_FILE)
