"""Reads a share of the planned commits. It needs no index, so any process can do it."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from devmem.analysis.kinds import kind_of
from devmem.base.globs import matcher
from devmem.base.text import one_line
from devmem.git.changed_lines import ChangedFile, read_patches
from devmem.git.history import read_commits
from devmem.git.repository import Repository
from devmem.records.change import Message
from devmem.search.engine import Document, Part
from devmem.search.history.documents import CommitText, read_text
from devmem.search.history.schema import ABRIDGED, PENDING

_SOURCE_BOOST = 1.1
_FIX = re.compile(r"^(?:[\w/(), .-]{1,30}: )?(?:(?:bug|hot)?fix|correct|prevent)", re.IGNORECASE)
_TRIVIAL = re.compile(r"typo|spell|comment|\bdoc|lint|format|warning|typing|\btests?\b", re.I)


class Planned(Struct, frozen=True):
    commit: str
    number: int
    state: int
    is_merge: bool
    merge: str


class Share(Struct):
    """What is to be read, and what was."""

    planned: Sequence[Planned]
    postings: Part
    rows: list[tuple[str, str, str, str, str, str, int]] = []
    """Each commit's date, author, kind, subject, body, paths and number."""
    lacks_contents: bool = False


def read_share(
    repository: Repository, exclusions: Sequence[str], share: Share, *, bulk: bool
) -> Share:
    is_excluded = matcher(exclusions)
    new = {each.commit: each for each in share.planned if each.state == PENDING}
    raw = {each.id: each for each in read_commits(repository, new)}
    # A shallow clone's boundary looks as if it added every file.
    diffed = [c for c in raw if not new[c].is_merge and c not in repository.shallow_boundary]
    others = read_commits(repository, {x.merge for x in share.planned if x.merge} - raw.keys())
    merges = {
        each.id: read_text(each.message, (), is_excluded, bulk=bulk)
        for each in (*others, *(raw[commit] for commit in raw if new[commit].is_merge))
    }
    merge_texts = {
        key: f"{each.message.subject}\n{each.message.body}" for key, each in merges.items()
    }

    def every_commit() -> Iterator[tuple[str, Iterator[ChangedFile]]]:
        yield from read_patches(repository, diffed)
        yield from ((commit, iter(())) for commit in raw.keys() - diffed)

    for commit, files in every_commit():
        planned, each = new[commit], raw[commit]
        text = merges.get(commit) or read_text(each.message, files, is_excluded, bulk=bulk)
        share.lacks_contents |= text.lacks_contents
        if not planned.is_merge:
            share.postings.add(_document(planned.number, text, merge_texts.get(planned.merge, "")))
        message, author = text.message, one_line(f"{each.author} <{each.email}>")
        said = (message.subject, message.body, "\n".join(text.paths))
        share.rows.append((each.date, author, _kind(message), *said, planned.number))
    for late in (each for each in share.planned if each.commit not in new and not each.is_merge):
        fields = {"merge": merge_texts.get(late.merge, "")}
        share.postings.add(Document(late.number, fields, is_new=False))
    return share


def _document(number: int, text: CommitText, merge: str) -> Document:
    fields = {
        "subject": text.message.subject,
        "body": " ".join([text.message.body, *text.message.references]),
        "merge": merge,
        "paths": " ".join(text.paths),
        "added": text.added,
        "removed": text.removed,
        "headers": text.headers,
    }
    touches_source = any(kind_of(path) == "source" for path in text.paths[:20])
    labels = [*text.paths, *[ABRIDGED] * text.is_abridged]
    return Document(number, fields, labels, _SOURCE_BOOST if touches_source else 1)


def _kind(message: Message) -> str:
    if message.reverts or message.subject.lower().startswith("revert"):
        return "revert"
    return "fix" if _FIX.match(message.subject) and not _TRIVIAL.search(message.subject) else ""
