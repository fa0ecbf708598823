import stat
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pytest

from devmem.base.errors import DevmemError
from devmem.docs.web import limits
from tests.support.site_server import known_of, read, urls_of

pytest_plugins = ["tests.support.site_server"]

REPO = "https://github.com/acme/shop"
ARCHIVE = "codeload.github.com/acme/shop/zip/"
WANTED = ["README.md", "docs/a b.rst", "docs/guide/b.txt", "CHANGES.md", "src/README.md"]
OTHER = ["LICENSE.md", "notes.txt", "docs/conf.py", "docs/requirements.txt", ".github/x.md"]


def zipped(files):
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, text in sorted(files.items()):
            archive.writestr(f"shop-1234/{name}", text)
        link = ZipInfo("shop-1234/docs/link.md")
        link.external_attr = stat.S_IFLNK << 16
        archive.writestr(link, "../README.md")
    return buffer.getvalue()


SHOP = zipped({name: f"The text of {name}." for name in [*WANTED, *OTHER, "tests/case.md"]})


def test_a_repository_is_one_download_cited_by_its_blob_addresses(internet):
    internet.pages[ARCHIVE + "HEAD"] = SHOP
    site = read("https://me:secret@github.com/acme/shop.git")
    assert urls_of(site) == [f"{REPO}/blob/HEAD/{name.replace(' ', '%20')}" for name in WANTED]
    assert (site.is_whole, site.problems) == (True, [])
    [request] = internet.seen
    assert "Authorization" not in request.headers
    assert [page.document for page in read(REPO, known_of(site)).pages] == [None] * 5


def test_max_pages_keeps_the_readme_and_the_docs(internet):
    internet.pages[ARCHIVE + "HEAD"] = SHOP
    site = read(REPO, max_pages=2)
    assert (urls_of(site)[0], len(site.pages)) == (f"{REPO}/blob/HEAD/README.md", 2)
    assert not site.is_whole


def test_a_folder_is_found_on_a_branch_with_a_slash(internet):
    internet.pages[ARCHIVE + "release/2"] = SHOP
    site = read(f"{REPO}/tree/release/2/docs/guide")
    assert (urls_of(site), site.problems) == ([f"{REPO}/blob/release/2/docs/guide/b.txt"], [])


def test_one_file_is_fetched_alone(internet):
    internet.pages["raw.githubusercontent.com/acme/shop/main/docs/a.md"] = "# A\n\nText."
    [page] = read(f"{REPO}/blob/main/docs/a.md?plain=1#L2").pages
    assert (page.url, page.document.title) == (f"{REPO}/blob/main/docs/a.md", "A")


def test_a_bad_file_is_named_and_its_old_page_kept(internet, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_BYTES", limits.MB)
    internet.pages[ARCHIVE + "HEAD"] = zipped({"README.md": "Hi.", "docs/big.md": "Small."})
    known = known_of(read(REPO))
    files = {"README.md": "Hello.", "docs/big.md": "x" * 2 * limits.MB, "docs/c.pdf": "%PDF-oops"}
    internet.pages[ARCHIVE + "HEAD"] = zipped(files)
    site = read(REPO, known)
    assert [page.document is None for page in site.pages] == [False, True]
    assert site.problems[0] == f"{REPO}/blob/HEAD/docs/big.md: larger than 1 MB"
    assert site.problems[1].startswith(f"{REPO}/blob/HEAD/docs/c.pdf: ")


@pytest.mark.parametrize(
    ("url", "archive", "cause"),
    [
        (REPO, SHOP, "unpacked, its documents are larger than"),
        (REPO, SHOP[:500], "not a sound zip file"),
        (REPO + "-private", SHOP, "no such public repository"),
        (REPO + "/issues/1", SHOP, "is not a repository"),
    ],
    ids=["bomb", "corrupt", "missing", "issue"],
)
def test_what_cannot_be_read_is_an_error_with_the_cause(internet, monkeypatch, url, archive, cause):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 30)
    internet.pages[ARCHIVE + "HEAD"] = archive
    with pytest.raises(DevmemError, match=cause):
        read(url)


def test_max_pages_is_reported_though_copies_leave_room(internet):
    files = {f"docs/{name}.md": text for name, text in zip("abcde", "11123", strict=True)}
    internet.pages[ARCHIVE + "HEAD"] = zipped(files)
    site = read(REPO, max_pages=2)
    assert (site.is_whole, site.problems) == (
        False,
        ["stopped at 2 pages; --max-pages allows more"],
    )
