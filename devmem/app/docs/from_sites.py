"""Reading a source that is on the web."""

from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from devmem.app.docs.backend import Progress
from devmem.app.docs.preparing import BULK_PAGES, Reading, prepare
from devmem.docs.readers.gaps import gap_in
from devmem.docs.web.site import KnownPage, read_site
from devmem.records.docs import DocSource, Page, Validators

MAX_PAGES = 500


def read_pages(
    url: str, source: DocSource, known: Mapping[str, Page], progress: Progress
) -> Reading:
    """`url` is the source's origin, with any credentials that were typed."""
    fetched = {name: msgspec.convert(page.fetched, KnownPage) for name, page in known.items()}
    if len(known) < source.pages:  # a lost page may have come in one file with those that are left
        fetched = {name: replace(page, validators=Validators()) for name, page in fetched.items()}
    site = read_site(url, fetched, source.max_pages or MAX_PAGES, progress)
    reading = Reading(problems=site.problems)
    bulk = sum(bool(each.document) for each in site.pages) >= BULK_PAGES
    for each in site.pages:
        document = each.document
        page, text = prepare(each.url, document, bulk=bulk) if document else (known[each.url], None)
        reading.take(replace(page, fetched=msgspec.to_builtins(each.known)), text, gap_in(document))
    if not site.is_whole:
        settled = {*site.gone, *(each.url for each in site.pages)}
        reading.pages += [page for name, page in known.items() if name not in settled]
    return reading
