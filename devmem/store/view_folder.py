"""`.devmemory/` in a work tree. It may come from a clone, so nothing in it is trusted."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from devmem.base.errors import DevmemError
from devmem.base.files import read_text, write_atomic
from devmem.git.repository import Repository
from devmem.store.edits import Edit, apply_edits, find_edits, to_lines
from devmem.store.place import Place, dump, load

FOLDER = ".devmemory"
BRAIN, CHANGELOG = "project-brain.md", "changelog.md"
TIMELINE, CONTEXT = "timeline.json", "FULL_PROJECT_CONTEXT.md"
_IGNORE = "# Views are made again from the notes.\n*\n!/memory/\n!/memory/**\n!/team.json\n"


class _Written(Struct, frozen=True):
    """What we last put in an editable view."""

    generated: str
    text: str
    edits: list[Edit]
    replacing: str | None = None
    """What the file held before, until we know that it has been replaced."""


class ViewFolder:
    """Whoever writes holds `place.views_lock`."""

    def __init__(self, repository: Repository, place: Place) -> None:
        self._repository, self._place = repository, place
        self.path = repository.root / FOLDER
        linked = repository.git_dir.parent.name == "worktrees"
        self.key = f"worktree-{repository.git_dir.name}" if linked else "main"

    def names(self) -> set[str]:
        return {file.name for file in self.path.glob("*")}

    def read(self, name: str) -> str | None:
        file = self.path / name
        return None if self.path.is_symlink() or file.is_symlink() else read_text(file)

    def prepare(self) -> None:
        if self.path.is_symlink() or self.path.is_file():
            raise DevmemError(f"{self.path} is not a plain folder, so devmem will not write there.")
        if not (self.path / ".gitignore").exists():
            self.write(".gitignore", _IGNORE)

    def write(self, name: str, content: str | bytes) -> None:
        if self._is_ours(name):
            write_atomic(self.path / name, content)

    def remove(self, name: str) -> None:
        if self._is_ours(name):
            (self.path / name).unlink(missing_ok=True)

    def remove_views(self) -> None:
        for name in self.names():
            if name in (BRAIN, CHANGELOG, TIMELINE, CONTEXT, ".gitignore") or is_build_file(name):
                self.remove(name)
        with suppress(OSError):
            self.path.rmdir()

    def write_editable(self, name: str, generated: str) -> tuple[str, list[Edit]]:
        """Write `generated` with a person's edits. Returns the result and the edits in it."""
        current = self.read(name) if self._is_ours(name) else None
        text, shown = apply_edits(generated, self._keep_edits(name, current))
        written = _Written(generated, text, shown)
        if current != text and self._is_ours(name):
            # If we die between the two writes, the old text must not be taken for an edit.
            dump(self._written_path(name), _Written(generated, text, shown, current))
            self.write(name, text)
        if written != self._written(name):
            dump(self._written_path(name), written)
        return text, shown

    def _keep_edits(self, name: str, current: str | None) -> list[Edit]:
        path = self._place.edits / f"{name}.json"
        edits, written = load(path, list[Edit]) or [], self._written(name)
        if not current or not current.strip() or (written and current == written.replacing):
            return edits
        if written is None:
            # With nothing to compare it to we cannot tell what was edited, so we keep all of it.
            write_atomic(self._place.edits / self.key / f"found-{name}", current)
        elif to_lines(current) != to_lines(written.text):
            unseen = [edit for edit in edits if edit not in written.edits]
            edits = list(dict.fromkeys([*unseen, *find_edits(written.generated, current)]))
            dump(path, edits, durable=True)
        return edits

    def _written(self, name: str) -> _Written | None:
        return load(self._written_path(name), _Written)

    def _written_path(self, name: str) -> Path:
        return self._place.edits / self.key / f"{name}.json"

    def _is_ours(self, name: str) -> bool:
        """Recording never changes a tracked file, nor anything behind a link."""
        return not self.path.is_symlink() and f"{FOLDER}/{name}" not in self._tracked

    @cached_property
    def _tracked(self) -> set[str]:
        return self._repository.tracked(FOLDER)


def is_build_file(name: str) -> bool:
    return name.startswith("build-") and name.endswith(".md") and name[6:9].isdigit()
