"""Adding a source, and bringing one up to date. They are the same work."""

import time

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from devmem.app.docs.backend import Progress
from devmem.app.docs.from_files import read_files
from devmem.app.docs.from_sites import read_pages
from devmem.app.docs.library import DocLibrary, is_in_project, is_url, real_path
from devmem.app.meaning import encoder_for, fallback_remarks
from devmem.base.digests import sha256_of
from devmem.base.errors import DevmemError, describe
from devmem.base.text import one_line
from devmem.records.docs import EVERYWHERE, DocSource, Page

_NO_DOCUMENTS = (
    "it has no Markdown, text, reStructuredText, HTML, PDF, DOCX or RTF file that may be read. "
    "Hidden, excluded and secret files are not, nor links, nor what git ignores"
)


class Outcome(Struct, frozen=True, kw_only=True):
    source: DocSource
    is_new: bool = False
    added: int = 0
    changed: int = 0
    removed: int = 0
    problems: tuple[str, ...] = ()
    """Each names a file or a page."""
    error: str = ""
    """Why nothing was stored."""


def source_for(
    library: DocLibrary, typed: str, max_pages: int | None, *, everywhere: bool
) -> DocSource:
    """The one that was added before, or a new one."""
    owner = EVERYWHERE if everywhere else library.own_project()
    if is_url(typed):
        from devmem.docs.web.urls import clean_url  # it loads the HTTP client

        if not (origin := clean_url(typed)):
            raise DevmemError("That is not a well-formed http:// or https:// address.")
    elif "://" in typed or not typed:
        raise DevmemError("A source is a path, or an address that starts with http:// or https://.")
    else:
        origin = library.location_of(real_path(typed), owner)
    known = library.backend.sources([owner])
    same = (each for each in known if each.origin.rstrip("/") == origin.rstrip("/"))
    source = next(same, DocSource(origin, owner))
    return replace(source, max_pages=max_pages or source.max_pages)


def updatable(library: DocLibrary) -> tuple[list[DocSource], list[str]]:
    """The sources that may be read again without being named, and remarks on the others.

    In a shared collection `~/notes` may be a teammate's, and mine must not be sent in its place.
    """
    sources, remarks = [], []
    for source in library.sources():
        is_same_for_all = is_url(source.origin) or is_in_project(source.origin)
        if library.settings.qdrant_url and not is_same_for_all:
            remarks.append(f"{source.origin} may be a teammate's. Name it to read it from here.")
        else:
            sources.append(source)
    return sources, [*remarks, *library.backend.problems()]


def refresh(library: DocLibrary, source: DocSource, progress: Progress, typed: str = "") -> Outcome:
    """A URL as it was `typed` may have credentials, which are used now and never stored."""
    with library.changing(source):
        known = {page.location: page for page in library.backend.pages(source)}
        try:
            if is_url(source.origin):
                reading = read_pages(typed or source.origin, source, known, progress)
            else:
                reading = read_files(library, source, known, progress)
        except (DevmemError, OSError) as error:
            return _failure(source, describe(error), [])
        if not (reading.pages or source.updated):
            cause = "nothing in it could be read" if reading.problems else _NO_DOCUMENTS
            return _failure(source, cause, reading.problems)
        pages = sorted(reading.pages, key=lambda page: page.location)
        fresh = {
            page.location: reading.texts[page.location]
            for page in pages
            if page.location not in known or known[page.location].digest != page.digest
        }
        stored = _with_totals(source, pages)
        library.backend.save(stored, pages, fresh)
        if encoder := encoder_for(library.space.repository):
            library.backend.make_vectors(stored, encoder, progress)
    changed = len(fresh.keys() & known)
    return Outcome(
        source=stored,
        is_new=not source.updated,
        added=len(fresh) - changed,
        changed=changed,
        removed=len(known.keys() - {page.location for page in pages}),
        problems=(*reading.problems, *fallback_remarks(library.space.repository)),
    )


def _with_totals(source: DocSource, pages: list[Page]) -> DocSource:
    return replace(
        source,
        updated=int(time.time()),
        revision=sha256_of(msgspec.json.encode(pages).decode())[:12],
        pages=len(pages),
        sections=sum(page.sections for page in pages),
        tokens=sum(page.tokens for page in pages),
    )


def _failure(source: DocSource, cause: str, problems: list[str]) -> Outcome:
    cause = cause.rstrip(".")
    stop = "" if cause.endswith('"') else "."  # it would be pasted with an install command
    verb, kept = ("update", "\nIts pages stay as they were.") if source.updated else ("add", "")
    error = f"Cannot {verb} {one_line(source.origin, 300)}: {cause}{stop}{kept}"
    return Outcome(source=source, problems=tuple(problems), error=error)
