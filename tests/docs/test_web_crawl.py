import gzip
import time

import msgspec
import pytest

from devmem.base.errors import DevmemError
from devmem.docs.web import limits
from devmem.docs.web.scope import scope_of
from devmem.docs.web.site import KnownPage, read_site
from tests.support.site_server import Answer, html, known_of, read, redirect, urls_of

pytest_plugins = ["tests.support.site_server"]

HOME = "https://acme.test/"


def paths(site):
    return [url.removeprefix("https://acme.test") for url in urls_of(site)]


def sitemap(*urls, kind="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    return f'<{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{kind}>'


@pytest.fixture
def shop(internet):
    internet.add(
        "acme.test",
        {"/": html("Home", "a", "b"), "/a": html("A", "deep"), "/b": html("B"), "/deep": html("D")},
    )
    return internet


def test_a_site_on_loopback_is_read_nearest_first_under_its_path(loopback):
    pages = {
        "/docs": redirect("/docs/"),
        "/docs/": html("Home", "a.html", "b.html", "/blog/", "/docs-old/", "mailto:a@b.test"),
        "/docs/a.html": html("A", "deep.html"),
        "/docs/b.html": html("B"),
        "/docs/deep.html": html("Deep"),
    }
    loopback.add(loopback.host, pages)
    steps = []
    site = read_site(f"http://{loopback.host}/docs", {}, 10, lambda *step: steps.append(step))
    assert [page.document.title for page in site.pages] == ["Home", "A", "B", "Deep"]
    assert (site.is_whole, site.problems, steps[-1]) == (True, [], (4, 4))
    assert not [url for url in loopback.asked() if "blog" in url or "old" in url]
    assert loopback.seen[0].headers["User-Agent"].startswith("devmem/")


def test_a_page_is_taken_once_however_it_is_reached(internet):
    links = ["index.html", "a", "a/", "a#top", "a?utm_source=x", "http://www.acme.test/a"]
    pages = {"/a": html("A"), "/copy": html("A"), "/moved": redirect("/a")}
    internet.add("acme.test", {"/": html("Home", *links, "copy", "moved"), **pages})
    site = read(HOME)
    assert (paths(site), site.problems) == (["/", "/a"], [])


def test_a_noindex_page_is_only_a_way_through(shop):
    shop.pages["acme.test/a"] = html("A", "deep", head='<meta name="robots" content="noindex">')
    assert paths(read(HOME)) == ["/", "/b", "/deep"]


@pytest.mark.parametrize(
    ("given", "landing", "inside", "outside"),
    [
        ("/", "/", "/api/search /api/v2/x /go/x /node.js", "/search.html /genindex.html /a.png"),
        ("/", "/", "/en/a /changes/1.2/", "/_sources/a.rst.txt /fr/a /zh-CN/ /docs/2.x/a /next/a"),
        ("/", "/de/3.1/", "/de/3.1/a", "/en/3.1/a /de/latest/a /de/3.0/"),
        ("/fr/v1/a.html", "/fr/v1/a.html", "/fr/v1/b/c.html", "/fr/v2/a.html /"),
        ("/en/latest/", "/en/stable/", "/en/stable/a", "/en/latest/a"),
    ],
)
def test_junk_and_other_languages_and_versions_are_left_out(given, landing, inside, outside):
    host = "https://acme.test"
    scope = scope_of(host + given, host + landing)
    found = [path for path in f"{inside} {outside}".split() if scope.contains(host + path)]
    assert found == inside.split()


def test_a_site_stops_at_the_limit_of_its_text(shop, monkeypatch):
    monkeypatch.setattr(limits, "SITE_TEXT", 1)
    site = read(HOME)
    assert (paths(site), site.is_whole) == (["/"], False)
    assert site.problems[0].startswith("stopped, as its text is larger than")


def test_max_pages_cuts_the_site_short_only_if_there_are_more(shop):
    site = read(HOME, max_pages=3)
    assert (paths(site), site.is_whole) == (["/", "/a", "/b"], False)
    assert site.problems == ["stopped at 3 pages; --max-pages allows more"]
    assert "acme.test/deep" not in shop.asked()
    assert read(HOME, max_pages=4).is_whole


def test_an_update_finds_the_whole_site_through_unchanged_pages(shop):
    stored = msgspec.json.encode(known_of(read(HOME)))
    shop.add("acme.test", {"/deep": html("Changed", "new"), "/new": html("New")})
    site = read(HOME, msgspec.json.decode(stored, type=dict[str, KnownPage]))
    assert paths(site) == ["/", "/a", "/b", "/deep", "/new"]
    assert [page.document is None for page in site.pages] == [True, True, True, False, False]
    assert site.is_whole


def test_an_update_asks_by_date_where_there_is_no_etag(internet):
    date = "Tue, 01 Dec 2026 10:00:00 GMT"
    internet.pages["acme.test/a.md"] = Answer(200, {"Last-Modified": date}, b"# A\n\nText.")
    first = read(HOME + "a.md")
    assert first.pages[0].document.title == "A"
    internet.pages["acme.test/a.md"] = Answer(304)
    assert read(HOME + "a.md", known_of(first)).pages[0].document is None
    assert internet.seen[-1].headers["If-Modified-Since"] == date


def test_an_update_keeps_a_failing_page_and_drops_one_that_is_gone(shop):
    known = known_of(read(HOME))
    shop.add("acme.test", {"/a": Answer(500), "/b": Answer(410)})
    site = read(HOME, known)
    assert (paths(site), site.gone, site.is_whole) == (["/", "/a", "/deep"], (HOME + "b",), True)
    assert site.pages[1].document is None


def test_a_site_is_not_whole_if_a_new_page_fails(shop):
    shop.pages["acme.test/a"] = Answer(500)
    assert not read(HOME).is_whole


@pytest.mark.parametrize("status", [404, 500])
def test_an_update_of_a_site_that_is_down_is_an_error(shop, status):
    known = known_of(read(HOME))
    shop.pages, shop.otherwise = {}, lambda url: Answer(status)
    with pytest.raises(DevmemError, match=f"HTTP {status}"):
        read(HOME, known)


def test_a_maintenance_page_does_not_replace_a_site(internet):
    internet.otherwise = lambda url: html(url, *"abcdefghij")
    known = known_of(read(HOME))
    internet.otherwise = lambda url: html("Back soon")
    assert not read(HOME, known).is_whole


def test_a_page_that_only_refreshes_is_a_redirect(internet):
    stub = html("Redirecting", head='<meta http-equiv="refresh" content="0; url=3.1/">')
    internet.add("acme.test", {"/": stub, "/3.1/": html("Home", "a", "/3.0/"), "/3.1/a": html("A")})
    site = read(HOME)
    (problem,) = site.problems
    assert paths(site) == ["/3.1/", "/3.1/a"] and problem.endswith(f"{HOME}3.0")


def test_robots_txt_is_obeyed_also_after_a_redirect(shop):
    robots = "User-agent: devmem\nDisallow: /de*p$\n"
    shop.add("acme.test", {"/robots.txt": robots, "/b": redirect("/develop")})
    site = read(HOME)
    assert site.problems == [
        f"{HOME}{name}: robots.txt disallows it" for name in ("develop", "deep")
    ]
    assert {"acme.test/deep", "acme.test/develop"}.isdisjoint(shop.asked())


def test_crawl_delay_is_kept_up_to_a_bound(shop, monkeypatch):
    monkeypatch.setattr(limits, "LONGEST_CRAWL_DELAY_SECONDS", 0.04)
    shop.pages["acme.test/robots.txt"] = "User-agent: *\nCrawl-delay: 9999\n"
    started = time.monotonic()
    assert len(read(HOME).pages) == 4
    assert time.monotonic() - started >= 0.04 * (len(shop.seen) - 2)


def test_sitemaps_add_the_pages_that_no_link_leads_to(internet):
    index = sitemap(HOME + "pages.xml.gz", kind="sitemapindex", entry="sitemap")
    listed = sitemap(HOME + "docs/x/y", HOME + "docs/x", HOME + "blog", "https://other.test/docs/z")
    pages = {
        "/robots.txt": f"Sitemap: {HOME}maps.xml",
        "/maps.xml": index,
        "/pages.xml.gz": gzip.compress(listed.encode()),
        "/docs/": html("Home"),
        "/docs/x": html("X"),
        "/docs/x/y": html("Y"),
    }
    internet.add("acme.test", pages)
    site = read(HOME + "docs/")
    assert paths(site) == ["/docs/", "/docs/x", "/docs/x/y"]
    assert (site.is_whole, site.problems) == (True, [])


def test_a_sitemap_can_be_named(shop):
    shop.pages["acme.test/maps/all.xml"] = sitemap(HOME + "a")
    assert paths(read(HOME + "maps/all.xml")) == ["/a"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<urlset><url>", "not a well-formed sitemap"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><urlset>&b;</urlset>', "declares entities"),
        (gzip.compress(b" " * 2 * limits.MB), "larger than 1 MB"),
    ],
    ids=["broken", "entities", "bomb"],
)
def test_a_bad_sitemap_is_named_and_the_crawl_goes_on(shop, monkeypatch, content, cause):
    monkeypatch.setattr(limits, "SITEMAP_BYTES", limits.MB)
    shop.pages["acme.test/sitemap.xml"] = content
    site = read(HOME)
    assert (len(site.pages), site.is_whole) == (4, False)
    assert cause in site.problems[0]


def test_endless_sitemaps_end(shop, monkeypatch):
    monkeypatch.setattr(limits, "SITEMAPS", 4)
    shop.otherwise = lambda url: (
        sitemap(f"https://{url}.xml", kind="sitemapindex") if url.endswith("xml") else Answer(404)
    )
    assert "no more than 4 sitemaps" in read(HOME).problems[0]


def test_languages_and_versions_that_were_left_out_are_named_once(shop):
    shop.add("acme.test", {"/deep": html("Deep", "/fr/a", "/fr/b", "/2.0/a", "/de/logo.png")})
    first = read(HOME)
    for site in (first, read(HOME, known_of(first))):
        (problem,) = site.problems
        assert problem.endswith(f"until added: {HOME}2.0, {HOME}fr") and site.is_whole
    assert not any("/fr" in url for url in shop.asked())
