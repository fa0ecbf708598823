"""The pages that a site lists in its sitemaps."""

import gzip
import zlib
from io import BytesIO
from urllib.parse import urljoin
from xml.etree import ElementTree

from devmem.base.text import to_text
from devmem.docs.web import limits
from devmem.docs.web.crawl import Crawl
from devmem.docs.web.replies import Failure, Reply
from devmem.docs.web.urls import clean_url


async def find_sitemap_pages(crawl: Crawl) -> list[str]:
    root = crawl.scope.root
    guesses = [
        root + "sitemap.xml",
        *await crawl.fetcher.sitemaps(root),
        urljoin(root, "/sitemap.xml"),
    ]
    return await sitemap_pages(crawl, guesses, are_guesses=True)


async def sitemap_pages(crawl: Crawl, first: list[str], *, are_guesses: bool) -> list[str]:
    """Those in scope, the shallowest first."""
    collection, scope = crawl.collection, crawl.scope
    sitemaps, pages = list(dict.fromkeys(first)), list[str]()
    bounds = f"{limits.SITEMAPS} sitemaps or {limits.SITEMAP_URLS:,} addresses"
    too_many = f"{scope.root}: no more than {bounds} are read"
    for count, url in enumerate(sitemaps):  # an index makes the list grow
        if count == limits.SITEMAPS or len(pages) > limits.SITEMAP_URLS:
            collection.cut_short(too_many)
            break
        reply = await crawl.fetcher.get(url, is_bulk=True)
        tree = reply if isinstance(reply, Failure) else _parse(reply)
        if isinstance(tree, Failure):
            if not (tree.is_absence and are_guesses and url in first):
                collection.cut_short(str(tree))
            continue
        entries = tree.findall("*/{*}loc")
        if len(entries) > limits.SITEMAP_URLS:
            collection.cut_short(too_many)
        locations = (clean_url(entry.text or "", url) for entry in entries[: limits.SITEMAP_URLS])
        if tree.tag.endswith("sitemapindex"):
            more = [link for link in dict.fromkeys(locations) if link and link not in sitemaps]
            sitemaps += sorted(more, key=scope.covers, reverse=True)[: limits.SITEMAPS]
        else:
            pages += filter(crawl.admits, locations)
    return sorted(pages, key=lambda page: page.rstrip("/").count("/"))


def _parse(reply: Reply) -> ElementTree.Element | Failure:
    if reply.is_html:
        return Failure(reply.url, "a web page, and not a sitemap", "refused")
    content = reply.content
    try:
        if content.startswith(b"\x1f\x8b"):
            content = gzip.GzipFile(fileobj=BytesIO(content)).read(limits.SITEMAP_BYTES + 1)
        if len(content) > limits.SITEMAP_BYTES:
            cause = limits.larger_than(limits.SITEMAP_BYTES)
        elif "<!ENTITY" in (text := to_text(content).replace("\0", "").strip()):
            cause = "it declares entities, which can expand without end"
        else:
            return ElementTree.fromstring(text)
    except (ElementTree.ParseError, OSError, EOFError, zlib.error):
        cause = "not a well-formed sitemap"
    return Failure(reply.url, cause, "unreadable")
