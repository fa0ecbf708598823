"""Reads the documentation at an address. Importing this is cheap, and needs no extra."""

from collections.abc import Callable, Mapping

from devmem.base.extras import require_extra
from devmem.docs.web.pages import KnownPage, Site, WebPage

__all__ = ["KnownPage", "Site", "WebPage", "read_site"]


def read_site(
    url: str, known: Mapping[str, KnownPage], max_pages: int, progress: Callable[[int, int], None]
) -> Site:
    """`progress` is given the pages so far and the pages expected, which grows as links are found.

    `url` may hold credentials; `urls.clean_url(url)` is the form to show.
    Raises DevmemError, with the cause alone, if nothing at all can be read.
    """
    require_extra("docs", "Reading a site", "protego", "publicsuffixlist")
    import asyncio

    from devmem.docs.web.discovery import discover

    return asyncio.run(discover(url, known, max_pages, progress))
