"""Checks the files that a team commits, as a gate for pre-commit and CI."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from devmem.app.memory.library import Library, consult
from devmem.app.memory.refreshing import refresh
from devmem.app.memory.space import LARGEST_MEMORY_FILE, TEAM_FOLDER, Space
from devmem.base.errors import DevmemError
from devmem.base.files import read_text
from devmem.base.setting_keys import KEYS, suggestion
from devmem.base.settings import TEAM_FILE, check_layer, parse_object
from devmem.base.text import to_text
from devmem.git.repository import Repository
from devmem.memory.keys import folded
from devmem.records.memory import Shown
from devmem.redact.secrets import redact
from devmem.store.view_folder import FOLDER


class Fault(Struct, frozen=True):
    file: str
    what: str
    """Names the file, and quotes no secret."""
    line: int | None = None


class Checked(Struct, frozen=True):
    files: tuple[str, ...]
    faults: tuple[Fault, ...]
    stale: tuple[Shown, ...] = ()


def check(repository: Repository) -> Checked:
    settings = _check_settings(repository.root)
    memories = consult(Space(repository), _check_memories, refreshed=False)
    others = sorted(repository.tracked(TEAM_FOLDER).difference(memories.files))
    faults = (*settings.faults, *memories.faults, *_secrets_beside(repository.root, others))
    return Checked(settings.files + memories.files, faults, memories.stale)


def _check_memories(library: Library) -> Checked:
    space, index = library.space, library.index
    refresh(space, index, team_only=True)
    entries, faults = index.entries(kind="memory", scope="team"), list[Fault]()
    remarks = {space.cite(path): each for path, each in index.remarks().items() if not each.source}
    remarks = {file: each for file, each in remarks.items() if _is_the_teams(file)}
    for file, each in remarks.items():
        faults += (Fault(file, f"{file} {problem}.") for problem in each.problems)
        faults += (_secret(file, line, label) for line, label in each.secrets)
    files: dict[str, str] = {}
    for entry in entries:
        file = space.cite(entry.file)
        if (twin := files.setdefault(folded(entry.id), file)) != file:
            faults.append(Fault(file, f"{file} and {twin} are one file on macOS and Windows."))
    stale = tuple(each for each in library.show(entries) if each.stale)
    return Checked(tuple(sorted({*files.values(), *remarks})), tuple(faults), stale)


def _secrets_beside(root: Path, files: list[str]) -> Iterator[Fault]:
    """A README or a `.txt` there is no memory, and is committed all the same."""
    for file in files:
        path = root / file
        if path.is_file() and path.resolve() == path:  # no link is followed
            with path.open("rb") as opened:
                yield from _secrets_in(to_text(opened.read(LARGEST_MEMORY_FILE)), file)


def _is_the_teams(file: str) -> bool:
    """Where the home folder is a repository, personal memories lie in .devmemory/ too."""
    return file == FOLDER or f"{file}/".startswith(f"{TEAM_FOLDER}/")


def _secret(file: str, line: int, label: str) -> Fault:
    return Fault(file, f"{file}:{line} holds a secret ({label}). Remove and revoke it.", line)


def _secrets_in(text: str, file: str) -> list[Fault]:
    return [_secret(file, each.line, each.label) for each in redact(text, file).secrets]


def _check_settings(root: Path) -> Checked:
    file = root / TEAM_FILE
    if file.is_symlink() or (file.exists() and file.parent.is_symlink()):
        what = f"{TEAM_FILE} is behind a symbolic link, which devmem does not follow."
        return Checked((TEAM_FILE,), (Fault(TEAM_FILE, what),))
    text = read_text(file)
    if text is None:
        return Checked((), ())
    faults = [Fault(TEAM_FILE, what) for what in _setting_faults(text)]
    return Checked((TEAM_FILE,), (*faults, *_secrets_in(text, TEAM_FILE)))


def _setting_faults(text: str) -> Iterator[str]:
    """Stricter than reading the settings, which passes over what it may not use."""
    try:
        entries = parse_object(text, TEAM_FILE)
    except DevmemError as error:
        yield str(error)
        return
    for name, value in entries.items():
        if name not in KEYS:
            # No setting has so long a name, but a secret pasted in the wrong place may.
            shown = repr(name) if len(name) < 20 else repr(f"{name[:8]}…")
            yield f"{TEAM_FILE} has an unknown setting {shown}. {suggestion(name)}"
        elif "team" not in KEYS[name].scopes:
            yield f"{TEAM_FILE} sets {name}, which a repository may not. Use `devmem config set`."
        else:
            try:
                check_layer({name: value}, "team", TEAM_FILE)
            except DevmemError as error:
                yield str(error)
