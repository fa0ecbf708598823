"""Anthropic's Messages API."""

import re

import anthropic
import httpx2
from anthropic.types import OutputConfigParam

from devmem.providers.catalog import Endpoint, withheld_headers
from devmem.providers.exchange import Completion, Ending, Request, Usage, token_total

_TAKES_EFFORT = re.compile(r"claude-(opus-4-[5-9]|sonnet-4-[6-9]|[a-z]+-[5-9])")
_INPUT_COUNTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_ENDINGS: dict[str | None, Ending] = {
    None: "unstated",
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "refusal": "refused",
    "schema_enforcement_failed": "invalid",
}


def complete(endpoint: Endpoint, request: Request, http: httpx2.Client) -> Completion:
    client = anthropic.Anthropic(
        api_key=endpoint.api_key,
        base_url=endpoint.base_url,
        timeout=endpoint.timeout,  # with its default, the SDK refuses a large max_tokens
        max_retries=0,
        open_telemetry=False,
        http_client=http,
    )
    reply = client.messages.create(
        model=endpoint.model,
        max_tokens=request.max_output_tokens,
        system=request.system_with_schema() if request.plain else request.system,
        messages=[{"role": "user", "content": request.user}],
        output_config=anthropic.omit if request.plain else _output_config(endpoint, request),
        extra_headers=_headers(endpoint),
    )
    return Completion(
        "".join(block.text for block in reply.content if block.type == "text"),
        _ENDINGS.get(reply.stop_reason, "finished"),
        Usage(token_total(reply.usage, *_INPUT_COUNTS), token_total(reply.usage, "output_tokens")),
    )


def _headers(endpoint: Endpoint) -> dict[str, str | anthropic.Omit]:
    withheld = withheld_headers(endpoint, "anthropic")
    if not withheld:
        return {}
    headers: dict[str, str | anthropic.Omit] = {name.lower(): anthropic.omit for name in withheld}
    return headers | {"authorization": f"Bearer {endpoint.api_key}"}


def _output_config(endpoint: Endpoint, request: Request) -> OutputConfigParam:
    config: OutputConfigParam = {"format": {"type": "json_schema", "schema": request.schema}}
    if _TAKES_EFFORT.match(endpoint.model):
        config["effort"] = "low"
    return config
