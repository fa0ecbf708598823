"""The list of files, and each one's history."""

from itertools import groupby

from devmem.web.addresses import file_stem
from devmem.web.contents import Contents
from devmem.web.pages.timeline import listing
from devmem.web.paging import Pager, Routes, paginate
from devmem.web.templating import page

_ROWS = 400


def file_routes(site: Contents) -> Routes:
    paths = sorted(site.histories, key=lambda path: path.rpartition("/")[::2])

    def make(pager: Pager) -> str:
        folders = groupby(paths[pager.rows], lambda path: path.rpartition("/")[0])
        return page("files", site, folders=folders, pager=pager)

    routes = paginate("files/index", paths, _ROWS, make)
    for path, entries in site.histories.items():
        routes |= listing(site, "file", file_stem(path), entries, path=path)
    return routes
