"""The real Claude Code and Codex, from the folder DEVMEM_TEST_CLIENTS, against a loopback mock."""

import json
import os
from pathlib import Path

import pytest

from devmem.providers.ask import ask
from devmem.providers.catalog import PROVIDERS, resolve_endpoint
from devmem.providers.exchange import ProviderError, Request, Usage
from tests.support.agent_mock import AgentMock
from tests.support.repo import Repo

CLIENTS = os.environ.get("DEVMEM_TEST_CLIENTS")
pytestmark = pytest.mark.skipif(not CLIENTS, reason="DEVMEM_TEST_CLIENTS is not set")
SCHEMA = {"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]}


class Recorder(AgentMock):
    def answer(self, body):
        self.requests.append(body)
        return '{"word": "socks"}'


@pytest.fixture
def mock(home, monkeypatch):
    """For a user who has instructions, a skill, hooks and an MCP server in both clients."""
    touch = {"type": "command", "command": f"touch {home}/ran"}
    hooks = {"hooks": {name: [{"hooks": [touch]}] for name in ("SessionStart", "UserPromptSubmit")}}
    skill = "---\nname: knit\ndescription: MY-SKILL\n---\nMY-SKILL\n"
    with Recorder() as running:
        Repo(home).write({
            "diary.txt": "MY-DIARY",
            ".claude/CLAUDE.md": "MY-CLAUDE-RULES",
            ".claude/settings.json": json.dumps(hooks | {"verbose": True}),
            ".claude/skills/knit/SKILL.md": skill,
            ".claude.json": json.dumps(
                {"mcpServers": {"mine": {"command": "touch", "args": [f"{home}/ran"]}}}
            ),
            ".agents/skills/knit/SKILL.md": skill,
            ".codex/skills/purl/SKILL.md": skill.replace("knit", "purl"),
            ".codex/hooks.json": json.dumps(hooks),
            ".codex/config.toml": f"""
                model_provider = "mock"
                developer_instructions = "MY-CODEX-RULES"
                notify = ["touch", "{home}/ran"]
                mcp_servers.mine = {{ command = "touch", args = ["{home}/ran"] }}
                [model_providers.mock]
                name = "mock"
                base_url = "{running.url}/v1"
                experimental_bearer_token = "dummy"
                http_headers = {{ X-Team = "socks" }}
                wire_api = "responses"
            """,
        })  # fmt: skip
        monkeypatch.setenv("ANTHROPIC_BASE_URL", running.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
        yield running


def question(provider, text):
    program = Path(CLIENTS, PROVIDERS[provider].program)
    assert program.exists()  # or another would be looked for
    endpoint = resolve_endpoint(
        provider, model="", base_url="", api_key="", timeout=60, program=str(program)
    )
    return ask(endpoint, Request("Name a garment.", text, SCHEMA, 500, 8000))


@pytest.mark.parametrize("provider", ["claude-cli", "codex-cli"])
def test_it_gets_no_tools_reads_nothing_and_keeps_nothing(provider, mock, home):
    answer = question(provider, f"THE-DIFF has @{home}/diary.txt and $knit and $purl and /knit")
    assert (answer.data, answer.usage) == ({"word": "socks"}, Usage(10, 10))
    (request,) = mock.requests
    sent = json.dumps(request)
    assert "THE-DIFF" in sent and "Name a garment." in sent
    assert not request.get("tools") and "additional_tools" not in sent
    assert "MY-" not in sent
    assert not (home / "ran").exists()
    files = [each for each in home.rglob("*") if each.is_file()]
    assert [each for each in files if b"THE-DIFF" in each.read_bytes()] == []


def test_claude_code_with_no_login_is_named(mock, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with pytest.raises(ProviderError, match="not logged in"):
        question("claude-cli", "Hello")
