"""Checks the files that a team commits, as a gate for pre-commit and CI."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from devmem.base.errors import DevmemError
from devmem.base.files import read_text
from devmem.base.setting_keys import KEYS, suggestion
from devmem.base.settings import TEAM_FILE, check_layer, parse_object
from devmem.redact.secrets import redact


class Fault(Struct, frozen=True):
    file: str
    what: str
    """Names the file, and quotes no secret."""
    line: int | None = None


class Checked(Struct, frozen=True):
    files: tuple[str, ...]
    faults: tuple[Fault, ...]


def check(root: Path) -> Checked:
    file = root / TEAM_FILE
    if file.is_symlink() or (file.exists() and file.parent.is_symlink()):
        what = f"{TEAM_FILE} is behind a symbolic link, which devmem does not follow."
        return Checked((TEAM_FILE,), (Fault(TEAM_FILE, what),))
    text = read_text(file)
    if text is None:
        return Checked((), ())
    faults = [Fault(TEAM_FILE, what) for what in _setting_faults(text)]
    for secret in redact(text, TEAM_FILE).secrets:
        what = f"{TEAM_FILE}:{secret.line} holds a secret ({secret.label}). Remove and revoke it."
        faults.append(Fault(TEAM_FILE, what, secret.line))
    return Checked((TEAM_FILE,), tuple(faults))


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
