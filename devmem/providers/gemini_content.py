"""Gemini's generateContent, on the developer API."""

import httpx2
from google.genai import types
from google.genai.client import Client, DebugConfig

from devmem.providers.catalog import Endpoint
from devmem.providers.exchange import Completion, Ending, Request, Usage, token_total

_ENDINGS: dict[types.FinishReason | None, Ending] = {
    None: "unstated",
    types.FinishReason.STOP: "finished",
    types.FinishReason.MAX_TOKENS: "cut_off",
}


def complete(endpoint: Endpoint, request: Request, http: httpx2.Client) -> Completion:
    client = Client(
        api_key=endpoint.api_key,
        # Left unsaid, variables could switch these to Vertex and to recording replies on disk.
        vertexai=False,
        debug_config=DebugConfig(client_mode=None),
        http_options=types.HttpOptions(
            base_url=endpoint.base_url,
            retry_options=types.HttpRetryOptions(attempts=1),
            httpx_client=http,
            # Never used. The one that the SDK would build fails on a proxy that it cannot speak to.
            httpx_async_client=httpx2.AsyncClient(transport=httpx2.AsyncBaseTransport()),
        ),
    )
    reply = client.models.generate_content(
        model=endpoint.model,
        contents=request.user,
        config=types.GenerateContentConfig(
            system_instruction=request.system_with_schema() if request.plain else request.system,
            response_mime_type="application/json",
            response_json_schema=None if request.plain else request.schema,
            max_output_tokens=request.max_output_tokens,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        ),
    )
    usage = Usage(
        token_total(reply.usage_metadata, "prompt_token_count"),
        token_total(reply.usage_metadata, "candidates_token_count", "thoughts_token_count"),
    )
    if not reply.candidates:
        return Completion("", "refused" if reply.prompt_feedback else "finished", usage)
    ending = _ENDINGS.get(reply.candidates[0].finish_reason, "refused")
    return Completion(reply.text or "", ending, usage)
