"""Suppressing, promoting and confirming passages, and settling conflicts."""

from functools import partial
from typing import TYPE_CHECKING

from devmem.app.memory import curating, graph
from devmem.app.memory.library import consult
from devmem.base.errors import UsageError
from devmem.records.memory import Shown
from devmem.store.personal import Resolution
from devmem.tui.background import aside
from devmem.tui.dialogs.confirm import Confirm

if TYPE_CHECKING:
    from devmem.tui.browser import Browser

_CONSEQUENCES: dict[Resolution, str] = {
    "choose": "The first holds. The second is hidden from your listings and searches.",
    "keep-both": "Both hold, and both are still recalled.",
    "dismiss": "They do not conflict, and this is not suggested again.",
}


async def suppress(browser: "Browser", _: str) -> str:
    passage = _passage(browser)
    consequence = "It is no longer found or recalled. Its file is not changed."
    question = Confirm("Suppress this passage?", consequence, passage)
    job = partial(curating.forget, browser.space, passage.entry)
    return await browser.change_if(question, job, "Suppressed.")


async def promote(browser: "Browser", key: str) -> str:
    passage = _passage(browser)
    consequence = "It is written to .devmemory/memory/. The team gets it once you commit that."
    question = Confirm("Promote this to team memory?", consequence, passage)
    job = partial(curating.promote, browser.space, passage.entry, "team", key)
    return await browser.change_if(
        question, job, "Promoted. Commit .devmemory/memory/ to share it."
    )


async def confirm(browser: "Browser", _: str) -> str:
    passage = _passage(browser)
    question = Confirm("Does it still hold?", "It is anchored to the code as it is now.", passage)
    job = partial(curating.confirm, browser.space, passage, ())
    return await browser.change_if(question, job, f"Confirmed [{passage.entry.id}].")


async def settle(how: str, browser: "Browser", _: str) -> str:
    """The conflict in the inspector. `how` is `a`, `b` or a resolution."""
    link = browser.inspector.detail.conflict
    assert link
    if winner := {"a": link.one.entry, "b": link.other.entry}.get(how):
        has_one_key = link.one.entry.id == link.other.entry.id  # in two scopes
        how = f"choose {winner.memory.scope}/{winner.id}" if has_one_key else f"choose {winner.id}"
    return await resolve(browser, f"{link.relation.id} {how}")


async def resolve(browser: "Browser", argument: str) -> str:
    name, typed, winner = [*argument.split(maxsplit=2), "", "", ""][:3]
    how = next((each for each in _CONSEQUENCES if each == typed), None)
    if how is None or (how == "choose" and not winner):
        raise UsageError("Write it as: /resolve ID choose WINNER, keep-both or dismiss.")

    def review(dry_run: bool) -> graph.Link:
        return consult(
            browser.space,
            lambda library: graph.resolve(library, name, how, winner, dry_run=dry_run),
        )

    link = await aside(review, dry_run=True)
    question = Confirm(f"Resolve {name}: {how}?", _CONSEQUENCES[how], link.one, link.other)
    return await browser.change_if(question, partial(review, dry_run=False), f"Resolved {name}.")


def _passage(browser: "Browser") -> Shown:
    passage = browser.inspector.passage
    assert passage
    return passage
