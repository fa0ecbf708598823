"""One commit's tree, without its excluded paths."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

from devmem.analysis.code.imports import ImportResolver
from devmem.analysis.kinds import classifier
from devmem.analysis.manifests.read import read_manifest
from devmem.base.errors import DevmemError
from devmem.base.globs import matcher
from devmem.base.settings import TEAM_FILE, check_layer, globs_of, parse_object
from devmem.base.text import to_text
from devmem.git.objects import Objects
from devmem.git.repository import Repository
from devmem.git.trees import SUBMODULE, SYMLINK, list_tree
from devmem.records.change import FileKind
from devmem.records.project import Manifest
from devmem.redact.secrets import redact

MAX_FILE_BYTES = 1 << 20


class Snapshot:
    def __init__(
        self, repository: Repository, objects: Objects, commit: str, exclude: Iterable[str]
    ) -> None:
        self.repository, self.objects, self.commit = repository, objects, commit
        objects.survey(commit)
        self.entries = list_tree(repository, commit)
        self.is_excluded = matcher([*exclude, *self._team_exclusions()])
        self.entries = {
            path: entry for path, entry in self.entries.items() if not self.is_excluded(path)
        }
        self._manifests: dict[str, Manifest | None] = {}

    def content(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        """Not redacted. Empty for what is absent, too big or not a plain file."""
        entry = self.entries.get(path)
        if entry is None or entry.mode in (SUBMODULE, SYMLINK):
            return b""
        return self.objects.read(entry.blob, limit) or b""

    def redacted_text(self, path: str) -> str:
        return redact(to_text(self.content(path)), path).text

    def manifest(self, path: str) -> Manifest | None:
        if path not in self._manifests:
            text = self.redacted_text(path)
            self._manifests[path] = read_manifest(path, text) if text else None
        return self._manifests[path]

    @cached_property
    def kind(self) -> Callable[[str], FileKind]:
        return classifier(to_text(self.content(".gitattributes")))

    @cached_property
    def resolver(self) -> ImportResolver:
        return self.resolver_with(())

    def resolver_with(self, former_paths: Iterable[str]) -> ImportResolver:
        go_modules = {
            path.rpartition("/")[0]: manifest.name
            for path in self.entries
            if path.rpartition("/")[2] == "go.mod" and (manifest := self.manifest(path))
        }
        return ImportResolver([*self.entries, *former_paths], go_modules)

    def _team_exclusions(self) -> tuple[str, ...]:
        """They hold for this commit even when the work tree has moved to another branch."""
        # A broken file in history cannot be mended, so there the work tree's copy decides.
        with suppress(DevmemError):
            entries = parse_object(to_text(self.content(TEAM_FILE)), TEAM_FILE)
            return globs_of(check_layer(entries, "team", TEAM_FILE))
        return ()
