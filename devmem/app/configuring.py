"""Reading and changing settings."""

import json
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from devmem.app.catch_up import catch_up, has_model_work, wake
from devmem.app.failures import set_failure
from devmem.app.meaning import prepare_model
from devmem.app.workspace import SCOPES, Workspace, read_layers, settings_file
from devmem.base.errors import DevmemError, UsageError
from devmem.base.files import write_atomic
from devmem.base.locks import lock
from devmem.base.paths import home
from devmem.base.setting_keys import KEYS, Scope, Value, known_key, normalise, spelled
from devmem.base.settings import (
    CONNECTION_KEYS,
    LAST_PROVIDER,
    combine,
    globs_of,
    owner_of,
    provider_of,
    read_object,
)
from devmem.providers.catalog import PROVIDERS
from devmem.providers.programs import find_program
from devmem.store.queue import edit_queue

_NOBODY = ("", "none")
_FLAGS = {"global": "--global", "team": "--team", "repository": "neither --global nor --team"}


class Setting(Struct, frozen=True):
    name: str
    value: Value
    sources: tuple[Scope, ...]
    """Empty for a default."""


class Changed(Struct, frozen=True):
    file: Path
    values: dict[str, Value]
    dropped: tuple[str, ...]
    """They belonged to the previous provider."""
    lifted: tuple[str, ...]
    """Globs that this file excluded, and no longer does."""


def list_settings(workspace: Workspace | None, scope: Scope | None) -> list[Setting]:
    """Those in force, or those that one scope sets."""
    layers = read_layers(workspace)
    if scope:
        return [
            Setting(name, value, (scope,)) for name, value in layers[scope].items() if name in KEYS
        ]
    settings = combine(layers)

    def sources(name: str) -> tuple[Scope, ...]:
        having = (each for each in SCOPES if name in layers[each])
        # Another provider's key or model is not in use.
        value, is_bound = getattr(settings, name), name in CONNECTION_KEYS
        return tuple(each for each in having if not is_bound or layers[each][name] == value)

    return [Setting(name, getattr(settings, name), sources(name)) for name in KEYS]


def parse_setting(name: str, words: Sequence[str], scope: Scope) -> tuple[str, Value]:
    name = known_key(name)
    key = KEYS[name]
    if scope not in key.scopes:
        where = " or ".join(_FLAGS[each] for each in key.scopes)
        raise UsageError(f"{name} cannot be a {scope} setting. Set it with {where}.")
    if len(words) > 1 and not key.many:
        raise UsageError(f"{name} takes one value.")
    try:
        return name, key.parse(words if key.many else words[0])
    except ValueError as expected:
        raise UsageError(f"{name} must be {expected}.") from None


def change_settings(
    workspace: Workspace | None,
    scope: Scope,
    values: Mapping[str, Value],
    unset: Sequence[str] = (),
) -> Changed:
    file = settings_file(workspace, scope)
    if file is None:
        raise DevmemError("This is not a git repository. Use --global, or -C.")
    if values.get("semantic"):
        prepare_model(workspace.repository if workspace and scope != "global" else None)
    names = {*values, *map(normalise, unset)}
    if workspace:
        if "provider" in names:  # commits made before the choice must not be paid for
            catch_up(workspace)
        if scope == "team":
            workspace.views.prepare()
    is_connecting = scope != "team" and not names.isdisjoint(("provider", *CONNECTION_KEYS))
    if is_connecting:
        _bind_keys(workspace)
    with _lock(workspace, scope):
        old = read_object(file)
        # A misspelt key in the file can be removed too.
        gone = {normalise(name) if normalise(name) in old else known_key(name) for name in unset}
        entries = {name: value for name, value in old.items() if name not in gone}
        # In a file, null means unset, so that no slip can lift the limit on calls.
        entries |= {n: spelled(n, v) if v is None else v for n, v in values.items()}
        dropped = _keep_one_owner(workspace, scope, old, entries, values) if is_connecting else ()
        entries |= _program_of(str(values.get("provider")), entries.get("program"))
        _write(file, entries, scope)
    if is_connecting:
        _bind_keys(workspace, is_first_choice=scope == "global" and provider_of(old) in _NOBODY)
    if workspace and workspace.place.queue.exists():
        _resume(Workspace(workspace.repository))
    lifted = tuple(glob for glob in _globs(old) if glob not in _globs(entries))
    return Changed(file, dict(values), dropped, lifted)


