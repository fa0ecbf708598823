"""Moving about, opening pages, and reading again."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from devmem.app.memory.library import consult
from devmem.app.memory.space import open_space
from devmem.base.errors import DevmemError
from devmem.base.text import counted
from devmem.tui.background import aside
from devmem.tui.dialogs.viewer import Viewer
from devmem.tui.views import Detail
from devmem.tui.wording import dotted, quoted

if TYPE_CHECKING:
    from devmem.tui.browser import Browser


async def search(number: int, browser: "Browser", query: str) -> None:
    browser.tab = browser.tabs[number]
    browser.search(query)


async def reset(browser: "Browser", _: str) -> None:
    browser.tab.chosen.clear()
    browser.search("")


async def turn(by: int, browser: "Browser", _: str) -> None:
    browser.turn_page(by)


async def view(browser: "Browser", _: str) -> None:
    inspector = browser.inspector
    viewer = Viewer(inspector.detail, inspector.match, browser.applicable())
    command = await browser.app.push_screen_wait(viewer)
    if inspector.detail.matches:
        inspector.step(viewer.inspector.match - inspector.match)
    if command:
        browser.action_perform(command.name)


async def why(browser: "Browser", target: str) -> None:
    from devmem.tui.why import why_page

    if target:
        await browser.app.push_screen(Viewer(await aside(why_page, browser.space, target)))
    else:
        browser.action_type(f"/why {browser.inspector.detail.code}")


async def show(browser: "Browser", target: str) -> None:
    def page() -> Detail:
        if found := consult(browser.space, lambda library: library.show(library.named(target))):
            return Detail(markdown=quoted(found[0]))
        return browser.builds.page(target)

    await browser.app.push_screen(Viewer(await aside(page)))


async def open_original(browser: "Browser", _: str) -> str:
    file = browser.inspector.detail.file
    assert file
    if not (editor := os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise DevmemError(f"Set VISUAL or EDITOR to open {file.path}.")
    failure: OSError | None = None
    command = [*shlex.split(editor), file.path]
    with browser.app.suspend():
        try:
            subprocess.run(command)
        except OSError as error:  # raised in here, it would leave the explorer suspended
            failure = error
    if failure:
        raise failure
    browser.reload()
    return file.path


async def project(browser: "Browser", folder: str) -> None:
    browser.enter(await aside(open_space, Path(folder).expanduser()))


async def reload(browser: "Browser", _: str) -> None:
    browser.reload()


async def audit(browser: "Browser", _: str) -> None:
    browser.reload()
    await search(len(browser.tabs) - 1, browser, "")


async def sync(browser: "Browser", _: str) -> str:
    from devmem.app.memory.harvesting import harvest

    done = await browser.change(harvest, browser.space)
    return f"Read {counted(done.atoms, 'atom')} from {counted(done.sources, 'file')}."


async def status(browser: "Browser", _: str) -> str:
    from devmem.app.memory.counting import memory_status

    found = await aside(consult, browser.space, memory_status)
    counts = found.memories | {k: v for k, v in asdict(found).items() if type(v) is int}
    return dotted(f"{number:,} {name}" for name, number in counts.items())


async def leave(browser: "Browser", _: str) -> None:
    browser.app.exit()
