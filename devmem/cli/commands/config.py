"""Choose a provider in a few questions, or list, get, set or unset one setting.

Settings are this repository's, unless you give --global or --team.
"""

import re
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from devmem.app.configuring import Changed, change_settings, list_settings, parse_setting
from devmem.app.workspace import Workspace, read_layers
from devmem.base.errors import DevmemError, UsageError
from devmem.base.setting_keys import KEYS, SECRET_KEYS, Scope, Value, known_key, spelled
from devmem.base.text import printable
from devmem.cli.output import is_interactive, paint, print_json, remark, say
from devmem.git.repository import NoRepositoryError, discover

EXAMPLES = """\
  devmem config
  devmem config set provider anthropic
  devmem config set api_key - < key.txt
  devmem config set --team exclude 'customers/' '*.csv'
  devmem config set semantic true
  devmem config set --global max_calls unlimited"""
_OPERANDS = {"list": "", "get": "KEY", "unset": "KEY", "set": "KEY VALUE"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action", nargs="?", choices=list(_OPERANDS), metavar="ACTION",
        help="list, get, set or unset; without one, the questions",
    )  # fmt: skip
    parser.add_argument("key", nargs="?", metavar="KEY", help="a setting's name")
    parser.add_argument(
        "values",
        nargs="*",
        metavar="VALUE",
        help="its value, or - to read that from standard input",
    )
    scopes = parser.add_mutually_exclusive_group()
    for scope, meaning in (
        ("global", "for all your repositories"),
        ("team", "in .devmemory/team.json, to commit"),
    ):
        scopes.add_argument(
            f"--{scope}", dest="scope", action="store_const", const=scope, help=meaning
        )


def run(arguments: Namespace) -> None:
    action = arguments.action or ("ask" if is_interactive() and not arguments.json else "list")
    expected = _OPERANDS.get(action, "")
    if (arguments.key is not None) + bool(arguments.values) != len(expected.split()):
        raise UsageError(f"Write it as `{f'devmem config {action} {expected}'.strip()}`.")
    workspace = _workspace(needed=arguments.scope != "global")
    scope: Scope = arguments.scope or "repository"
    if action in ("list", "get"):
        _print(workspace, arguments)
        return
    if action == "unset":
        changed = change_settings(workspace, scope, {}, [arguments.key])
    elif action == "set":
        name, value = parse_setting(arguments.key, _words(arguments.values), scope)
        changed = change_settings(workspace, scope, {name: value})
    elif scope == "team":
        raise UsageError("A provider is each person's choice. Use `devmem config set --team`.")
    else:
        from devmem.cli.wizard import ask_settings

        layers = read_layers(None if scope == "global" else workspace)
        changed = change_settings(workspace, scope, ask_settings(layers))
    _report(changed, arguments)
    if workspace:
        _remark_on_overruled(workspace, changed)


def _words(values: list[str]) -> list[str]:
    """`-` stands for the lines of standard input."""
    if values != ["-"]:
        return values
    return sys.stdin.read().removeprefix("\ufeff").strip().split("\n")


def _workspace(*, needed: bool) -> Workspace | None:
    try:
        return Workspace(discover(Path.cwd()))
    except NoRepositoryError as error:
        if needed:
            raise NoRepositoryError(f"{error} Global settings need --global.") from None
        return None


def _masked(name: str, value: Value) -> Value:
    if name in ("base_url", "qdrant_url"):
        return re.sub(r"(?<=//)[^/]*@", "***@", str(value))
    return "***" if name in SECRET_KEYS and value else value


def _print(workspace: Workspace | None, arguments: Namespace) -> None:
    settings = list_settings(workspace, arguments.scope)
    if arguments.key:
        name = known_key(arguments.key)
        values = {each.name: each.value for each in settings if each.name == name}
        if arguments.json:
            print_json({name: values.get(name)})
        for value in () if arguments.json else values.values():
            say("\n".join(value) if isinstance(value, tuple) else spelled(name, value))
    elif arguments.json:
        print_json({each.name: _masked(each.name, each.value) for each in settings})
    else:
        for each in settings:
            value = printable(spelled(each.name, _masked(each.name, each.value)))
            origin = paint(f"({', '.join(each.sources)})", "dim") if each.sources else ""
            print(f"{each.name:<19}{value}  {origin}".rstrip())


def _remark_on_overruled(workspace: Workspace, changed: Changed) -> None:
    """Or `set --global provider none` would seem to have stopped every call."""
    with suppress(DevmemError):  # a fault in another setting, which any other command names
        for each in list_settings(workspace, None):
            is_overruled = changed.values.get(each.name, each.value) != each.value
            if is_overruled and not KEYS[each.name].many:
                value = spelled(each.name, _masked(each.name, each.value)) or "unset"
                remark(f"In this repository {each.name} stays {value}. See `devmem config list`.")


def _report(changed: Changed, arguments: Namespace) -> None:
    values = {name: _masked(name, value) for name, value in changed.values.items()}
    if arguments.json:
        print_json({"file": changed.file, "set": values, "dropped": changed.dropped})
    elif values:
        listed = ", ".join(f"{name} = {spelled(name, value)}" for name, value in values.items())
        say(f"Set {listed} in {changed.file}")
    else:
        say(f"Unset {arguments.key} in {changed.file}")
    if changed.dropped:
        remark(f"Forgot the previous provider's {', '.join(changed.dropped)}.")
    if changed.lifted and values:
        remark(f"That replaced the list, which no longer has: {' '.join(changed.lifted)}")
