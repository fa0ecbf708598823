"""Getting a model to answer on this machine, through Ollama."""

from pathlib import Path
from urllib.parse import urlsplit

from msgspec import Struct

from devmem.app.configuring import Changed, change_settings
from devmem.app.workspace import Workspace, read_layers
from devmem.base.errors import DevmemError
from devmem.base.setting_keys import Scope
from devmem.base.settings import as_if_chosen, combine
from devmem.base.text import one_line
from devmem.integrations.ollama.api import has_model, list_models, pull
from devmem.integrations.ollama.installing import find_ollama, install
from devmem.integrations.ollama.serving import start
from devmem.integrations.ollama.transfers import Step
from devmem.providers.catalog import Endpoint, resolve_endpoint
from devmem.providers.urls import is_loopback, origin

_OLLAMA = "ollama"


class Prepared(Struct, frozen=True):
    model: str
    address: str
    program: Path | None
    """The one that was started; None if a server was running already."""
    pid: int | None
    downloaded: bool
    pulled: bool


class LocalModel:
    """Outside a repository, the settings are the global ones."""

    def __init__(self, workspace: Workspace | None, model: str) -> None:
        self._workspace = workspace
        self.scope: Scope = "repository" if workspace else "global"
        self._layers = read_layers(workspace)
        self._settings = combine(self._layers)
        self.endpoint = self._endpoint(model)

    @property
    def is_allowed(self) -> bool:
        return self._settings.providers is None or _OLLAMA in self._settings.providers

    @property
    def is_chosen(self) -> bool:
        return self._settings.provider == _OLLAMA and self._endpoint("") == self.endpoint

    def prepare(self, step: Step) -> Prepared:
        """Does only what is missing, so it also brings a stopped server back."""
        endpoint = self.endpoint
        address, model = origin(endpoint.base_url), one_line(endpoint.model, 80)
        if not is_loopback(address):
            raise DevmemError(
                f"Ollama's address is {address}, which is not this machine's loopback. Run "
                f"`ollama pull {model}` there, or unset base_url and OLLAMA_HOST."
            )
        found = program = pid = None
        if list_models(endpoint) is None:
            if endpoint.base_url != address or urlsplit(address).scheme != "http":
                raise DevmemError(
                    f"Nothing answers at {address}, and Ollama's address names a proxy there (it "
                    "has https, a path or a login). Start that, or unset base_url and OLLAMA_HOST."
                )
            found = find_ollama()
            program = found or install(step)
            with step(f"Starting Ollama at {address}"):
                pid = start(program, endpoint)
        if is_missing := not has_model(endpoint):
            with step(f"Pulling {model}") as advance:
                pull(endpoint, advance)
        return Prepared(endpoint.model, address, program, pid, program != found, is_missing)

    def choose(self) -> Changed:
        # The address too, because a desktop git client does not see the shell's OLLAMA_HOST.
        model, url = self.endpoint.model, self.endpoint.base_url
        values = {"provider": _OLLAMA, "model": model, "base_url": url}
        return change_settings(self._workspace, self.scope, values)

    def _endpoint(self, model: str) -> Endpoint:
        own = as_if_chosen(self._layers, _OLLAMA)
        return resolve_endpoint(
            _OLLAMA,
            model=model or own.model,
            base_url=own.base_url,
            api_key=own.api_key,
            timeout=0,
        )
