"""Writing to the terminal. Data goes to standard output, everything else to standard error."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

import msgspec

from devmem.base.text import printable

T = TypeVar("T")
_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_BAR_WIDTH = 24


def has_colour() -> bool:
    allowed = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return allowed and sys.stdout.isatty()


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def confirm(question: str, *, default: bool = False) -> bool:
    answer = input(f"{question} [{'Y/n' if default else 'y/N'}] ").strip().lower()
    return answer in ("y", "yes") if answer else default


def paint(text: str, style: str) -> str:
    text = printable(text)
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if has_colour() else text


def say(text: str) -> None:
    print(printable(text))


def remark(text: str) -> None:
    print(printable(text), file=sys.stderr)


def print_json(value: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(value, enc_hook=str)).decode())


def print_markdown(markdown: str, *, raw: bool) -> None:
    if raw:
        page(printable(markdown))
        return
    from devmem.render.terminal.document import render_markdown

    width = max(shutil.get_terminal_size().columns, 20)
    page(render_markdown(markdown, width=width, colour=has_colour()))


def page(text: str) -> None:
    """Through the pager, if it is too long for the terminal."""
    if sys.stdout.isatty() and text.count("\n") >= shutil.get_terminal_size().lines:
        pager = shlex.split(os.environ.get("PAGER", "less"))
        if pager and shutil.which(pager[0]):
            with suppress(BrokenPipeError, KeyboardInterrupt):
                subprocess.run(pager, input=text.encode(), env={"LESS": "FRX", **os.environ})
            return
    sys.stdout.write(text)


def progress(items: Sequence[T]) -> Iterator[T]:
    if not sys.stderr.isatty() or len(items) < 5:
        yield from items
        return
    try:
        for done, item in enumerate(items):
            bar = ("█" * (_BAR_WIDTH * done // len(items))).ljust(_BAR_WIDTH, "░")
            print(f"\r{bar} {done:,}/{len(items):,}", end="", file=sys.stderr, flush=True)
            yield item
    finally:
        print(f"\r{' ' * (_BAR_WIDTH + 20)}\r", end="", file=sys.stderr, flush=True)
