import pytest

from devmem.providers.catalog import Endpoint, resolve_endpoint
from devmem.providers.exchange import ProviderError
from devmem.providers.urls import is_loopback


def resolve(provider, model="", base_url="", api_key=""):
    return resolve_endpoint(provider, model=model, base_url=base_url, api_key=api_key, timeout=9)


def test_defaults_fill_what_is_unset():
    assert resolve("ollama") == Endpoint(
        "ollama", "qwen2.5-coder:0.5b", "http://127.0.0.1:11434", "", 9
    )


def test_the_providers_variable_overrides_the_stored_key(monkeypatch):
    monkeypatch.setenv("GOOGLE_API_KEY", "")
    monkeypatch.setenv("GEMINI_API_KEY", "from-env\n")
    assert resolve("gemini", api_key="stored").api_key == "from-env"
    assert resolve("groq", api_key="stored").api_key == "stored"


def test_the_url_setting_wins_over_the_variable_and_that_over_the_default(monkeypatch):
    assert resolve("openai", api_key="k").base_url == "https://api.openai.com/v1"
    monkeypatch.setenv("OPENAI_BASE_URL", "https://env.test/v1/")
    assert resolve("openai", api_key="k").base_url == "https://env.test/v1"
    assert resolve("openai", "", "https://set.test", "k").base_url == "https://set.test"
    assert resolve("deepseek", api_key="k").base_url == "https://api.deepseek.com"


@pytest.mark.parametrize(
    ("written", "url"),
    [
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":8080", "http://127.0.0.1:8080"),
        ("box", "http://box:11434"),
        ('"box:99"', "http://box:99"),
        ("::1", "http://[::1]:11434"),
        ("[::]:99", "http://[::1]:99"),
        ("https://box/ai/", "https://box/ai"),
        ("http://box:11434/v1", "http://box:11434"),
    ],
)
def test_ollama_host_is_read_as_people_write_it(monkeypatch, written, url):
    monkeypatch.setenv("OLLAMA_HOST", written)
    assert resolve("ollama").base_url == url


@pytest.mark.parametrize(
    ("provider", "settings", "setting"),
    [
        ("openai", {}, "api_key"),
        ("openai", {"api_key": "hunter2\nmore"}, "api_key"),
        ("openai", {"api_key": "hunter2…"}, "api_key"),
        ("custom", {"model": "m"}, "base_url"),
        ("custom", {"model": "m", "base_url": "box:8080"}, "base_url"),
        ("ollama", {"base_url": "http://me:hunter2/x@box"}, "base_url"),
        ("custom", {"base_url": "http://box"}, "model"),
        ("opnai", {}, "provider"),
    ],
)
def test_a_missing_or_broken_setting_names_the_command(provider, settings, setting):
    with pytest.raises(ProviderError, match=f"`devmem config set {setting} ") as raised:
        resolve(provider, **settings)
    assert raised.value.kind == "setup"
    assert "hunter2" not in str(raised.value)


def test_repr_holds_no_credentials():
    endpoint = resolve("custom", "m", "https://me:hunter2@box/v1?token=t", "key")
    assert repr(endpoint) == "Endpoint('custom', 'm', 'https://box')"


def test_loopback_hosts_are_recognised():
    local = ["localhost", "a.localhost.", "127.9.9.9", "0.0.0.0", "[::1]", "[::ffff:127.0.0.1]"]
    remote = ["localhost.test", "127.0.0.1.test", "192.0.2.1"]
    assert [host for host in local + remote if is_loopback(f"http://{host}:1")] == local
