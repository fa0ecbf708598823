import pytest

from devmem.providers.catalog import PROVIDERS
from tests.support.model_server import HTTP_PROVIDERS, ModelServer, Reply

each_route = pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini", "ollama"])


@pytest.fixture
def crowded_environment(monkeypatch):
    for provider in PROVIDERS.values():
        for name in provider.key_variables:
            monkeypatch.setenv(name, f"key-of-{provider.name}")
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(name, "ambient")
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "X-Gateway: ambient\nAUTHORIZATION: Bearer ambient")


@pytest.mark.parametrize("provider", HTTP_PROVIDERS)
def test_a_set_url_gets_only_its_providers_key(crowded_environment, call, server, provider):
    call(provider, key="")
    sent = server.requests[0]
    assert sent.key == (f"key-of-{provider}" if PROVIDERS[provider].needs_key else "")
    assert "ambient" not in str(sent.headers)
    assert str(sent.headers).count("key-of-") == PROVIDERS[provider].needs_key


def test_a_custom_url_gets_the_stored_key(crowded_environment, call, server):
    call("custom")
    assert server.requests[0].headers.get_all("Authorization") == ["Bearer stored-key"]


def test_openais_own_url_gets_its_organisation_and_headers(call, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.base_url("openai"))
    monkeypatch.setenv("OPENAI_ORG_ID", "org-1")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: g")
    call("openai", url="")
    headers = server.requests[0].headers
    assert (headers["OpenAI-Organization"], headers["X-Gateway"]) == ("org-1", "g")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("GOOGLE_GENAI_USE_VERTEXAI", "true"),
        ("GOOGLE_GENAI_USE_ENTERPRISE", "true"),
        ("GOOGLE_GENAI_CLIENT_MODE", "replay"),
    ],
)
def test_no_variable_switches_geminis_back_end(call, server, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    call("gemini", model="m")
    assert server.requests[0].path == "/v1/models/m:generateContent"


@each_route
@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_loopback_goes_round_the_proxy(call, server, monkeypatch, provider, scheme):
    with ModelServer() as proxy:
        for name in ("HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.base_url("ollama").replace("http", scheme))
        call(provider)
    assert (len(server.requests), len(proxy.requests)) == (1, 0)


def test_other_hosts_go_through_the_proxy(call, server, monkeypatch):
    monkeypatch.setattr("devmem.providers.transport.is_loopback", lambda _: False)
    with ModelServer() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.base_url("ollama"))
        call("custom")
    assert (len(server.requests), len(proxy.requests)) == (0, 1)


@each_route
def test_a_redirect_is_not_followed(fail, server, provider):
    with ModelServer() as elsewhere:
        root = elsewhere.base_url("ollama")
        server.respond = lambda sent: Reply(status=307, headers={"Location": root + sent.path})
        assert fail(provider).kind == "setup"
    assert elsewhere.requests == []
