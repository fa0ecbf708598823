"""Gives each commit of an answer its title, its quoted reason and its links."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from devmem.analysis.message import parse_message
from devmem.app.why.choosing import Focus, choose
from devmem.app.why.edits import Edits
from devmem.app.why.passages import QUOTE_LENGTH, Passage, without_lead_in
from devmem.app.why.words import terms
from devmem.app.workspace import Workspace
from devmem.base.globs import matcher
from devmem.base.text import one_line, printable
from devmem.git.history import RawCommit, read_commits
from devmem.git.notes_ref import notes_tip
from devmem.git.objects import Objects
from devmem.git.repository import Repository
from devmem.git.trees import touched_files
from devmem.records.build import STATIC, Build
from devmem.records.lineage import Happening
from devmem.redact.secrets import redact
from devmem.render.folded import stated_reason
from devmem.render.links import Forge, Link, forge_of, has_references, links_in

_MESSAGE_LENGTH = 20_000
_MOST_LINKS = 4
_CONTEXT_LINES = 3
_SOURCES = {
    "message": "the commit message",
    "merge": "the message of merge {merge}",
    "changelog": "{path}:{line}",
    "docs": "{path}:{line}",
    "comment": "a comment at {path}:{line}",
}


class Lead(Struct, frozen=True):
    """A commit that bears on the target."""

    commit: str
    focus: Focus
    subject: str = ""


class Event(Struct, frozen=True):
    commit: str
    date: str
    change: Happening | None
    """None in the answer to a question."""
    title: str
    reason: str | None = None
    source: str | None = None
    private: bool = False
    """The reason is from the overlay."""
    author: str = ""
    subject: str = ""
    path: str = ""
    merge: str | None = None
    links: tuple[Link, ...] = ()
    public_reason: str | None = None
    public_source: str | None = None
    """What the commit itself says, where a private reason took its place."""


def events_of(
    workspace: Workspace, leads: Sequence[Lead], merges: Mapping[str, str]
) -> list[Event]:
    repository = workspace.repository
    ids = dict.fromkeys(lead.commit for lead in leads)
    commits = {each.id: each for each in read_commits(repository, [*ids, *merges.values()])}
    own = [commits[commit] for commit in ids if commit in commits]
    if not own:
        return []
    touched, is_excluded = touched_files(repository, own), matcher(workspace.exclusions)
    has_notes = notes_tip(repository) is not None
    events, cited = [], []
    with Objects(repository) as objects:
        objects.survey(*(each for commit in own for each in (commit.id, *commit.parents[:1])))
        edits = {each.id: Edits(objects, touched.get(each.id, ()), is_excluded) for each in own}
        builds = {each.id: _build(workspace, objects, each.id) for each in own if has_notes}
        for lead in (each for each in leads if each.commit in commits):
            commit, merge = commits[lead.commit], commits.get(merges.get(lead.commit, ""))
            is_current = partial(_is_current, repository, objects, commit.id)
            event, references = _event(lead, commit, merge, edits[commit.id], is_current)
            told = _with_build(event, builds.get(commit.id), lead.focus, is_excluded)
            if told.private:
                told = replace(told, public_reason=event.reason, public_source=event.source)
            events.append(told)
            cited.append([event.title, told.reason or "", *references])
    forge = _forge(repository) if any(has_references(" ".join(each)) for each in cited) else None
    return [
        replace(event, links=links_in(texts, forge)[:_MOST_LINKS]) if forge else event
        for event, texts in zip(events, cited, strict=True)
    ]


def _event(
    lead: Lead,
    commit: RawCommit,
    merge: RawCommit | None,
    edits: Edits,
    is_current: Callable[[str], bool],
) -> tuple[Event, list[str]]:
    """With the other texts whose issue numbers belong to it."""
    message, merged = (
        parse_message(redact(printable(each.message[:_MESSAGE_LENGTH]) if each else "").text)
        for each in (commit, merge)
    )
    passage = choose(lead.focus, message, merged if merge else None, edits)
    edits.at(lead.focus.path)
    known = _secrets_around(f"{message.subject}\n{passage.text if passage else ''}", passage, edits)
    event = Event(
        commit=commit.id,
        date=commit.date,
        change=lead.focus.change,
        title=redact(message.subject, known=known).text if known else message.subject,
        author=one_line(commit.author, 80),
        subject=lead.subject,
        path=lead.focus.path,
        merge=merge.id if merge else None,
    )
    if passage:
        values = {"merge": (event.merge or "")[:8], "path": passage.path, "line": passage.lines[0]}
        source = printable(_SOURCES[passage.origin].format_map(values))
        if passage.path and not is_current(passage.path):
            source += " at that commit"
        event = replace(event, reason=_quoted(passage.text, known), source=source)
    requests = re.findall(r"(?m)^See merge request \S+", merged.body)
    return event, [merged.subject, *requests, *message.references]


def _is_current(repository: Repository, objects: Objects, commit: str, path: str) -> bool:
    """Whether HEAD is known to have the file as that commit left it."""
    # Git may die on a blob that a partial clone lacks, and reads one name a line.
    if repository.is_partial or not path.isprintable():
        return False
    return objects.resolve(f"{commit}:{path}") == objects.resolve(f"HEAD:{path}")


def _secrets_around(text: str, passage: Passage | None, edits: Edits) -> set[str]:
    """Values that stand bare in `text`, but that their place in a file gives away."""
    odd = [word for word in set(re.findall(r"[^\W_]{6,}", text)) if not word.isalpha()][:20]
    known: set[str] = set()
    for edit in edits.seen():
        for number in edit.key_lines() if odd else ():
            known.update(re.findall(r"[A-Za-z\d+/=]{16,}", edit.lines[number - 1]))
        numbers = [n for n in sorted(edit.added) if any(word in edit.lines[n - 1] for word in odd)]
        spans = [(number, number) for number in numbers[:5]]
        spans += [passage.lines] if passage and passage.path == edit.path else []
        for first, last in spans:
            around = edit.lines[max(first - 1 - _CONTEXT_LINES, 0) : last + _CONTEXT_LINES]
            for secret in redact("\n".join(around)[:_MESSAGE_LENGTH], edit.path).secrets:
                known.update(filter(None, map(str.strip, secret.value.splitlines())))
    return known


def _quoted(text: str, known: set[str] | None = None) -> str:
    # Redacted before it is cut, since half a secret is not recognised.
    text = redact(printable(text[:_MESSAGE_LENGTH]), known=known or ()).text.strip()
    text = without_lead_in(text) or text
    if len(text) <= QUOTE_LENGTH + 20:
        return text
    sentences = text[:QUOTE_LENGTH].rpartition(". ")[0]
    return f"{sentences}." if len(sentences) > QUOTE_LENGTH / 2 else one_line(text, QUOTE_LENGTH)


def _build(workspace: Workspace, objects: Objects, commit: str) -> Build | None:
    build = workspace.builds.find_readable(objects, commit)
    return build if build and not build.data.withdrawn else None


def _with_build(
    event: Event, build: Build | None, focus: Focus, is_excluded: Callable[[str], bool]
) -> Event:
    """A prompt comes before a reason that says no more, and a model's account after all."""
    if build is None:
        return event
    data, note = build.data, _note_name(build)
    event = _with_folded_reason(event, build, focus.question)
    prompt = _quoted(data.prompt or "\n\n".join(build.captured))
    if prompt and not _outdoes(event, prompt, focus.question):
        source = f"the prompt, in {note}" if data.prompt else "the prompt, kept in this clone only"
        return replace(event, reason=prompt, source=source, private=not data.prompt)
    # It may tell of a file that has been excluded since.
    has_account = data.author != STATIC and not any(is_excluded(each.path) for each in data.files)
    if event.reason is None and has_account and data.summary:
        model = one_line(redact(data.author[:200]).text, 60)
        source = f"a model's account ({model}), in {note}"
        return replace(event, reason=_quoted(data.summary), source=source)
    return event


