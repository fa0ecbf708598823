"""Adding, updating and removing sources, with the local back end."""

import os
import shutil

import pytest

from devmem.base import extras
from tests.support.memory import TOKEN, holders
from tests.support.repo import Repo
from tests.support.site_server import Answer, html

pytest_plugins = ["tests.support.site_server"]

GUIDE = {
    "docs/knitting.md": "# Knitting\n\nCast on.\n\n## Heels\n\nTurn the heel with a gusset.\n",
    "docs/washing.rst": "Washing\n=======\n\nWool wants lukewarm water.\n",
}


def found(devmem, *words, **options):
    return [each["source"] for each in devmem.json("docs", "query", *words, **options)["results"]]


def pages(devmem, source):
    return [each["source"] for each in devmem.json("docs", "inspect", source)["pages"]]


@pytest.fixture
def guide(devmem, bare_repo):
    bare_repo.commit("Write the guide", GUIDE)
    assert (
        "Added docs to this project: 2 pages, 3 sections." in devmem("docs", "add", "docs").stdout
    )


def test_pages_are_kept_as_markdown_outside_the_work_tree(devmem, bare_repo, home, guide):
    assert bare_repo.git("status", "--porcelain", "--ignored") == ""
    (page,) = [file for file in holders("lukewarm", home / ".devmemory") if file.suffix == ".md"]
    assert page.read_text() == "# Washing\n\nWool wants lukewarm water.\n"
    (source,) = devmem.json("docs", "list")["sources"]
    assert (source["source"], source["scope"], source["pages"]) == ("docs", "project", 2)
    assert devmem.json("docs", "inspect")["sections"] == 3
    sections = devmem.json("docs", "inspect", "docs", "knit")["sections"]
    assert [each["title"] for each in sections] == ["Knitting", "Knitting > Heels"]
    assert "could be" in devmem("docs", "inspect", "docs", "ing.", status=1).stderr


def test_a_source_is_the_projects_in_any_work_tree_or_mine_everywhere(
    devmem, bare_repo, home, tmp_path, guide
):
    other = Repo.create(tmp_path / "other")
    other.commit("Start another")
    (home / "darning.txt").write_text("Darn a heel over a mushroom.\n")
    devmem("docs", "add", home / "darning.txt", "--global")
    assert sorted(found(devmem, "heel")) == ["docs/knitting.md", "~/darning.txt"]
    assert found(devmem, "heel", cwd=other.path) == found(devmem, "heel", cwd=home)
    assert found(devmem, "heel", cwd=home) == ["~/darning.txt"]
    bare_repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    assert found(devmem, "heel", "--source", ".", cwd=tmp_path / "linked/docs") == [
        "docs/knitting.md"
    ]


