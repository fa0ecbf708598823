"""Codex as a plain model, on the user's own login."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from devmem.providers.catalog import Endpoint
from devmem.providers.client_failures import completion_of
from devmem.providers.client_run import run_client
from devmem.providers.codex_connection import codex_home, connection
from devmem.providers.exchange import Completion, Request, Usage

_OPTIONS = (
    *("exec", "--json", "--ephemeral", "--ignore-user-config", "--ignore-rules"),
    *("--skip-git-repo-check", "--sandbox", "read-only"),
)
_FEATURES_OFF = (
    *("shell_tool", "unified_exec", "shell_snapshot", "view_image", "image_generation"),
    *("browser_use", "computer_use", "multi_agent", "goals", "sleep_tool", "tool_suggest"),
    *("apps", "plugins", "hooks", "memories", "daemon_auto_start", "unbounded_connection_retries"),
)
# As settings, not as --disable, which fails on a feature that this version does not have.
_SETTINGS = {
    "features": dict.fromkeys(_FEATURES_OFF, False),
    "tools": {"experimental_request_user_input": {"enabled": False}},
    "web_search": "disabled",
    "approval_policy": "never",
    "project_doc_max_bytes": 0,
    "include_environment_context": False,
    "include_permissions_instructions": False,
    "history": {"persistence": "none"},
    "analytics": {"enabled": False},
    "check_for_update_on_startup": False,
    "model_reasoning_effort": "low",
}
# Codex's own catalogue gives each model tools that no setting removes. This entry gives none.
_MODEL = {
    "display_name": "devmem",
    "shell_type": "disabled",
    "experimental_supported_tools": [],
    "supported_reasoning_levels": [],
    "visibility": "list",
    "supported_in_api": True,
    "priority": 1,
    "support_verbosity": False,
    "truncation_policy": {"mode": "tokens", "limit": 10_000},
}


class _Part(msgspec.Struct):
    type: str = ""
    text: str = ""
    message: str = ""


class _Event(msgspec.Struct):
    type: str
    item: _Part = msgspec.field(default_factory=_Part)
    error: _Part = msgspec.field(default_factory=_Part)
    message: str = ""
    usage: Usage = Usage()


def complete(endpoint: Endpoint, request: Request, folder: Path) -> Completion:
    schema, catalogue = folder / "schema.json", folder / "models.json"
    schema.write_text(json.dumps(request.schema))
    model = _MODEL | {"slug": endpoint.model, "base_instructions": request.system}
    catalogue.write_text(json.dumps({"models": [model]}))
    settings, variables = connection(endpoint)
    settings |= _SETTINGS | {"model_catalog_json": str(catalogue), "skills": _no_skills()}
    arguments = [*_OPTIONS, f"--model={endpoint.model}", "--output-schema", str(schema)]
    arguments += [word for key in settings for word in ("-c", f"{key}={_toml(settings[key])}")]
    output = run_client(endpoint, folder, [*arguments, "-"], variables, request.user)
    events = list(_events(output.stdout))
    done = [each for each in events if each.type == "turn.completed"]
    if done:
        texts = [each.item.text for each in events if each.item.type == "agent_message"]
    else:
        texts = [text for each in events if (text := each.error.message or each.message)]
    text = "".join(texts[-1:]) if events else output.stdout
    usage, failed = done[-1].usage if done else Usage(), bool(events and not done)
    return completion_of(endpoint, output, text, usage, failed=failed, login="codex login")


def _no_skills() -> dict[str, Any]:
    """Each by its path, or `$name` in a diff would put that skill in the request."""
    folders = (codex_home() / "skills", Path.home() / ".agents/skills")
    # Not `**`, which would miss a skill that is a link to a folder.
    patterns = [f"{'*/' * depth}SKILL.md" for depth in range(1, 5)]
    files = [file for folder in folders for each in patterns for file in folder.glob(each)]
    off = [{"path": str(file), "enabled": False} for file in files]
    return {"include_instructions": False, "bundled": {"enabled": False}, "config": off}


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(key)}={_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False)


def _events(stdout: str) -> Iterator[_Event]:
    for line in stdout.split("\n"):
        with suppress(msgspec.DecodeError):
            yield msgspec.json.decode(line, type=_Event)
