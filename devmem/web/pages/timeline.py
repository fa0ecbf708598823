"""The timeline. Each filter is a page of its own, so it needs no server and no script."""

from collections.abc import Sequence
from functools import cache, partial
from typing import get_args

from devmem.app.timeline import Entry
from devmem.records.build import ChangelogGroup
from devmem.web.addresses import PEOPLE, timeline_stem
from devmem.web.contents import Contents
from devmem.web.paging import Pager, Routes, paginate
from devmem.web.templating import page

_ROWS = 50


def timeline_routes(site: Contents) -> Routes:
    routes: Routes = {PEOPLE: partial(page, "people", site)}
    kinds = get_args(ChangelogGroup)
    for (person, kind), entries in site.filtered.items():
        stem = timeline_stem(person, kind)
        routes |= listing(site, "timeline", stem, entries, person=person, kind=kind, kinds=kinds)
    return routes


def listing(
    site: Contents, template: str, stem: str, entries: Sequence[Entry], **values: object
) -> Routes:
    """Pages of builds under one chart, which is worked out once for them all."""
    bars = cache(lambda: site.axis.bars(each.data.date for each in entries))

    def make(pager: Pager) -> str:
        return page(template, site, "../", entries=entries, pager=pager, bars=bars(), **values)

    return paginate(stem, entries, _ROWS, make)


def whole_pager() -> Pager:
    """For a chart elsewhere that leads into the timeline."""
    return Pager(timeline_stem(), 1, 1, _ROWS)
