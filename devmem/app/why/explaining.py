"""From what a user typed to the commits that explain it."""

import re
from collections.abc import Sequence
from heapq import merge
from pathlib import Path

from msgspec import Struct

from devmem.app.indexing import peek_at_index
from devmem.app.memory.about_code import about_places, about_question
from devmem.app.searching import search_history
from devmem.app.why.choosing import Focus
from devmem.app.why.events import Event, Lead, events_of
from devmem.app.why.merges import merges_behind
from devmem.app.why.targets import Commit, Name, Place, Question, readings
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.base.globs import matcher
from devmem.records.lineage import Story
from devmem.records.memory import Anchor, Shown

BEST_FEW = 5


class Account(Struct, frozen=True):
    """Of a question, or of one meaning of a target."""

    subject: str
    path: str
    events: tuple[Event, ...]
    omitted: int = 0
    remarks: tuple[str, ...] = ()
    """What to know before reading its events."""


class Explanation(Struct, frozen=True):
    target: str
    is_question: bool
    accounts: tuple[Account, ...]
    remarks: tuple[str, ...]
    memories: tuple[Shown, ...] = ()

    @property
    def events(self) -> list[Event]:
        """Each account keeps its own order, which dates need not follow."""
        every = (account.events for account in self.accounts)
        return list(merge(*every, key=lambda event: event.date, reverse=True))


def explain(
    workspace: Workspace, words: Sequence[str], cwd: Path, limit: int | None = None
) -> Explanation:
    meant = readings(workspace.repository, words, cwd)
    if isinstance(meant, Question):
        return _of_question(workspace, meant.text, limit or BEST_FEW)
    workspace.repository.require_head()
    if isinstance(meant, Commit):
        return _of_commit(workspace, meant.id)
    errors = []
    for reading in meant:
        try:
            stories = _trace(workspace, reading, limit)
        except DevmemError as error:
            errors.append(error)
        else:
            return _of_code(workspace, " ".join(words), reading, stories, limit)
    raise errors[0]


def _of_question(workspace: Workspace, question: str, limit: int) -> Explanation:
    found = search_history(workspace, question, limit=limit)
    leads = [Lead(hit.commit, Focus(question=question)) for hit in found.hits]
    merges = {hit.commit: hit.merge for hit in found.hits if hit.merge}
    account = Account(question, "", tuple(events_of(workspace, leads, merges)))
    memories = about_question(workspace.repository, question)
    return Explanation(question, True, (account,), found.remarks, tuple(memories))


def _of_commit(workspace: Workspace, commit: str) -> Explanation:
    events = events_of(workspace, [Lead(commit, Focus())], merges_behind(workspace, [commit]))
    return Explanation(f"commit {commit[:8]}", False, (Account("", "", tuple(events)),), ())


def _trace(workspace: Workspace, reading: Place | Name, limit: int | None) -> list[Story]:
    repository, is_excluded = workspace.repository, matcher(workspace.exclusions)
    if isinstance(reading, Name):
        from devmem.search.history.clearing import commits_without
        from devmem.search.lineage.symbols import trace_symbol

        def without(word: str) -> set[str]:
            return peek_at_index(workspace, lambda index: commits_without(index, word)) or set()

        return trace_symbol(repository, reading.text, is_excluded, limit, reading.path, without)
    if reading.lines:
        from devmem.search.lineage.lines import trace_lines

        return [trace_lines(repository, reading.path, *reading.lines, is_excluded, limit)]
    from devmem.search.lineage.files import trace_file

    return [trace_file(repository, reading.path, is_excluded, limit)]


def _of_code(
    workspace: Workspace,
    target: str,
    reading: Place | Name,
    stories: Sequence[Story],
    limit: int | None,
) -> Explanation:
    name = re.split(r"[.:#]", reading.text)[-1] if isinstance(reading, Name) else ""
    leads = [_leads(story, name, limit) for story in stories]
    every = [lead for each in leads for lead in each]
    merges = merges_behind(workspace, [lead.commit for lead in every])
    events = iter(events_of(workspace, every, merges))
    accounts = tuple(
        Account(
            story.subject,
            story.path,
            tuple(event for _, event in zip(shown, events, strict=False)),
            story.omitted + len(story.milestones) - len(shown),
            story.remarks,
        )
        for story, shown in zip(stories, leads, strict=True)
    )
    remarks = dict.fromkeys(remark for story in stories for remark in story.remarks)
    places = [
        Anchor(each.path, each.subject)
        if isinstance(reading, Name)
        else Anchor(each.path, "", reading.lines)
        for each in stories
    ]
    memories = about_places(workspace.repository, places)
    return Explanation(target, False, accounts, tuple(remarks), tuple(memories))


def _leads(story: Story, name: str, limit: int | None) -> list[Lead]:
    return [
        Lead(
            each.commit,
            Focus(name=name, path=each.path, lines=each.lines, change=each.change),
            story.subject,
        )
        for each in story.milestones[:limit]
    ]
