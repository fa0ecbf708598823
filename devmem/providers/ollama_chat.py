"""Ollama's native chat API. Its OpenAI-compatible route cuts long prompts without a word."""

import httpx2
import msgspec

from devmem.providers.catalog import Endpoint
from devmem.providers.exchange import Completion, Ending, Request, Usage

_ENDINGS: dict[str, Ending] = {"": "unstated", "length": "cut_off"}


class _Message(msgspec.Struct):
    content: str = ""


class _Reply(msgspec.Struct):
    message: _Message
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0


def complete(endpoint: Endpoint, request: Request, http: httpx2.Client) -> Completion:
    system = request.system_with_schema() if request.plain else request.system
    body = {
        "model": endpoint.model,
        "messages": [
            {"role": "system", "content": system},
            {"role": "user", "content": request.user},
        ],
        "stream": False,
        "format": "json" if request.plain else request.schema,
        # Fail rather than drop the start of the prompt, where the instructions are.
        "truncate": False,
        "shift": False,
        "options": {
            "num_ctx": request.context_tokens,
            "num_predict": request.max_output_tokens,
            "temperature": 0,
        },
    }
    if not request.plain:
        body["think"] = False
    headers = {"Authorization": f"Bearer {endpoint.api_key}"} if endpoint.api_key else {}
    response = http.post(f"{endpoint.base_url}/api/chat", json=body, headers=headers)
    reply = msgspec.convert(response.json(), _Reply)
    usage = Usage(reply.prompt_eval_count, reply.eval_count)
    return Completion(reply.message.content, _ENDINGS.get(reply.done_reason, "finished"), usage)
