"""The limits of a crawl, just under and far over."""

import sys
import zlib
from itertools import repeat
from threading import Barrier

import pytest

from tests.docs.test_web_github import zipped
from tests.faults import on_loopback
from tests.faults.capped import KB, MB, capped, prose
from tests.faults.test_document_limits import pdf_bytes
from tests.support.site_server import Answer, SiteServer, html, redirect

pytestmark = pytest.mark.slow
HOST, ROOT = "docs.example", "http://docs.example/"


@pytest.fixture
def site():
    with SiteServer() as server:
        yield server


def add(repo, site, url):
    words = (on_loopback.__file__, str(site.port), "docs", "add", url)
    return capped(repo, *words, program=sys.executable)


def as_html(markdown):
    return "".join(
        f"<h2>{each[3:]}</h2>" if each.startswith("#") else f"<p>{each}</p>"
        for each in markdown.split("\n\n")
    )


def numbered_pages(site, count, links):
    def page(url):
        name = url.removeprefix(f"{HOST}/")
        if not (name or "0").isdigit() or (number := int(name or 0)) >= count:
            return Answer(404)
        following = (f"/{n}" for n in range(number + 1, min(number + 1 + links, count)))
        return html(f"Page {number}", *following).replace("</main>", text)

    site.otherwise, text = page, as_html(prose(20 * KB))


def sitemap(kind, entry, names):
    entries = "".join(f"<{entry}><loc>{ROOT}{name}</loc></{entry}>" for name in names)
    return f'<{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{kind}>'


def pages(site, count):
    numbered_pages(site, count, links=300)
    return ROOT


def page_size(site, size):
    site.add(HOST, {"/": html("Big").replace("</main>", as_html(prose(size)))})
    return ROOT


def packed_page_size(site, size):
    packer, block = zlib.compressobj(1, wbits=31), as_html(prose(MB - 20 * KB)).encode()
    filling = repeat(block if size < 100 * MB else b" " * MB, size // MB)
    body = b"".join(map(packer.compress, [b"<!doctype html>", *filling])) + packer.flush()
    headers = {"Content-Type": "text/html", "Content-Encoding": "gzip"}
    site.add(HOST, {"/": Answer(200, headers, body)})
    return ROOT


def redirects(site, count):
    site.add(HOST, {f"/{n or ''}": redirect(f"/{n + 1}") for n in range(count)})
    site.add(HOST, {f"/{count}": html("Socks")})
    return ROOT


def llms_file(site, size):
    text = prose(250_000)
    parts = (f"# Page {n}\nSource: {ROOT}{n}\n\n{text}\n".encode() for n in range(size // 250_100))
    site.add(HOST, {"/llms-full.txt": Answer(200, {"Content-Type": "text/plain"}, parts)})
    return f"{ROOT}llms-full.txt"


def document(site, size):
    body = pdf_bytes(size) if size < 100 * MB else repeat(b"x" * MB, size // MB)
    site.add(HOST, {"/manual.pdf": Answer(200, {"Content-Type": "application/pdf"}, body)})
    return f"{ROOT}manual.pdf"


def unpacked_archive(site, size):
    text = prose(16 * KB) * 64  # it packs well, so the download is within its own limit
    files = {f"docs/{n}.md": f"# Page {n}\n\n{text}" for n in range(size // MB)}
    site.pages["codeload.github.com/acme/shop/zip/HEAD"] = zipped(files)
    return "https://github.com/acme/shop"


def sitemaps(site, count):
    numbered_pages(site, count, links=0)
    maps = {f"/{n}.xml": sitemap("urlset", "url", [n]) for n in range(count - 1)}
    index = sitemap("sitemapindex", "sitemap", (name[1:] for name in maps))
    site.add(HOST, {**maps, "/sitemap.xml": index})
    return f"{ROOT}sitemap.xml"


def addresses(site, count):
    numbered_pages(site, count, links=0)
    site.add(HOST, {"/sitemap.xml": sitemap("urlset", "url", range(count))})
    return f"{ROOT}sitemap.xml"


@pytest.mark.parametrize(
    ("serve", "under", "over", "refusal"),
    [
        (pages, 500, 10**9, "stopped at 500 pages"),
        (page_size, 19 * MB, 200 * MB, "20 MB"),
        (packed_page_size, 20 * MB, 2000 * MB, "20 MB"),
        (redirects, 10, 10_000, "10 redirects"),
        (llms_file, 99_000_000, 10**12, "100 MB"),
        (document, 99_000_000, 10**12, "100 MB"),
        (unpacked_archive, 199 * MB, 490 * MB, "200 MB"),
        (sitemaps, 25, 200_000, "25 sitemaps"),
        (addresses, 50_000, 900_000, "50,000 addresses"),
    ],
)
def test_a_site_is_read_up_to_a_limit_and_loses_no_page_past_it(
    bare_repo, site, serve, under, over, refusal
):
    said = add(bare_repo, site, serve(site, under))
    assert said.startswith("Added") and refusal not in said, said[-500:]
    [before] = bare_repo.json("docs", "list")["sources"]

    assert refusal in (said := add(bare_repo, site, serve(site, over))), said[-500:]
    assert bare_repo.json("docs", "list")["sources"][0]["pages"] >= before["pages"]


def dripping(site):
    return Answer(200, {}, iter(lambda: not site.closing.wait(0.5) and b" ", False))


def test_a_page_that_never_ends_is_given_up(bare_repo, site):
    site.add(HOST, {"/": html("Home", "/slow"), "/slow": dripping(site)})

    said = add(bare_repo, site, ROOT)

    assert "/slow: timed out after 30 s" in said and "1 page" in said


def test_a_document_that_never_ends_is_given_up(bare_repo, site):
    site.add(HOST, {"/manual.pdf": dripping(site)})

    assert "timed out after 120 s" in add(bare_repo, site, f"{ROOT}manual.pdf")


def test_four_requests_are_made_at_once_and_no_more(bare_repo, site):
    four, under_way, counts = Barrier(4, timeout=20), [], []

    def page():
        under_way.append(None)
        counts.append(len(under_way))
        four.wait()
        under_way.pop()
        return html("Socks")

    paths = [f"/{n}" for n in range(200)]
    site.add(HOST, {"/": html("Home", *paths), **dict.fromkeys(paths, page)})

    assert "Warning" not in add(bare_repo, site, ROOT)
    assert (len(counts), max(counts)) == (200, 4)


@pytest.mark.parametrize(("seconds", "requests"), [(0, 3), (86_400, 1)])
def test_a_busy_page_is_retried_twice_unless_the_wait_is_too_long(
    bare_repo, site, seconds, requests
):
    site.add(HOST, {"/": html("Home", "/busy"), "/busy": Answer(429, {"Retry-After": seconds})})

    assert "/busy: HTTP 429" in add(bare_repo, site, ROOT)
    assert site.asked().count(f"{HOST}/busy") == requests
