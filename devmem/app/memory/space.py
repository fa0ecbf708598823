"""What every memory use case starts from: the folders of the three scopes, as seen from here."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from devmem.base.digests import label_for
from devmem.base.errors import DevmemError
from devmem.base.paths import home
from devmem.base.settings import check_layer, read_object
from devmem.git.repository import NoRepositoryError, OutsideRepositoryError, Repository, discover
from devmem.records.memory import SCOPES, MemoryScope
from devmem.store.personal import forgotten
from devmem.store.projects import Projects

TEAM_FOLDER = ".devmemory/memory"
LARGEST_MEMORY_FILE = 512 << 10
_KEPT_SECONDS = 30 * 86_400


class Space:
    def __init__(self, repository: Repository | None, personal: Path | None = None) -> None:
        self.repository, self.home = repository, personal or home()
        self.find_project()
        self.root = repository.root if repository else None

    def find_project(self) -> str | None:
        self.project = Projects(self.home).find(self.repository) if self.repository else None
        return self.project

    @property
    def default_scope(self) -> MemoryScope:
        return "team" if self.root else "global"

    @property
    def cache(self) -> Path:
        """A folder for each work tree. It holds personal text, so it is not in the repository."""
        return self.home / "index" / label_for(str(self.root or ""))

    @property
    def index_file(self) -> Path:
        return self.cache / "memory.db"

    def prepare_cache(self) -> bool:
        """False where it cannot be written, as in an agent's sandbox."""
        try:
            if not self.cache.exists():
                _clear_out(self.cache.parent)
            for folder in (self.cache.parent, self.cache):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.cache / "used").touch()  # some sandboxes show only when a write is tried
        except OSError:
            return False
        return os.access(self.cache, os.W_OK)  # an owner may touch a file that is read-only

    def shelf(self, scope: MemoryScope) -> Path | None:
        """Where my own files about that scope are: memories, revisions and tombstones."""
        if scope == "global":
            return self.home / "global"
        return self.home / "projects" / self.project if self.project else None

    def folder(self, scope: MemoryScope) -> Path | None:
        if scope == "team":
            return self.root / TEAM_FOLDER if self.root else None
        shelf = self.shelf(scope)
        return shelf / "memory" if shelf else None

    def revisions(self, scope: MemoryScope) -> Path | None:
        shelf = self.shelf(scope)
        return shelf / ("team-revisions" if scope == "team" else "revisions") if shelf else None

    def folders(self) -> dict[MemoryScope, Path]:
        return {scope: folder for scope in SCOPES if (folder := self.folder(scope))}

    def tombstones(self) -> set[str]:
        shelves = filter(None, [self.shelf("global"), self.shelf("project")])
        return {digest for shelf in shelves for digest in forgotten(shelf)}

    def has_anything(self) -> bool:
        """Cheap, so that commands about history pay nothing where memory is not in use."""
        return any(map(Path.exists, self.folders().values())) or self.is_harvesting()

    def is_harvesting(self) -> bool:
        file = self.home / "config.json"
        return bool(check_layer(read_object(file), "global", file).get("harvest"))

    def writable_shelf(self, scope: MemoryScope) -> Path:
        if self.home.exists() and not os.access(self.home, os.W_OK):
            raise DevmemError(
                f"Nothing was stored: {self.home} is read-only here. From an agent's sandbox, use "
                "devmem's MCP tools, or ask to run this outside it."
            )
        if scope != "global" and not self.project:
            self.project = Projects(self.home).register(self.require_repository(f"{scope} memory"))
        shelf = self.shelf(scope) or self.home
        shelf.mkdir(mode=0o700, parents=True, exist_ok=True)
        return shelf

    def require_repository(self, what: str) -> Repository:
        if self.repository is None:
            raise DevmemError(f"{what.capitalize()} needs a git repository. Use --project DIR.")
        return self.repository

    @cached_property
    def is_excluded(self) -> Callable[[str], bool]:
        from devmem.app.workspace import Workspace  # slow to import, and seldom needed here
        from devmem.base.globs import matcher

        return matcher(Workspace(self.repository).exclusions if self.repository else ())

    def cite(self, file: str) -> str:
        """With no absolute path, where it can be helped."""
        for folder, name in self._landmarks:
            if file.startswith(folder):
                return name + file[len(folder) :].replace(os.sep, "/")
        return file

    @cached_property
    def _landmarks(self) -> list[tuple[str, str]]:
        folders = ((self.root, ""), (Path.home(), "~/"))
        return [(f"{folder}{os.sep}", name) for folder, name in folders if folder]


def _clear_out(indexes: Path) -> None:
    """Work trees come and go, and nothing tells us of that."""
    from shutil import rmtree  # slow to import, and needed once for each

    for mark in indexes.glob("*/used"):
        with suppress(OSError):
            if time.time() - mark.stat().st_mtime > _KEPT_SECONDS:
                rmtree(mark.parent)


def open_space(project: Path | None = None) -> Space:
    """Outside a repository there is only global memory. A `project` that is named must be one."""
    try:
        return Space(discover(project or Path.cwd()))
    except OutsideRepositoryError:
        if project:
            raise
        return Space(None)


def space_at(folder: Path) -> Space:
    """For a hook, to which a folder that git cannot open is simply no project."""
    try:
        return Space(discover(folder))
    except NoRepositoryError:
        return Space(None)