def _outdoes(event: Event, prompt: str, question: str) -> bool:
    """Whether its reason tells more than the prompt, to someone who has read the title."""
    if event.reason is None:
        return False
    title = terms(event.title)
    prompted, asked = terms(prompt) - title, terms(question) - title
    return not prompted or len(asked & terms(event.reason)) > len(asked & prompted)


def _with_folded_reason(event: Event, build: Build, question: str) -> Event:
    """A squash often keeps only the titles. Its commit that touched this file may say why."""
    sources = [
        each
        for each in reversed(build.folded)
        if not event.path or any(file.path == event.path for file in each.data.files)
    ]
    # Its own note lacks their prompts if it was made before their notes came.
    said = [
        ("prompt", each, each.data.prompt)
        for each in sources
        if each.data.prompt not in build.whole_prompt
        and not _outdoes(event, each.data.prompt, question)
    ]
    said += [("message", each, stated_reason(each)) for each in sources if event.reason is None]
    asked, found = terms(question), (each for each in said if each[2])
    if best := max(found, key=lambda each: len(asked & terms(each[2])), default=None):
        what, source, reason = best
        where = f"the {what} of {source.data.commit[:8]}, folded in, from {_note_name(source)}"
        return replace(event, reason=_quoted(reason), source=where, private=True)
    return event


def _note_name(build: Build) -> str:
    if build.data.derived_from:
        return "a note of its branch"
    return "a fetched note" if build.is_fetched else "the build's note"


def _forge(repository: Repository) -> Forge | None:
    # As written first: `insteadOf` may lead to a mirror, or may spell out a short form.
    written = repository.git.ask("config", "--get", "remote.origin.url")
    if not written:
        return None
    return forge_of(written) or forge_of(repository.git.ask("remote", "get-url", "origin") or "")
