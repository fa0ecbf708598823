"""Get a model that runs on this machine, with no key and no cost.

It uses the Ollama that you have, or downloads the official one into ~/.devmemory/bin. It starts
that if nothing answers, pulls the model, and offers to make it the provider. Run it again to
bring a stopped server back.

The server's address is base_url or OLLAMA_HOST. DEVMEM_OLLAMA_MIRROR replaces the address of
Ollama's release files.
"""

import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from msgspec.structs import asdict

from devmem.app.configuring import parse_setting
from devmem.app.local_model import LocalModel
from devmem.app.workspace import open_workspace
from devmem.base.errors import DevmemError
from devmem.cli.output import confirm, is_interactive, print_json, progress_bar, remark, say
from devmem.git.repository import OutsideRepositoryError

EXAMPLES = """\
  devmem setup-ollama
  devmem setup-ollama --model qwen2.5-coder:7b --yes"""
_FORBIDDEN = "The team's settings in .devmemory/team.json do not allow provider ollama."


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model", default="", metavar="M",
        help="the model; else the one configured for Ollama, else qwen2.5-coder:0.5b",
    )  # fmt: skip
    parser.add_argument(
        "-y", "--yes", action="store_true", help="make it the provider without asking"
    )


def run(arguments: Namespace) -> None:
    try:
        workspace = open_workspace(Path.cwd())
    except OutsideRepositoryError:
        workspace = None
    local = LocalModel(workspace, str(parse_setting("model", [arguments.model], "global")[1]))
    if arguments.yes and not local.is_allowed:
        raise DevmemError(f"{_FORBIDDEN} Leave out --yes to set it up for other repositories.")
    prepared = local.prepare(_step)
    if not arguments.json:
        started = f" (process {prepared.pid})" if prepared.pid else ""
        say(f"Ollama runs at {prepared.address}{started}, and has {prepared.model}.")
    is_provider = _offer(local, arguments)
    if arguments.json:
        print_json({**asdict(prepared), "is_provider": is_provider})


def _step(title: str) -> AbstractContextManager[Callable[[int, int], None]]:
    remark(f"{title}…")
    return progress_bar(of_bytes=True)


def _offer(local: LocalModel, arguments: Namespace) -> bool:
    """Whether it is the provider afterwards."""
    tell = remark if arguments.json else say
    where = "all your repositories" if local.scope == "global" else "this repository"
    can_ask = is_interactive() and not arguments.json
    if not local.is_allowed:
        tell(_FORBIDDEN)
        return False
    if local.is_chosen and not arguments.yes:
        tell(f"It is the provider for {where}.")
        return True
    if arguments.yes or (can_ask and confirm(f"Make it the provider for {where}?", default=True)):
        changed = local.choose()
        tell(f"It is now the provider for {where}.")
        if changed.dropped:
            remark(f"Forgot the previous provider's {', '.join(changed.dropped)}.")
        return True
    command = shlex.join(["devmem", "setup-ollama", "--model", local.endpoint.model, "--yes"])
    tell(f"To make it the provider for {where}, run `{command}`.")
    return False
