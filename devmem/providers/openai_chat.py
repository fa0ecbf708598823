"""Chat completions, for OpenAI and the services that copy its API."""

import re
from typing import Any

import httpx2
import openai

from devmem.providers.catalog import Endpoint, withheld_headers
from devmem.providers.exchange import Completion, Ending, Request, Usage, token_total

_REASONS_BY_DEFAULT = re.compile(r"(openai/)?(gpt-([5-9]|oss)|o\d)")
_ENDINGS: dict[str | None, Ending] = {
    None: "unstated",
    "": "unstated",
    "length": "cut_off",
    "content_filter": "refused",
    "error": "interrupted",
    "insufficient_system_resource": "interrupted",
}


def complete(endpoint: Endpoint, request: Request, http: httpx2.Client) -> Completion:
    client = openai.OpenAI(
        api_key=endpoint.api_key or "unused",  # the SDK insists on one
        base_url=endpoint.base_url,
        max_retries=0,
        http_client=http,
    )
    reply = client.chat.completions.create(
        model=endpoint.model, extra_headers=_headers(endpoint), **_parameters(endpoint, request)
    )
    usage = Usage(
        token_total(reply.usage, "prompt_tokens"), token_total(reply.usage, "completion_tokens")
    )
    if not reply.choices:
        return Completion("", "finished", usage)
    choice = reply.choices[0]
    ending = "refused" if choice.message.refusal else _ENDINGS.get(choice.finish_reason, "finished")
    return Completion(_text(choice.message.content), ending, usage)


def _headers(endpoint: Endpoint) -> dict[str, str | openai.Omit]:
    withheld = withheld_headers(endpoint, "openai")
    if not withheld:
        return {}
    headers: dict[str, str | openai.Omit] = {name.lower(): openai.omit for name in withheld}
    headers["authorization"] = f"Bearer {endpoint.api_key}" if endpoint.api_key else openai.omit
    return headers


def _parameters(endpoint: Endpoint, request: Request) -> dict[str, Any]:
    provider = endpoint.provider
    takes_schema = not request.plain and provider != "deepseek"
    system = request.system if takes_schema else request.system_with_schema()
    # OpenAI's reasoning models refuse the old name, and some other servers ignore the new one.
    limit = "max_completion_tokens" if provider == "openai" else "max_tokens"
    parameters: dict[str, Any] = {
        "messages": [
            {"role": "system", "content": system},
            {"role": "user", "content": request.user},
        ],
        limit: request.max_output_tokens,
        "response_format": {"type": "json_object"},
    }
    if takes_schema:
        parameters["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": True, "schema": request.schema},
        }
    if request.plain:
        return parameters
    # Reasoning is paid for and counts against the output limit.
    if provider != "custom" and _REASONS_BY_DEFAULT.match(endpoint.model):
        parameters["reasoning_effort"] = "low"
    if provider == "deepseek":
        parameters["extra_body"] = {"thinking": {"type": "disabled"}}
    if provider == "openrouter":  # or a back end may drop the schema
        parameters["extra_body"] = {"provider": {"require_parameters": True}}
    return parameters


def _text(content: str | list[dict[str, str]] | None) -> str:
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content or () if part["type"] == "text")
