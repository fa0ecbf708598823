"""Another tool's file. Changes are made in memory, and saved for all files or for none."""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from devmem.base.errors import DevmemError
from devmem.base.files import write_atomic
from devmem.base.paths import home
from devmem.store.place import dump, load

_BOM, _WHOLE = "\ufeff", ""
FoundEmpty = dict[str, dict[str, str]]
"""By path: the folders, files, objects and lists that were there, empty, before devmem used them.

Whatever else is left empty by a removal was made by devmem, and goes. So no copy of anyone's
settings is kept, and a teammate can remove what someone else has committed.
"""


class SettingsFile:
    def __init__(self, path: Path, root: Path | None) -> None:
        """`root` is the work tree that `path` is in, whose links cannot be trusted."""
        self.path, self.target = path, Path(os.path.realpath(path))
        if root and not _is_within(self.target, root.resolve()):
            raise DevmemError(f"{path} is behind a symbolic link that leads out of the work tree.")
        if os.path.lexists(path) and not path.is_file():
            raise DevmemError(f"{path} is not a file, nor a link to one.")
        self.before = path.read_bytes() if path.exists() else None
        # A client may later put its keys into a file of the user's that we have made.
        self.mode = 0o666 if root else 0o600
        text = (self.before or b"").decode(errors="surrogateescape")
        self._bom, self.text = _BOM * text.startswith(_BOM), text.removeprefix(_BOM)
        self.found_empty = _read_found_empty().get(str(self.target), {})
        if self.before is not None and not self.text.strip():
            self.found_empty[_WHOLE] = self.text

    @property
    def after(self) -> bytes | None:
        text = self.text if self.text.strip() else self.found_empty.get(_WHOLE)
        if text is None and self.path.is_symlink():
            text = "{}\n" if self.path.suffix == ".json" else ""
        return None if text is None else (self._bom + text).encode(errors="surrogateescape")

    @contextmanager
    def parsing(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, RecursionError) as error:
            raise DevmemError(f"{self.path} does not parse: {error}.") from None


def save(files: Sequence[SettingsFile]) -> None:
    found = _read_found_empty()
    with ExitStack() as undo:
        for file in files:
            if file.before is not None and not os.access(file.target, os.W_OK):
                raise DevmemError(f"{file.path} is read-only.")
            nearest = next(folder for folder in file.target.parents if folder.exists())
            if not any(nearest.iterdir()):
                found[str(nearest)] = {}
            _write(file.target, file.after, file.mode, found)
            undo.callback(_write, file.target, file.before, file.mode, found)
            found.pop(str(file.target), None)
            if file.found_empty and file.text.strip():
                found[str(file.target)] = file.found_empty
        if found:
            dump(_record(), found)
        else:
            _record().unlink(missing_ok=True)
        undo.pop_all()


def _write(path: Path, content: bytes | None, new_mode: int, found: FoundEmpty) -> None:
    if content is None:
        path.unlink()
        for folder in path.parents:
            if folder == Path.home().resolve() or any(folder.iterdir()):
                break
            if found.pop(str(folder), None) is not None:
                break
            folder.rmdir()
    elif path.exists():
        mode = stat.S_IMODE(path.stat().st_mode)
        write_atomic(path, content, mode=mode, durable=True)
        path.chmod(mode)  # the umask may have taken some of it
    else:
        write_atomic(path, content, mode=new_mode, durable=True)


def _is_within(target: Path, root: Path) -> bool:
    if not target.is_relative_to(root):
        return False
    return ".git" not in (part.lower() for part in target.relative_to(root).parts)


def _record() -> Path:
    return home() / "found-empty.json"


def _read_found_empty() -> FoundEmpty:
    return load(_record(), FoundEmpty) or {}
