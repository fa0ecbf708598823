import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from devmem.providers.catalog import PROVIDERS
from devmem.providers.exchange import Answer, Usage
from tests.support.model_server import HTTP_PROVIDERS, Reply, example

MESSAGES = [{"role": "system", "content": "Describe it."}, {"role": "user", "content": "The diff."}]


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("provider", HTTP_PROVIDERS)
def test_one_request_brings_data_and_usage(call, server, schema, provider, plain):
    answer = call(provider, plain=plain)
    (sent,) = server.requests
    assert answer == Answer({"title": "example title"}, Usage(len(sent.prompt) // 4, 6))
    assert sent.key == "stored-key"
    assert sent.prompt.startswith("Describe it.") and sent.prompt.endswith("The diff.")
    assert sent.schema == (None if plain or provider == "deepseek" else schema)
    assert sent.wanted_schema == schema


@pytest.mark.parametrize(
    ("provider", "rest"),
    [
        ("openai", {"max_completion_tokens": 500, "reasoning_effort": "low"}),
        ("groq", {"max_tokens": 500, "reasoning_effort": "low"}),
        ("together", {"max_tokens": 500, "reasoning_effort": "low"}),
        ("custom", {"max_tokens": 500}),
        (
            "openrouter",
            {
                "max_tokens": 500,
                "reasoning_effort": "low",
                "provider": {"require_parameters": True},
            },
        ),
    ],
)
def test_chat_completions_request(call, server, schema, provider, rest):
    call(provider)
    assert server.requests[0].path == "/v1/chat/completions"
    assert server.requests[0].body == {
        "model": PROVIDERS[provider].default_model or "local",
        "messages": MESSAGES,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": True, "schema": schema},
        },
        **rest,
    }


def test_deepseek_uses_json_mode_without_thinking(call, server):
    call("deepseek")
    assert server.requests[0].body["response_format"] == {"type": "json_object"}
    assert server.requests[0].body["thinking"] == {"type": "disabled"}


def test_anthropic_request(call, server, schema):
    call("anthropic", max_output_tokens=64_000)
    assert server.requests[0].path == "/v1/messages"
    assert server.requests[0].body == {
        "model": "claude-haiku-5-5",
        "max_tokens": 64_000,
        "system": "Describe it.",
        "messages": MESSAGES[1:],
        "output_config": {"effort": "low", "format": {"type": "json_schema", "schema": schema}},
    }


def test_gemini_request(call, server, schema):
    call("gemini")
    assert server.requests[0].path == "/v1/models/gemini-3.5-flash-lite:generateContent"
    assert server.requests[0].body["generationConfig"] == {
        "maxOutputTokens": 500,
        "responseMimeType": "application/json",
        "responseJsonSchema": schema,
    }


@pytest.mark.parametrize("plain", [False, True])
def test_ollama_is_told_the_context_size_and_not_to_truncate(call, server, plain):
    call("ollama", plain=plain)
    body = server.requests[0].body
    assert body["options"] == {"num_ctx": 4096, "num_predict": 500, "temperature": 0}
    assert (body["truncate"], body["shift"], body["stream"]) == (False, False, False)


@pytest.mark.parametrize(
    ("provider", "model"), [("anthropic", "claude-haiku-4-5"), ("openai", "gpt-4o-mini")]
)
def test_effort_is_not_sent_to_a_model_without_it(call, server, provider, model):
    call(provider, model=model)
    assert "effort" not in str(server.requests[0].body)


@pytest.mark.parametrize(
    ("provider", "rest"),
    [
        ("openai", {"max_completion_tokens", "response_format"}),
        ("openrouter", {"max_tokens", "response_format"}),
        ("deepseek", {"max_tokens", "response_format"}),
        ("anthropic", {"max_tokens", "system"}),
        ("ollama", {"stream", "format", "truncate", "shift", "options"}),
    ],
)
def test_plain_leaves_out_optional_parameters(call, server, provider, rest):
    call(provider, plain=True)
    assert set(server.requests[0].body) == {"model", "messages", *rest}


@pytest.mark.parametrize(
    "content",
    ['{"title": "t"}', [{"type": "thinking"}, {"type": "text", "text": '{"title": "t"}'}]],
)
def test_a_minimal_server_is_understood(call, server, content):
    body = {"choices": [{"message": {"content": content}}]}
    server.respond = lambda _: Reply(body=body, headers={"Content-Type": "text/plain"})
    assert call("custom") == Answer({"title": "t"}, Usage())


def test_anthropic_thinking_is_skipped_and_cached_input_counted(call, server):
    blocks = [{"type": "thinking", "thinking": '{"title": 1}'}, {"type": "text", "text": "{}"}]
    usage = {"input_tokens": 3, "cache_read_input_tokens": 40, "output_tokens": 5}
    server.respond = lambda _: Reply(body={"content": blocks, "usage": usage})
    assert call("anthropic") == Answer({}, Usage(43, 5))


def test_gemini_thoughts_are_skipped_but_counted(call, server):
    parts = [{"text": '{"title": 1}', "thought": True}, {"text": "{}"}]
    usage = {"promptTokenCount": 3, "candidatesTokenCount": 5, "thoughtsTokenCount": 40}
    body = {"candidates": [{"content": {"parts": parts}}], "usageMetadata": usage}
    server.respond = lambda _: Reply(body=body)
    assert call("gemini") == Answer({}, Usage(3, 45))


def test_a_path_that_is_not_utf8_can_be_sent(call, server):
    call("openai", user="caf\udce9.py and 日本.py")
    assert server.requests[0].prompt.endswith("caf?.py and 日本.py")


def test_calls_can_run_side_by_side(call, server):
    together = Barrier(3, timeout=20)
    server.respond = lambda _: Reply(f'{{"n": {together.wait()}}}')
    with ThreadPoolExecutor(3) as pool:
        assert {answer.data["n"] for answer in pool.map(call, ["custom"] * 3)} == {0, 1, 2}
    assert server.max_concurrent == 3


@pytest.mark.parametrize(("provider", "sdks"), [("ollama", ""), ("groq", "openai")])
def test_only_the_needed_sdk_is_imported(server, provider, sdks):
    script = f"""
import sys
from devmem.providers.catalog import Endpoint
assert "httpx2" not in sys.modules
from devmem.providers.ask import Request, ask
endpoint = Endpoint({provider!r}, "m", {server.base_url(provider)!r}, "k", 20)
ask(endpoint, Request("s", "u", {{}}, 9, 99))
print(*(name for name in ("openai", "anthropic", "google.genai") if name in sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == sdks


def test_example_fills_references_choices_and_recursion():
    node = {
        "type": "object",
        "properties": {
            "kind": {"enum": ["fix", "feature"]},
            "line": {"anyOf": [{"type": "null"}, {"type": "integer", "minimum": 3}]},
            "tags": {"type": "array", "items": {"type": ["null", "string"]}},
            "children": {"type": "array", "items": {"$ref": "#/$defs/Node"}},
        },
    }
    filled = example({"$ref": "#/$defs/Node", "$defs": {"Node": node}})
    assert filled == {"kind": "fix", "line": 3, "tags": ["example tags"], "children": []}
