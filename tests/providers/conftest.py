import os

import pytest
from msgspec.structs import replace

from devmem.providers.ask import ask
from devmem.providers.catalog import PROVIDERS, resolve_endpoint
from devmem.providers.exchange import ProviderError, Request
from tests.support.model_server import ModelServer


@pytest.fixture(autouse=True)
def no_provider_variables(monkeypatch):
    prefixes = ("GOOGLE_", *(f"{name.upper()}_" for name in PROVIDERS))
    for name in list(os.environ):
        if name.startswith(prefixes) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def schema():
    return {
        "type": "object",
        "properties": {"title": {"type": "string"}},
        "required": ["title"],
        "additionalProperties": False,
    }


@pytest.fixture
def call(server, schema):
    """Ask a provider, at the mock server unless told otherwise."""

    def call(provider, *, model="", url=None, key="stored-key", timeout=20, **changes):
        endpoint = resolve_endpoint(
            provider,
            model=model or PROVIDERS[provider].default_model or "local",
            base_url=server.base_url(provider) if url is None else url,
            api_key=key,
            timeout=timeout,
        )
        assert endpoint.base_url.rpartition("@")[2].removeprefix("http://").startswith("127.0.0.1:")
        assert endpoint.base_url != PROVIDERS[provider].base_url
        request = Request("Describe it.", "The diff.", schema, 500, 4096)
        return ask(endpoint, replace(request, **changes))

    return call


@pytest.fixture
def fail(call, server):
    """The error of a call that must fail, having made one request."""

    def fail(provider, *, requests=1, **options):
        before = len(server.requests)
        with pytest.raises(ProviderError) as raised:
            call(provider, **options)
        assert len(server.requests) - before == requests
        return raised.value

    return fail
