"""Answering a question from the documentation."""

from collections.abc import Sequence
from itertools import islice

from msgspec import Struct

from devmem.app.docs.library import DocLibrary, is_in_project
from devmem.app.meaning import encoder_for, fallback_remarks
from devmem.base.globs import matcher
from devmem.records.docs import DocSource, Match
from devmem.search.docs.budget import Excerpt, fit
from devmem.search.docs.fields import with_versions
from devmem.search.docs.ranking import arranged, relevances
from devmem.search.terms import weighted_terms

BUDGET, LIMIT = 3000, 5
_CANDIDATES = 100


class Answer(Struct, frozen=True):
    excerpts: list[Excerpt]
    left_out: int
    """Sections within the limit for which the budget had no room."""
    searched: list[DocSource]
    problems: list[str]


def answer(
    library: DocLibrary,
    question: str,
    *,
    budget: int = BUDGET,
    limit: int = LIMIT,
    source: str = "",
) -> Answer:
    sources = [library.source(source)] if source else library.sources()
    found = best_matches(library, question, sources, limit)
    excerpts = fit(found, weighted_terms(question), budget)
    return Answer(excerpts, len(found) - len(excerpts), sources, limitations(library))


def limitations(library: DocLibrary) -> list[str]:
    """What kept the search that was just made from being whole. Mostly nothing."""
    return [*library.backend.problems(), *fallback_remarks(library.space.repository)]


def best_matches(
    library: DocLibrary, question: str, sources: Sequence[DocSource], limit: int
) -> list[Match]:
    if not (sources and question.strip()):
        return []
    backend, most = library.backend, _CANDIDATES + limit
    terms = weighted_terms(with_versions(question))
    by_words = backend.by_words(terms, sources, most)
    encoder = encoder_for(library.space.repository)
    by_meaning = backend.by_meaning(question, encoder, sources, most) if encoder else []
    # A file that was excluded since it was read stays out of answers until an update drops it.
    is_excluded = matcher(library.settings.exclude)
    matches = [
        match
        for match in relevances(terms, by_words, by_meaning)
        if not (is_excluded(match.passage.location) and is_in_project(match.passage.location))
    ]
    return list(islice(arranged(matches, question), limit))
