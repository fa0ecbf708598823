"""What every use case starts from: one work tree, its stores and its settings."""

from functools import cached_property
from pathlib import Path

from devmem.base.errors import DevmemError
from devmem.base.paths import home
from devmem.base.setting_keys import Scope
from devmem.base.settings import TEAM_FILE, Layer, Settings, check_layer, combine, read_object
from devmem.git.repository import Repository, discover
from devmem.store.builds import Builds
from devmem.store.place import Place
from devmem.store.usage import Allowance
from devmem.store.view_folder import ViewFolder

SCOPES: tuple[Scope, ...] = ("global", "repository", "team")


class Workspace:
    """Reads its settings once. Make a new one to see later changes."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.place = Place(repository.common_dir)
        self.builds = Builds(repository, self.place)
        self.views = ViewFolder(repository, self.place)

    @cached_property
    def layers(self) -> dict[Scope, Layer]:
        return read_layers(self)

    @cached_property
    def settings(self) -> Settings:
        return combine(self.layers)

    @property
    def allowance(self) -> Allowance:
        shared = "max_calls" not in self.layers["repository"]
        return Allowance(str(self.place.dir.resolve()), self.settings.max_calls, shared)


def open_workspace(start: Path) -> Workspace:
    """Fails at once on bad settings, so that no command half works."""
    workspace = Workspace(discover(start))
    workspace.settings  # noqa: B018
    return workspace


def settings_file(workspace: Workspace | None, scope: Scope) -> Path | None:
    if scope == "global":
        return home() / "config.json"
    if workspace is None:
        return None
    if scope == "repository":
        return workspace.place.config
    file = workspace.repository.root / TEAM_FILE
    if file.exists() and (file.is_symlink() or file.parent.is_symlink()):
        raise DevmemError(f"{file} is behind a symbolic link, which devmem does not follow.")
    return file


def read_layers(workspace: Workspace | None) -> dict[Scope, Layer]:
    files = {scope: settings_file(workspace, scope) for scope in SCOPES}
    return {
        scope: check_layer(read_object(file), scope, file) if file else {}
        for scope, file in files.items()
    }
