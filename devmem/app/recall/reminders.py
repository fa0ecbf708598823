"""Finds the few lines that bear on a prompt or on some files."""

import sqlite3
from collections.abc import Sequence
from itertools import islice

from msgspec import Struct

from devmem.app.memory.library import Library
from devmem.app.memory.querying import Wanted, anchored, query
from devmem.git.repository import Repository
from devmem.records.agent_event import HookedAgent
from devmem.records.memory import Entry
from devmem.records.own_output import citation
from devmem.render.briefing import memory_line
from devmem.render.memory_text import cut
from devmem.search.confidence import is_sure_of_memory, names_symbol, touches_rule
from devmem.search.history.querying import Hit
from devmem.search.history.reminders import indexed_ancestry, reverts_of, sure_hits

_LENGTH = 400
_CANDIDATES, _COMMITS, _REVERTS = 8, 3, 2
_LEAST_SCORE = 0.1
_LONG_MEMORY = 600


class Reminder(Struct, frozen=True):
    name: str
    """The same whenever it says the same."""
    line: str


def from_memory(
    library: Library, agent: HookedAgent, prompt: str, paths: Sequence[str]
) -> list[Reminder]:
    here = [
        each
        for each in (anchored(library) if paths else ())
        if any(
            f"{path}/".startswith(f"{state.now.path}/") for state in each.anchors for path in paths
        )
    ]
    here.sort(key=lambda each: (bool(each.stale), each.entry.memory.type == "fact"))
    found = (
        query(library, prompt, Wanted(), _CANDIDATES, _LEAST_SCORE, by_meaning=False)
        if prompt
        else []
    )
    sure = [x for x in found if not _reads_itself(agent, x.entry) and _bears_on(prompt, x.entry)]
    return [Reminder(each.entry.digest, memory_line(each, _LENGTH)) for each in (*sure, *here)]


def from_history(
    connection: sqlite3.Connection, repository: Repository, prompt: str, paths: Sequence[str]
) -> list[Reminder]:
    members = indexed_ancestry(connection, repository)
    reverts = [
        _of_commit(
            each.commit, each.date, f"Tried in {path}, and undone: ", each.title, each.reason
        )
        for path in paths
        for each in islice(reverts_of(connection, path, members), _REVERTS)
    ]
    hits = sure_hits(connection, prompt, members, _COMMITS) if prompt else []
    return [
        *reverts,
        *(
            _of_commit(hit.commit, hit.date, "", hit.title, _reason(repository, hit))
            for hit in hits
        ),
    ]


def _bears_on(prompt: str, entry: Entry) -> bool:
    memory, is_harvested = entry.memory, entry.kind == "atom"
    return (
        is_sure_of_memory(prompt, _words(entry), is_harvested=is_harvested)
        or (not is_harvested and touches_rule(prompt, memory.text))
        or any(names_symbol(prompt, anchor.symbol) for anchor in memory.anchors)
    )


def _words(entry: Entry) -> str:
    memory = entry.memory
    key = memory.key.replace("-", " ") if entry.has_chosen_key else ""
    return " ".join([memory.text[:_LONG_MEMORY], key, *memory.tags])


def _reads_itself(agent: HookedAgent, entry: Entry) -> bool:
    """An agent has its own files in its context already."""
    return entry.agent == agent or (entry.agent, agent) == ("agents", "codex")


def _of_commit(commit: str, date: str, lead: str, title: str, reason: str) -> Reminder:
    said = cut(title, 120) + (f": {cut(reason, _LENGTH - 100)}" if reason else "")
    parts = ("-", cut(lead, 200), f'"{said}"', f"({date[:10]})", citation("commit", commit[:10]))
    return Reminder(commit, " ".join(filter(None, parts)))


def _reason(repository: Repository, hit: Hit) -> str:
    """A fetched note has passed no review, so it may rank a commit and is never quoted."""
    if not hit.build_text:
        return hit.body
    from devmem.git.objects import Objects
    from devmem.store.builds import Builds
    from devmem.store.hearsay import is_hearsay
    from devmem.store.place import Place

    place = Place(repository.common_dir)
    with Objects(repository) as objects:
        build = Builds(repository, place).find_readable(objects, hit.commit)
    if build is None or build.is_fetched or build.data.withdrawn:
        return hit.body
    said = (build.data.prompt, build.data.summary)
    prompt, summary = ("" if is_hearsay(place, each) else each for each in said)
    return prompt or hit.body or summary
