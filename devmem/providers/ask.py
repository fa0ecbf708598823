"""One question to a model, in one request or one run of a client. The caller limits and retries."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
from msgspec.structs import replace

from devmem.providers import claude_cli, codex_cli
from devmem.providers.catalog import Endpoint
from devmem.providers.exchange import Answer, Completion, Ending, ErrorKind, Request
from devmem.providers.extract import Unfinished, find_object
from devmem.providers.failures import CHECK_URL, OTHER_MODEL, TRY_LATER, failure
from devmem.providers.transport import GuardedTransport

_RAISE_LIMIT = "Run `devmem config set max_output_tokens N` with a larger number"
_BAD_ENDINGS: dict[Ending, tuple[ErrorKind, str, str]] = {
    "cut_off": ("cut_off", "the answer was cut off at the output limit", _RAISE_LIMIT),
    "refused": ("bad_answer", "the model declined to answer", OTHER_MODEL),
    "invalid": ("bad_answer", "the answer holds no complete JSON object", OTHER_MODEL),
    "interrupted": ("transient", "the server stopped in the middle of the answer", TRY_LATER),
}


def ask(endpoint: Endpoint, request: Request) -> Answer:
    """The model's JSON object, not yet checked against the schema, or a `ProviderError`."""
    completion = _complete(endpoint, request)
    ending = completion.ending
    if ending in ("finished", "unstated"):
        try:
            data = find_object(completion.text, request.schema.get("properties", ()))
        except Unfinished:
            ending = "cut_off" if ending == "unstated" else "invalid"
        else:
            if data is not None:
                return Answer(data, completion.usage)
            ending = "invalid"
    kind, cause, advice = _BAD_ENDINGS[ending]
    if ending == "invalid" and not completion.text.strip():
        cause = "the answer is empty"
    raise failure(endpoint, kind, cause, advice, status=200, usage=completion.usage)


def _complete(endpoint: Endpoint, request: Request) -> Completion:
    request = replace(request, system=_encodable(request.system), user=_encodable(request.user))
    if endpoint.program:
        run = claude_cli.complete if endpoint.provider == "claude-cli" else codex_cli.complete
        with TemporaryDirectory(prefix="devmem-", ignore_cleanup_errors=True) as folder:
            return run(endpoint, request, Path(folder))
    complete = _adapter(endpoint.provider)
    transport = GuardedTransport(endpoint)
    try:
        with httpx2.Client(transport=transport) as http:
            return complete(endpoint, request, http)
    except Exception as error:
        name = type(error).__name__  # an SDK's message may quote the reply or the key
    if transport.error:
        raise transport.error from None
    if transport.status is None:
        cause = f"the request could not be built ({name})"
        raise failure(endpoint, "setup", cause, "Check the model, base_url and api_key settings")
    cause = f"the reply is not in this provider's format ({name})"
    raise failure(endpoint, "bad_answer", cause, CHECK_URL, status=transport.status)


def _adapter(provider: str) -> Callable[[Endpoint, Request, httpx2.Client], Completion]:
    """Each SDK takes up to two seconds to import, so only the one in use is."""
    if provider == "anthropic":
        from devmem.providers.anthropic_messages import complete
    elif provider == "gemini":
        from devmem.providers.gemini_content import complete
    elif provider == "ollama":
        from devmem.providers.ollama_chat import complete
    else:
        from devmem.providers.openai_chat import complete
    return complete


def _encodable(text: str) -> str:
    """Paths that are not UTF-8 arrive with surrogates, which the SDKs cannot send."""
    return text.encode(errors="replace").decode()