def _lock(workspace: Workspace | None, scope: Scope) -> AbstractContextManager[None]:
    folder = workspace.place.dir if workspace and scope != "global" else home()
    folder.mkdir(parents=True, exist_ok=True)
    return lock(folder / "config.lock")


def _write(file: Path, entries: Mapping[str, Any], scope: Scope) -> None:
    text = json.dumps(entries, indent=2, ensure_ascii=False) + "\n"
    target = file if scope == "team" else file.resolve()  # my own may be a link to my dotfiles
    write_atomic(target, text, mode=0o666 if scope == "team" else 0o600, durable=True)


def _keep_one_owner(
    workspace: Workspace | None,
    scope: Scope,
    old: Mapping[str, Any],
    entries: dict[str, Any],
    values: Mapping[str, Value],
) -> tuple[str, ...]:
    """A file holds one provider's key, model and address. Gives those that had to make room."""
    named = provider_of(entries)
    owner = owner_of(old) if _connection(old) else named
    is_chosen = "provider" in values or named != provider_of(old)
    is_typed, provider = bool(_connection(values)), named
    if not named and (is_typed or (is_chosen and scope == "repository")):
        provider = _other_provider(workspace, scope)
    dropped: tuple[str, ...] = ()
    if provider not in _NOBODY and (is_chosen or is_typed):
        if owner not in ("", provider) and not (owner == "none" and is_chosen):
            dropped = tuple(name for name in _connection(entries) if name not in values)
        owner = provider
    for name in (*dropped, LAST_PROVIDER):
        entries.pop(name, None)
    if owner and named in _NOBODY and _connection(entries):
        entries[LAST_PROVIDER] = owner
    return dropped


def _bind_keys(workspace: Workspace | None, *, is_first_choice: bool = False) -> None:
    """A key that serves the other file's provider must not follow when that one changes."""
    for scope in SCOPES[:2] if workspace else ():
        file = settings_file(workspace, scope)
        # A file that is broken or read-only is no reason to refuse a change to another.
        with suppress(DevmemError, OSError):
            if not (file and file.exists()):
                continue
            with _lock(workspace, scope):
                entries, provider = read_object(file), _other_provider(workspace, scope)
                free = _NOBODY if is_first_choice and not provider_of(entries) else ("",)
                # Other repositories may be using a global key, so it cannot be made to wait.
                is_served = scope == "repository" or provider != "none"
                if is_served and owner_of(entries) in free and _connection(entries):
                    _write(file, {**entries, LAST_PROVIDER: provider}, scope)


def _other_provider(workspace: Workspace | None, scope: Scope) -> str:
    """The global one for the repository's file, and the repository's for the global file."""
    file = settings_file(workspace, "repository" if scope == "global" else "global")
    return (file and provider_of(read_object(file))) or "none"


def _connection(entries: Mapping[str, Any]) -> list[str]:
    return [name for name in CONNECTION_KEYS if entries.get(name)]


def _globs(entries: Mapping[str, Any]) -> tuple[str, ...]:
    with suppress(ValueError):
        return globs_of({"exclude": KEYS["exclude"].parse(entries.get("exclude"))})
    return ()


def _program_of(provider: str, stored: object) -> dict[str, str]:
    """Looked for now, in the user's shell, since a desktop git client's PATH will not have it."""
    name = PROVIDERS[provider].program if provider in PROVIDERS else ""
    found = name and find_program(str(stored or name))
    return {"program": found} if found else {}


def _resume(workspace: Workspace) -> None:
    with suppress(DevmemError), edit_queue(workspace.place) as queue:
        queue.retry_everything()
        if workspace.settings.provider == "none":
            queue.to_enrich = {}
    if not queue.to_enrich:
        set_failure(workspace.place, "model", None)
    if has_model_work(workspace.place) or queue.to_record:
        wake(workspace)
