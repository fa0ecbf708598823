"""Documentation as it is kept: a folder for each source, a markdown file a page, and a manifest.

The pages and their list are named after their content, so replacing the manifest is the one step
that changes a source, and a crash before it leaves the old pages whole.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from devmem.base.digests import label_for
from devmem.base.files import read_text, write_atomic
from devmem.records.docs import DocSource, Page
from devmem.store.place import dump, load

_VERSION = 1
_MANIFEST = "manifest.json"


class _Manifest(Struct, frozen=True):
    version: int
    source: DocSource


class DocFiles:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.damaged: set[Path] = set()
        self.incomplete: set[str] = set()
        """The origins of sources that have lost pages."""

    def sources(self, owners: Iterable[str]) -> list[DocSource]:
        folders = (self._root / owner / name for owner in owners for name in self._names(owner))
        found = []
        for manifest in (folder / _MANIFEST for folder in folders if folder.is_dir()):
            read = load(manifest, _Manifest)
            if read and read.version == _VERSION and self.folder(read.source) == manifest.parent:
                found.append(read.source)
                # Counting the files is cheap enough for every query. Two of them are not pages.
                if len(self._names(manifest.parent)) - 2 < read.source.pages:
                    self.incomplete.add(read.source.origin)
            elif manifest.exists():
                self.damaged.add(manifest)
        return found

    def has(self, source: DocSource) -> bool:
        return (self.folder(source) / _MANIFEST).exists()

    def pages(self, source: DocSource) -> list[Page]:
        """Without those whose file is lost, so that an update reads them again."""
        folder = self.folder(source)
        manifest = load(folder / _MANIFEST, _Manifest)
        listed = load(folder / _list_name(manifest.source), list[Page]) if manifest else None
        there = set(self._names(folder))
        pages = [page for page in listed or () if _file_name(page) in there]
        if manifest and len(pages) < manifest.source.pages:
            self.incomplete.add(source.origin)
        return pages

    def markdown(self, source: DocSource, page: Page) -> str:
        return read_text(self.folder(source) / _file_name(page)) or ""

    def save(self, source: DocSource, pages: Sequence[Page], texts: Mapping[str, str]) -> None:
        """`texts` has the markdown of the pages that changed, by location."""
        folder = self.folder(source)
        for page in pages:
            if page.location in texts:
                write_atomic(folder / _file_name(page), texts[page.location])
        dump(folder / _list_name(source), pages, durable=True)
        dump(folder / _MANIFEST, _Manifest(_VERSION, source), durable=True)
        kept = {_MANIFEST, _list_name(source), *map(_file_name, pages)}
        for name in set(self._names(folder)) - kept:
            (folder / name).unlink()
        self.incomplete.discard(source.origin)

    def remove(self, source: DocSource) -> None:
        import shutil  # slow to import, and a query has no use for it

        (self.folder(source) / _MANIFEST).unlink(missing_ok=True)
        shutil.rmtree(self.folder(source))

    def folder(self, source: DocSource) -> Path:
        return self._root / source.owner / f"{_slug(source.origin)}-{label_for(source.origin)}"

    def _names(self, folder: str | Path) -> list[str]:
        with suppress(FileNotFoundError, NotADirectoryError):
            return sorted(os.listdir(self._root / folder))  # noqa: PTH208
        return []


def _list_name(source: DocSource) -> str:
    return f"pages-{source.revision}.json"


def _file_name(page: Page) -> str:
    return f"{_slug(page.location)}-{page.digest[:12]}.md"


def _slug(location: str) -> str:
    """Short enough for any file system, in any script."""
    return "-".join(re.findall(r"[^\W_]+", location.rpartition("://")[2]))[-50:].lower() or "root"
