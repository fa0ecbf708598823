"""Show whether commits are being recorded, what is pending, today's model usage and any error."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from devmem.app.status import Status, read_status
from devmem.app.workspace import open_workspace
from devmem.base.text import counted, printable
from devmem.cli.output import paint, print_json

EXAMPLES = """\
  devmem status
  devmem status --json"""


def configure(parser: ArgumentParser) -> None:
    """It has no options of its own."""


def run(arguments: Namespace) -> None:
    status = read_status(open_workspace(Path.cwd()))
    if arguments.json:
        print_json(status)
        return
    for label, text in _rows(status):
        print(f"{paint(f'{label}:'.ljust(10), 'bold')}{text}")


def _rows(status: Status) -> Iterator[tuple[str, str]]:
    yield "Hooks", _hooks(status)
    yield "Builds", f"{status.builds:,}"
    pending = []
    if status.unrecorded:
        pending.append(f"{counted(status.unrecorded, 'commit')} without a build")
    if status.awaiting_model:
        pending.append(f"{counted(status.awaiting_model, 'build')} waiting for the model")
    if status.unindexed:
        pending.append(f"{counted(status.unindexed, 'commit')} to index")
    if status.is_rebasing:
        pending.append("recording waits for the rebase or `git am` to end")
    yield "Pending", "; ".join(pending) or "nothing"
    if status.provider == "none":
        yield "Model", "none, so builds are static. `devmem config` chooses one."
    else:
        yield "Model", printable(f"{status.model or 'not set'} ({status.provider})")
    if status.provider != "none" or status.today.calls:
        today = status.today
        limit = "no limit" if status.max_calls is None else f"limit {status.max_calls:,}"
        tokens = f"{today.input_tokens:,} tokens in, {today.output_tokens:,} out"
        yield "Today", f"{counted(today.calls, 'call')} ({limit}), {tokens}"
    for text in dict.fromkeys(status.errors.values()):
        yield "Error", paint(text, "red")


def _hooks(status: Status) -> str:
    if status.hooks:
        return paint("attached", "green")
    if dead := [each.python for each in status.hook_states if each.state == "dead"]:
        return paint(f"dead: {dead[0]} is gone. Run `devmem doctor --fix`.", "red")
    if not status.installed:
        return paint("not installed. Run `devmem install`.", "yellow")
    missing = ", ".join(each.name for each in status.hook_states if each.state == "missing")
    return paint(f"missing from {missing}. Run `devmem doctor`.", "red")