def test_an_update_reads_what_changed_and_drops_what_is_gone(
    devmem, bare_repo, home, guide, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.delattr("devmem.app.docs.from_files.read_document")
        assert devmem("docs", "add", "./docs/") == ("No change in docs: 2 pages, 3 sections.\n", "")
    bare_repo.write({"docs/washing.rst": None, "docs/dyeing.md": "Use madder."})
    bare_repo.write({"docs/knitting.md": "# Knitting\n\nGraft the toe.\n"})
    assert "1 added, 1 changed, 1 removed" in devmem("docs", "update").stdout
    assert found(devmem, "gusset lukewarm") == []
    assert sorted(found(devmem, "madder toe")) == ["docs/dyeing.md", "docs/knitting.md"]
    assert holders("lukewarm", home) == []


def test_bad_files_and_sources_are_named_and_old_pages_stay(devmem, bare_repo, guide):
    bare_repo.write({"docs/knitting.md": b"\0\1\2" * 99, "docs/chart.pdf": b"%PDF-1.4 torn"})
    bare_repo.write({"notes.md": "Block it flat."})
    done = devmem("docs", "add", "missing", "docs", "notes.md", status=1)
    assert "Cannot add missing: there is no such file or folder" in done.stderr
    assert "docs/chart.pdf: " in done.stderr and "earlier text stays" in done.stderr
    shutil.rmtree(bare_repo.path / "docs")
    assert "Its pages stay" in devmem("docs", "update", status=1).stderr
    assert sorted(found(devmem, "gusset flat")) == ["docs/knitting.md", "notes.md"]


@pytest.mark.every_git
def test_what_is_ignored_excluded_hidden_secret_or_outside_is_not_stored(
    devmem, bare_repo, home, tmp_path
):
    (home / ".config/git").mkdir(parents=True)
    (home / ".config/git/ignore").write_text("mine.md\n")
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/far.md").write_text("zebrafish")
    inner = Repo.create(bare_repo.path / "docs/inner")
    inner.write({".gitignore": "own.md\n", "own.md": "zebrafish", "open.md": "Purl."})
    unread = ["deep/nested.md", "local.md", "mine.md", "private/a.md", "inner/private/b.md"]
    unread += [".hidden/a.md", "node_modules/a/README.md", ".env.txt"]
    bare_repo.write({f"docs/{name}": "zebrafish" for name in unread})
    bare_repo.write({"docs/deep/.gitignore": "nested.md\n", ".git/info/exclude": "local.md\n"})
    bare_repo.write({"docs/keys.md": f"# Key {TOKEN}\n\nLog in with {TOKEN}.\n"})
    (bare_repo.path / "docs/far.md").symlink_to(tmp_path / "outside/far.md")
    (bare_repo.path / "docs/away").symlink_to(tmp_path / "outside")
    devmem("config", "set", "exclude", "private")
    devmem("docs", "add", "docs")
    assert pages(devmem, "docs") == ["docs/inner/open.md", "docs/keys.md"]
    devmem("docs", "add", bare_repo.path.parent, "--global")
    assert len(pages(devmem, bare_repo.path.parent)) == 3  # `outside` is within this one
    devmem("docs", "remove", bare_repo.path.parent, "--yes")
    assert "what git ignores" in devmem("docs", "add", "docs/local.md", status=1).stderr
    assert holders("zebrafish", home) == holders(TOKEN, home) == []


def test_a_later_exclusion_holds_at_once_and_a_later_link_is_refused(
    devmem, bare_repo, tmp_path, guide
):
    devmem("config", "set", "exclude", "washing.rst")
    assert found(devmem, "lukewarm") == []
    (bare_repo.path / "docs").rename(tmp_path / "elsewhere")
    (bare_repo.path / "docs").symlink_to(tmp_path / "elsewhere")
    assert "symbolic link" in devmem("docs", "update", status=1).stderr


def test_removing_asks_first_and_leaves_no_word(devmem, bare_repo, home, guide):
    bare_repo.write({"notes.md": "Block it flat."})
    devmem("docs", "add", "notes.md")
    assert "--yes" in devmem("docs", "remove", "docs", status=2).stderr
    assert "Would remove docs" in devmem("docs", "remove", "docs", "--dry-run").stdout
    assert found(devmem, "gusset") == ["docs/knitting.md"]
    devmem("docs", "remove", "docs", "--yes")
    assert holders("gusset", home) == holders("knitting", home) == []
    assert found(devmem, "gusset flat") == ["notes.md"]
    assert "in full" in devmem("docs", "remove", "notes", "--yes", status=1).stderr


def test_the_index_is_made_again_from_the_pages_alone(devmem, bare_repo, home, guide, monkeypatch):
    index, before = home / ".devmemory/docs/index.db", devmem.json("docs", "query", "heel wool")
    shutil.rmtree(bare_repo.path / "docs")
    index.write_bytes(b"torn" * 2000)
    assert devmem.json("docs", "query", "heel wool") == before
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # a home that may only be read
    assert devmem.json("docs", "query", "heel wool") == before
    index.unlink()
    assert devmem.json("docs", "query", "heel wool") == before
    assert not index.exists()


def test_a_lost_page_is_read_again_and_a_damaged_manifest_is_named(devmem, home, guide):
    next(home.glob(".devmemory/docs/*/*/*knitting*")).unlink()
    assert "1 added" in devmem("docs", "update").stdout
    next(home.glob(".devmemory/docs/*/*/manifest.json")).write_text("{")
    assert "manifest.json is damaged" in devmem("docs", "list").stderr
    devmem("docs", "add", "docs")
    assert found(devmem, "gusset") == ["docs/knitting.md"]


def test_files_that_need_a_missing_extra_share_one_warning(devmem, bare_repo, monkeypatch):
    bare_repo.write(GUIDE | {f"docs/{number}.html": html("Socks") for number in range(20)})
    monkeypatch.setattr("devmem.base.extras.find_spec", lambda name: None)
    (warning,) = devmem("docs", "add", "docs").stderr.splitlines()
    assert "14 more" in warning and "git-devmem[docs]" in warning


def test_a_large_folder_is_read_by_several_processes(devmem, bare_repo):
    bare_repo.write({f"docs/{name}.md": f"{name} row.\n\n" * 20_000 for name in ("knit", "purl")})
    bare_repo.write({"docs/torn.pdf": b"%PDF"})
    done = bare_repo.devmem("docs", "add", "docs")
    assert "docs/torn.pdf: " in done.stderr and found(devmem, "purl")[0] == "docs/purl.md"


def test_a_site_is_updated_by_conditional_requests_and_survives_an_outage(devmem, loopback, home):
    site = {"/": html("Socks", "/heels", "/toes"), "/heels": html("Gussets"), "/toes": html("Toes")}
    loopback.add(loopback.host, site)
    url = f"http://{loopback.host}"
    done = devmem("docs", "add", f"http://me:hunter22@{loopback.host}", "--max-pages", 2)
    assert "2 pages" in done.stdout and "--max-pages" in done.stderr
    assert holders("hunter22", home) == []
    assert "1 added" in devmem("docs", "add", url, "--max-pages", 9).stdout
    assert found(devmem, "gussets") == [f"{url}/heels"]
    del loopback.pages[f"{loopback.host}/toes"]
    loopback.seen.clear()
    assert "1 removed" in devmem("docs", "update", url).stdout
    assert [each.status for each in loopback.seen if each.url.endswith("/heels")] == [304]
    loopback.pages, loopback.otherwise = {}, lambda url: Answer(503)
    assert "Its pages stay" in devmem("docs", "update", status=1).stderr
    assert found(devmem, "gussets") == [f"{url}/heels"]


def test_the_index_pages_of_a_built_site_are_not_read(devmem, tmp_path):
    (tmp_path / "site").mkdir()
    for name in ("index", "genindex", "genindex-A", "py-modindex"):
        (tmp_path / f"site/{name}.html").write_text(html(name))
    assert "1 page," in devmem("docs", "add", tmp_path / "site").stdout


def test_the_command_that_installs_the_extra_ends_its_line(devmem, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    said = devmem("docs", "add", "http://127.0.0.1:9/", status=1).stderr
    assert said.endswith(f"{extras.install_command('docs')}\n")


def test_a_lost_page_is_fetched_again_though_the_file_that_it_came_in_is_unchanged(
    devmem, loopback, home
):
    url = f"http://{loopback.host}"
    text = "".join(
        f"# {name}\nSource: {url}/{name}\n\nDarn the {name}.\n" for name in ("heel", "toe")
    )
    loopback.add(loopback.host, {"/llms-full.txt": text})
    devmem("docs", "add", f"{url}/llms-full.txt")
    next((home / ".devmemory/docs").rglob("*heel*.md")).unlink()

    assert "1 added; now 2 pages" in devmem("docs", "update").stdout


def test_an_index_that_is_written_in_parts_ranks_as_one_written_at_once(
    devmem, bare_repo, home, monkeypatch
):
    bare_repo.write({f"docs/{n}.md": f"# Sock {n}\n\n{'wool ' * n}heel\n" for n in range(1, 8)})
    devmem("docs", "add", "docs")
    at_once = devmem.json("docs", "query", "wool", "--limit", 9)["results"]
    for file in (home / ".devmemory/docs").glob("index.db*"):
        file.unlink()
    monkeypatch.setattr("devmem.search.docs.index._SECTIONS_IN_MEMORY", 2)

    in_parts = devmem.json("docs", "query", "wool", "--limit", 9)["results"]

    assert at_once and in_parts == at_once
