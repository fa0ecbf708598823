"""The part of the user's Codex settings that says where requests go and how to log in."""

import os
import tomllib
from pathlib import Path
from typing import Any

from devmem.base.paths import folder_named
from devmem.providers.catalog import Endpoint
from devmem.providers.failures import failure

_KEPT = (
    *("model_provider", "openai_base_url", "chatgpt_base_url", "cli_auth_credentials_store"),
    *("forced_login_method", "forced_chatgpt_workspace_id"),
)


def codex_home() -> Path:
    return folder_named("CODEX_HOME", "~/.codex")


def connection(endpoint: Endpoint) -> tuple[dict[str, Any], dict[str, str]]:
    """Settings, and variables for their secrets, since anyone can read a command line."""
    file = codex_home() / "config.toml"
    try:
        stored = tomllib.loads(file.read_text(encoding="utf-8"))
    except FileNotFoundError:
        return {}, {}
    except (OSError, ValueError):
        raise failure(endpoint, "setup", f"{file} cannot be read", "Mend it") from None
    settings, variables = {name: stored[name] for name in _KEPT if name in stored}, {}
    if own := stored.get("model_providers", {}).get(stored.get("model_provider")):
        if token := own.pop("experimental_bearer_token", None):
            own["env_key"], variables["DEVMEM_CODEX_KEY"] = "DEVMEM_CODEX_KEY", token
        for number, (header, text) in enumerate(own.pop("http_headers", {}).items()):
            variable = own.setdefault("env_http_headers", {}).setdefault(
                header, f"DEVMEM_CODEX_HEADER_{number}"
            )
            variables[variable] = os.environ.get(variable, text)
        own |= {"request_max_retries": 0, "stream_max_retries": 0}  # the caller retries
        settings |= {"model_provider": "own", "model_providers": {"own": own}}
    return settings, variables
