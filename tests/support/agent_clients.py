"""Runs the real clients headless: with a HOME of their own, a dummy key and the mock as a model.

DEVMEM_TEST_CLIENTS names the folder of `claude`, `codex` and `gemini`.
"""

import json
import os
import subprocess
from pathlib import Path

from tests.support.agent_mock import AgentMock

CLIENTS = os.environ.get("DEVMEM_TEST_CLIENTS")
_KEPT = ("PATH", "GIT_CONFIG_NOSYSTEM", "DEVMEM_CACHE", "DEVMEM_HOOK_TIMEOUT_MS")
_CODEX_SETTINGS = """\
model = "gpt-5.5"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {{ plugins = false, apps = false }}
projects.{project}.trust_level = "trusted"
"""
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}


def prepare_clients(home, project):
    """Once, before devmem is connected to them."""
    for name, text in {
        ".codex/config.toml": _CODEX_SETTINGS.format(project=json.dumps(str(project))),
        ".gemini/settings.json": json.dumps(_GEMINI_SETTINGS),
    }.items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(text)


def converse(agent, home, project, prompt, *steps, closing="Done."):
    """One conversation, in which the model takes `steps`. Returns the mock, with its requests."""
    with AgentMock(steps, closing) as mock:
        (program, *words), variables = _LAUNCHERS[agent](mock.url, prompt)
        kept = {name: os.environ[name] for name in _KEPT if name in os.environ}
        done = subprocess.run(
            [Path(CLIENTS) / program, *words],
            cwd=project,
            env={**kept, "HOME": str(home), **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
    assert done.returncode == 0 and not mock.steps, (agent, done.stdout, done.stderr)
    return mock


def _claude(url, prompt):
    allowed = ("--permission-mode", "acceptEdits", "--allowedTools", "Bash,mcp__devmem")
    return ["claude", "-p", prompt, *allowed], {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_AUTOUPDATER": "1",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


def _codex(url, prompt):
    provider = f'{{name="mock", base_url="{url}/v1", env_key="MOCK_KEY", wire_api="responses"}}'
    model = ("-c", 'model_provider="mock"', "-c", f"model_providers.mock={provider}")
    # Nobody is there to approve the hooks, and the sandbox would keep `.git` read-only.
    allowed = ("-s", "danger-full-access", "--dangerously-bypass-hook-trust")
    return ["codex", "exec", *model, *allowed, prompt], {"MOCK_KEY": "dummy"}


def _gemini(url, prompt):
    return ["gemini", "-m", "gemini-3.5-flash-lite", "--approval-mode", "yolo", "-p", prompt], {
        "GEMINI_API_KEY": "dummy",
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }


_LAUNCHERS = {"claude-code": _claude, "codex": _codex, "gemini": _gemini}
