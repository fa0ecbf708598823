"""The chosen model, behind the user's limits."""

from hashlib import sha256
from typing import Any

from devmem.app.workspace import Workspace, settings_file
from devmem.base.errors import DevmemError
from devmem.base.settings import Settings
from devmem.integrations.desktop import alert
from devmem.providers.catalog import PROVIDERS, Endpoint, resolve_endpoint
from devmem.providers.exchange import ProviderError, Request
from devmem.store.journal import log
from devmem.store.queue import edit_queue

_HOSTED_TIMEOUT, _LOCAL_TIMEOUT = 120, 600


class LimitReachedError(DevmemError):
    def __init__(self, max_calls: int | None) -> None:
        super().__init__(
            f"The limit of {max_calls} model calls a day is reached. Static builds go on, and "
            "model work waits for tomorrow or for `devmem config set max_calls N`."
        )


def endpoint_of(settings: Settings) -> Endpoint:
    if settings.providers is not None and settings.provider not in settings.providers:
        allowed = ", ".join(settings.providers) or "none"
        raise ProviderError(
            f"The team's settings do not allow provider {settings.provider}; only: {allowed}. "
            "Run `devmem config set provider NAME`.",
            "setup",
        )
    provider = PROVIDERS[settings.provider]
    usual = _HOSTED_TIMEOUT if provider.needs_key or provider.program else _LOCAL_TIMEOUT
    return resolve_endpoint(
        settings.provider,
        model=settings.model,
        base_url=settings.base_url,
        api_key=settings.api_key,
        timeout=settings.timeout or usual,
        program=settings.program,
    )


def call_within_limit(workspace: Workspace, endpoint: Endpoint, request: Request) -> dict[str, Any]:
    allowance = workspace.allowance
    if not allowance.take_call():
        raise LimitReachedError(allowance.max_calls)
    from devmem.providers.ask import ask

    try:
        answer = ask(endpoint, request)
    except ProviderError as error:
        allowance.add_tokens(error.usage.input_tokens, error.usage.output_tokens)
        raise
    allowance.add_tokens(answer.usage.input_tokens, answer.usage.output_tokens)
    return answer.data


def announce_limit(workspace: Workspace, error: LimitReachedError) -> None:
    """Once for each state of the configuration."""
    files = (settings_file(workspace, "global"), settings_file(workspace, "repository"))
    saved = [file.stat().st_mtime_ns for file in files if file and file.exists()]
    fingerprint = sha256(repr((saved, workspace.settings.max_calls)).encode()).hexdigest()[:16]
    with edit_queue(workspace.place) as queue:
        is_news, queue.alerted = queue.alerted != fingerprint, fingerprint
    if is_news:
        shown = alert(str(error))
        log(workspace.place, "Desktop alert sent" if shown else "No program for a desktop alert")
