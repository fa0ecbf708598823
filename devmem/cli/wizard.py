"""The questions of `devmem config`."""

import os
from collections.abc import Mapping
from getpass import getpass

from devmem.app.configuring import parse_setting
from devmem.base.errors import UsageError
from devmem.base.setting_keys import PROVIDER_NAMES, Scope, Value, spelled
from devmem.base.settings import Layer, as_if_chosen, combine
from devmem.cli.output import confirm
from devmem.providers.catalog import PROVIDERS, Provider
from devmem.providers.programs import find_program


def ask_settings(layers: Mapping[Scope, Layer]) -> dict[str, Value]:
    current = combine(layers)
    print("A model makes builds richer. It is sent each new commit's message and redacted diff.\n")
    for number, name in enumerate(PROVIDER_NAMES, 1):
        note = _note(PROVIDERS[name]) if name in PROVIDERS else "static builds"
        print(f"  {number:>2}. {name:<12}{note}".rstrip())
    print()
    chosen = str(_ask("provider", "Provider", current.provider))
    if chosen == "none":
        return {"provider": chosen}
    provider = PROVIDERS[chosen]
    known = as_if_chosen(layers, chosen)
    values: dict[str, Value] = {"provider": chosen}
    if provider.program and not find_program(known.program or provider.program):
        values["program"] = _ask("program", f"The path of `{provider.program}`", provider.program)
    if not (provider.needs_key or provider.program):
        values["base_url"] = _ask("base_url", "Address", known.base_url or provider.base_url)
    values["model"] = _ask("model", "Model", known.model or provider.default_model)
    if key := _ask_key(provider, has_stored_key=bool(known.api_key)):
        values["api_key"] = key
    limit = spelled("max_calls", current.max_calls)
    max_calls = _ask("max_calls", "Model calls a day, or unlimited", limit)
    if max_calls != current.max_calls:  # or this repository would leave the global limit
        values["max_calls"] = max_calls
    return values


def _note(provider: Provider) -> str:
    if provider.program:
        return f"your login to `{provider.program}`, with no key"
    if provider.name == "ollama":
        return "on this machine; `devmem setup-ollama` installs it"
    variable = _key_variable(provider)
    return variable and f"key found in {variable}"


def _ask(name: str, question: str, default: str) -> Value:
    numbered = {str(number): each for number, each in enumerate(PROVIDER_NAMES, 1)}
    while True:
        answer = input(f"{question} [{default}]: " if default else f"{question}: ").strip()
        answer = numbered.get(answer, answer) if name == "provider" else answer
        try:
            if answer or default:
                return parse_setting(name, [answer or default], "repository")[1]
        except UsageError as error:
            print(error)


def _ask_key(provider: Provider, *, has_stored_key: bool) -> str:
    if provider.name == "ollama" or provider.program:
        return ""
    if variable := _key_variable(provider):
        if confirm(f"Use the key in {variable}?", default=True):
            keep = confirm("Store a copy, for git clients that do not see your shell's variables?")
            return os.environ[variable].strip() if keep else ""
        print(f"{variable} overrides a stored key, so unset it afterwards.")
    blank = "keeps the stored one" if has_stored_key else "for none"
    return getpass(f"API key (not shown; blank {blank}): ").strip()


def _key_variable(provider: Provider) -> str:
    return next((name for name in provider.key_variables if os.environ.get(name)), "")
