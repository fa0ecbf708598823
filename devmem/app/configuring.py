"""Reading and changing settings."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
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
from devmem.base.settings import CONNECTION_KEYS, LAST_PROVIDER, combine, globs_of, read_object
from devmem.providers.catalog import PROVIDERS
from devmem.providers.programs import find_program
from devmem.store.queue import edit_queue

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
    if workspace:
        if "provider" in values:  # commits made before the choice must not be paid for
            catch_up(workspace)
        if scope == "team":
            workspace.views.prepare()
    _bind_keys(workspace)
    is_first_choice = scope == "global" and _inherited_provider("repository") == "none"
    folder = workspace.place.dir if workspace and scope != "global" else home()
    folder.mkdir(parents=True, exist_ok=True)
    with lock(folder / "config.lock"):
        entries = read_object(file)
        globs, dropped = _globs(entries), []
        inherits = scope == "repository" and not entries.get("provider")
        is_rekeyed = inherits and not values.keys().isdisjoint(CONNECTION_KEYS)
        if is_rekeyed or "provider" in (*values, *map(normalise, unset)):
            dropped = _switch_provider(entries, scope, values.get("provider"))
        entries |= _program_of(str(values.get("provider")), entries.get("program"))
        for name in unset:
            # A misspelt key in the file can be removed too.
            entries.pop(normalise(name) if normalise(name) in entries else known_key(name), None)
        # In a file, null means unset, so that no slip can lift the limit on calls.
        entries |= {n: spelled(n, v) if v is None else v for n, v in values.items()}
        _write(file, entries, scope)
    _bind_keys(workspace, adopts=is_first_choice)
    if workspace and workspace.place.queue.exists():
        _resume(Workspace(workspace.repository))
    lifted = tuple(glob for glob in globs if glob not in _globs(entries))
    return Changed(file, dict(values), tuple(x for x in dropped if x not in values), lifted)


def _write(file: Path, entries: Mapping[str, Any], scope: Scope) -> None:
    text = json.dumps(entries, indent=2, ensure_ascii=False) + "\n"
    write_atomic(file, text, mode=0o666 if scope == "team" else 0o600, durable=True)


def _bind_keys(workspace: Workspace | None, *, adopts: bool = False) -> None:
    """A repository's key for the global provider must not follow when that one changes.

    One that was set before any provider goes to the first, if that is chosen from here.
    """
    if not (workspace and workspace.place.config.exists()):
        return
    # A file that is broken or read-only is no reason to refuse a change to another.
    with suppress(DevmemError, OSError), lock(workspace.place.dir / "config.lock"):
        entries, inherited = read_object(workspace.place.config), _inherited_provider("repository")
        owner = entries.get("provider") or entries.get(LAST_PROVIDER)
        is_free = not owner or (adopts and owner == "none" and not entries.get("provider"))
        if is_free and any(map(entries.get, CONNECTION_KEYS)):
            _write(workspace.place.config, entries | {LAST_PROVIDER: inherited}, "repository")


def _inherited_provider(scope: Scope) -> str:
    everywhere = read_object(home() / "config.json") if scope == "repository" else {}
    return str(everywhere.get("provider") or "none").lower()


def _switch_provider(entries: dict[str, Any], scope: Scope, chosen: Value) -> list[str]:
    """Forget one provider's key, model and address before another could be sent them.

    `chosen` is None for `unset`, after which any provider might come to be inherited.
    """
    inherited, last = _inherited_provider(scope), entries.pop(LAST_PROVIDER, None)
    own = str(entries.get("provider") or "").lower()
    old = (last or "none") if own == "none" else (own or last or inherited)
    if old == (chosen or inherited) or (old == "none" and (chosen or not last)):
        return []
    if chosen == "none":
        entries[LAST_PROVIDER] = old
        return []
    return [name for name in CONNECTION_KEYS if entries.pop(name, None)]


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
