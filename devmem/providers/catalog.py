"""The providers, and how settings and the environment choose where a request goes."""

import os

from msgspec import Struct

from devmem.base.text import one_line
from devmem.providers.exchange import ProviderError
from devmem.providers.programs import find_program
from devmem.providers.urls import is_http_url, ollama_url, origin

_HOSTED_CONTEXT = 32_000  # far below what the models take, to bound the cost of a commit
_LOCAL_CONTEXT = 8192


class Provider(Struct, frozen=True):
    name: str
    key_variables: tuple[str, ...]  # the first that is set wins
    base_url: str
    default_model: str
    context_tokens: int = _HOSTED_CONTEXT  # input plus output
    needs_key: bool = True
    url_variable: str = ""
    program: str = ""  # of a coding agent, which is run instead of calling a URL


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "openai",
            ("OPENAI_API_KEY",),
            "https://api.openai.com/v1",
            "gpt-6-luna",
            url_variable="OPENAI_BASE_URL",
        ),
        Provider(
            "anthropic",
            ("ANTHROPIC_API_KEY",),
            "https://api.anthropic.com",
            "claude-haiku-5-5",
            url_variable="ANTHROPIC_BASE_URL",
        ),
        Provider(
            "gemini",
            ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
            "https://generativelanguage.googleapis.com",
            "gemini-3.5-flash-lite",
            url_variable="GOOGLE_GEMINI_BASE_URL",
        ),
        Provider(
            "ollama",
            (),
            "http://127.0.0.1:11434",
            "qwen2.5-coder:0.5b",
            _LOCAL_CONTEXT,
            needs_key=False,
            url_variable="OLLAMA_HOST",
        ),
        Provider(
            "openrouter",
            ("OPENROUTER_API_KEY",),
            "https://openrouter.ai/api/v1",
            "openai/gpt-6-luna",
        ),
        Provider("deepseek", ("DEEPSEEK_API_KEY",), "https://api.deepseek.com", "deepseek-flash"),
        Provider("groq", ("GROQ_API_KEY",), "https://api.groq.com/openai/v1", "openai/gpt-oss-20b"),
        Provider(
            "together", ("TOGETHER_API_KEY",), "https://api.together.ai/v1", "openai/gpt-oss-120b"
        ),
        Provider("custom", (), "", "", _LOCAL_CONTEXT, needs_key=False),
        Provider("claude-cli", (), "", "haiku", needs_key=False, program="claude"),
        Provider("codex-cli", (), "", "gpt-6-luna", needs_key=False, program="codex"),
    )
}


class Endpoint(Struct, frozen=True):
    provider: str
    model: str
    base_url: str
    api_key: str
    timeout: float
    program: str = ""

    def __repr__(self) -> str:
        return f"Endpoint({self.provider!r}, {self.model!r}, {origin(self.base_url)!r})"

    def __rich_repr__(self) -> list[tuple[str, str]]:  # msgspec's own lists every field
        return [("provider", self.provider), ("model", self.model)]


def resolve_endpoint(
    provider: str, *, model: str, base_url: str, api_key: str, timeout: float, program: str = ""
) -> Endpoint:
    """Complete the stored settings ("" where unset) from the environment and the defaults."""
    known = PROVIDERS.get(provider)
    if known is None:
        raise ProviderError(
            f"There is no provider {one_line(provider, 40)!r}. "
            f"Run `devmem config set provider NAME` with one of: {', '.join(PROVIDERS)}.",
            "setup",
        )
    model = model.strip() or known.default_model
    if known.program:
        if found := find_program(program or known.program):
            return Endpoint(provider, model, "", "", timeout, found)
        problem = f"cannot find the program {one_line(program or known.program)}"
        raise _unset(known, problem, "program PATH")
    url = _tidy_url(known, base_url) or _ambient_url(known)
    if not url:
        raise _unset(known, "has no URL", "base_url URL")
    if not is_http_url(url):
        source = "base_url" if base_url.strip() else known.url_variable
        raise _unset(known, f"needs an http or https URL, and {source} is not one", "base_url URL")
    if not model:
        raise _unset(known, "has no model", "model NAME")
    variable = next((name for name in known.key_variables if _variable(name)), "")
    key = _variable(variable) or api_key.strip()
    if known.needs_key and not key:
        where = " or ".join(known.key_variables)
        raise _unset(known, f"has no API key, stored or in {where}", "api_key KEY")
    if not (key.isascii() and key.isprintable()):
        problem = f"cannot send the key in {variable or 'api_key'}: it has stray characters"
        raise _unset(known, problem, "api_key KEY")
    return Endpoint(provider, model, url, key, timeout)


def withheld_headers(endpoint: Endpoint, sdk: str) -> list[str]:
    """Headers that `sdk` takes from the environment, and that are not meant for this endpoint."""
    owner = PROVIDERS[sdk]
    if endpoint.provider == sdk and endpoint.base_url in (owner.base_url, _ambient_url(owner)):
        return []
    lines = _variable(f"{sdk.upper()}_CUSTOM_HEADERS").split("\n")
    names = [line.partition(":")[0].strip() for line in lines if ":" in line]
    return [*names, "OpenAI-Organization", "OpenAI-Project"] if sdk == "openai" else names


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _ambient_url(provider: Provider) -> str:
    return _tidy_url(provider, _variable(provider.url_variable)) or provider.base_url


def _tidy_url(provider: Provider, url: str) -> str:
    url = url.strip().strip("\"'").rstrip("/")
    return ollama_url(url) if url and provider.name == "ollama" else url


def _unset(provider: Provider, problem: str, setting: str) -> ProviderError:
    message = f"Provider {provider.name} {problem}. Run `devmem config set {setting}`."
    return ProviderError(message, "setup")
