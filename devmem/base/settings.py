"""Reading and combining the global, repository and team settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from devmem.base.errors import DevmemError
from devmem.base.files import read_text
from devmem.base.setting_keys import KEYS, Scope, Value, nearest_key, normalise, suggestion

TEAM_FILE = ".devmemory/team.json"
CONNECTION_KEYS = ("model", "base_url", "api_key", "program")
# Whose a file's connection keys are, while it names no provider. `none`: they await the first.
LAST_PROVIDER = "last_provider"

Layer = Mapping[str, Value]


class Settings(Struct, frozen=True):
    provider: str = "none"
    model: str = ""
    base_url: str = ""
    api_key: str = ""
    program: str = ""
    max_calls: int | None = 100
    max_output_tokens: int = 4000
    context_tokens: int | None = None
    timeout: int | None = None
    small_model: bool | None = None
    exclude: tuple[str, ...] = ()
    providers: tuple[str, ...] | None = None
    share_findings: bool = False
    share: bool = True
    remote: str = "origin"
    sync_timeout: int = 20
    share_prompts: bool = False
    harvest: bool = False
    cooldown: int = 15
    semantic: bool = False
    semantic_model: str = ""
    qdrant_url: str = ""
    qdrant_api_key: str = ""
    qdrant_collection: str = "devmem-docs"


def parse_object(text: str, source: object) -> dict[str, Any]:
    """A settings file's entries, unchecked."""
    if not text.strip():
        return {}
    import json  # its errors name the line

    try:
        entries = json.loads(text.rstrip())
    except json.JSONDecodeError as error:
        raise DevmemError(
            f"{source} is not valid JSON (line {error.lineno}: {error.msg}). Mend or delete it."
        ) from None
    except RecursionError:
        entries = None
    if not isinstance(entries, dict):
        raise DevmemError(f"{source} must hold a JSON object. Mend or delete it.")
    return {normalise(name): value for name, value in entries.items()}


def read_object(path: Path) -> dict[str, Any]:
    return parse_object(read_text(path) or "", path)


def check_layer(entries: Mapping[str, Any], scope: Scope, source: object) -> Layer:
    layer: dict[str, Value] = {}
    for name, raw in entries.items():
        key = KEYS.get(name)
        if raw is None:
            continue
        if name == LAST_PROVIDER:
            layer[name] = str(raw)
            continue
        # A teammate's newer devmem may know more keys. But passing over a misspelt `exclude`
        # would leak what it was meant to hide.
        if key is None and (scope != "team" or nearest_key(name, scope)):
            raise DevmemError(f"{source} has an unknown setting {name!r}. {suggestion(name)}")
        if key is None or scope not in key.scopes:
            continue
        try:
            layer[name] = key.parse(raw)
        except ValueError as expected:
            raise DevmemError(f"In {source}, {name} must be {expected}.") from None
    return layer


def provider_of(entries: Mapping[str, Any]) -> str:
    return str(entries.get("provider") or "").strip().lower()


def owner_of(entries: Mapping[str, Any]) -> str:
    """The only provider that may be given a file's connection keys. Empty if any may."""
    named = provider_of(entries)
    return str(entries.get(LAST_PROVIDER) or named) if named in ("", "none") else named


def combine(layers: Mapping[Scope, Layer]) -> Settings:
    everywhere, here, team = layers["global"], layers["repository"], layers["team"]
    provider = here.get("provider") or everywhere.get("provider") or "none"
    if provider == "none":  # show what is kept for the return, and of one provider only
        provider = here.get(LAST_PROVIDER) or everywhere.get(LAST_PROVIDER) or provider
    values: dict[str, Any] = {}
    for layer in (everywhere, here):
        unfit = (LAST_PROVIDER, *(() if owner_of(layer) in ("", provider) else CONNECTION_KEYS))
        values |= {name: value for name, value in layer.items() if name not in unfit}
    values["exclude"] = tuple(
        dict.fromkeys(glob for layer in layers.values() for glob in globs_of(layer))
    )
    values["providers"] = team.get("providers")
    for name in ("share", "share_findings"):
        # Whoever says no, the person or the team, wins.
        if name in team:
            values[name] = team[name] and values.get(name, True)
    return Settings(**values)


def as_if_chosen(layers: Mapping[Scope, Layer], provider: str) -> Settings:
    """With the key, model and address that are kept for it, and no other provider's."""
    here = layers["repository"]
    is_its_own = owner_of(here) in ("", "none", provider)
    kept = {name: here[name] for name in here if is_its_own or name not in CONNECTION_KEYS}
    return combine({**layers, "repository": {**kept, "provider": provider}})


def globs_of(layer: Layer) -> tuple[str, ...]:
    globs = layer.get("exclude")
    return globs if isinstance(globs, tuple) else ()
