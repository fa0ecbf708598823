"""Showing the lines that a person is to add to their hooks."""

from collections.abc import Sequence

from devmem.cli.output import say
from devmem.integrations.wiring.lines import Addition


def print_additions(additions: Sequence[Addition]) -> None:
    for addition in additions:
        say(f"\n{addition.how}:")
        for line in addition.lines:
            say(f"    {line}")
    if additions:
        say("")
