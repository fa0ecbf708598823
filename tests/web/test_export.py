"""The export holds only what the team already shares."""

import pytest

from devmem.app.workspace import open_workspace
from devmem.records.build import SECURITY
from devmem.store.folds import Fold
from tests.support.repo import Repo
from tests.web.sites import ask, serving, text_of

PAY = "def pay():\n    return 1\n"


def share(repo, run):
    repo.git("push", "-q", "origin", "main")
    run("sync")


def test_private_words_are_served_but_never_exported(bare_repo, run, origin, site, tmp_path):
    repo = bare_repo
    repo.commit("Start", {"pay.py": PAY})
    run("remember", "Pay in cents", "--key", "cents", "--anchor", "pay.py::pay")
    shared = repo.commit("Add the till", {"till.py": "import pay\n\nx = eval(input())\n"})
    run("record", shared, "-p", "sharedprompt")
    withdrawn = repo.commit("Add plantedwithdrawn", {"gone.txt": "x"})
    run("record", withdrawn)
    repo.git("tag", "v1.0", shared)
    repo.git("push", "-q", "origin", "v1.0")
    share(repo, run)
    repo.git("tag", "v2-plantedtag")
    run("redact", withdrawn, "--yes")
    run("record", "--force", shared, "-p", "plantedrevision")
    workspace = open_workspace(repo.path)
    (workspace.place.overlays / f"{shared}.md").write_text(f"## {SECURITY}\n\nplantedfinding\n")
    workspace.builds.prompts.attach(shared, ["plantedcapture"], is_shared=False)
    run("remember", "plantedunpushed memory")
    run("record", repo.commit("Add plantedcommit", {"plantedfolder/a.py": "# TODO: plantedtodo\n"}))
    workspace.builds.folds.update({shared: Fold((repo.head(),))})
    run("remember", "planteduncommitted memory")
    run("remember", "plantedpersonal memory", "--scope", "project")
    repo.write({"pay.py": "def pay():\n    return 'planteddraft'\n"})
    run("record", "-p", "planteddraft")
    for view in ("project-brain.md", "changelog.md"):
        repo.write({f".devmemory/{view}": f"{repo.view(view)}\n- plantededit\n"})

    with serving(repo) as server:
        pages = ("", "memory/index.html", f"builds/{shared}.html", "search.html?q=memory")
        served = "".join(ask(server, page).text for page in pages)
    for word in ("finding", "capture", "revision", "commit", "uncommitted", "unpushed", "edit"):
        assert f"planted{word}" in served
    assert "in uncommitted work" in served and "Folded into" in served
    assert "plantedpersonal" not in served

    said, text = run("web", "--out", site), text_of(site)
    assert "Wrote 1 build and 1 team memory" in said and "1 commit not yet on origin" in said
    assert all(each in text for each in ("sharedprompt", "Pay in cents", "Released in v1.0"))
    for private in ("planted", "Stale", "Build 0", "input()", str(tmp_path), repo.head()[:7]):
        assert private not in text


def test_a_fresh_clone_exports_the_teams_builds_and_follows_them(
    bare_repo, run, origin, site, tmp_path
):
    repo, clone = bare_repo, Repo(tmp_path / "clonename")
    first = repo.commit("Start", {"pay.py": PAY})
    repo.git("checkout", "-qb", "topic")
    run("remember", "Pay in cents", "--anchor", "pay.py::pay")
    run("record", repo.commit("Pay more", {"pay.py": PAY.replace("1", "2")}), "-p", "branchprompt")
    run("record", first)
    repo.git("push", "-q", "origin", "topic")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--squash", "topic")
    squash = repo.commit("Pay more (#1)")
    share(repo, run)
    repo.git("push", "-q", "origin", ":topic")
    repo.git("clone", "-q", "-b", "main", origin.as_uri(), str(clone.path))
    clone.git("checkout", "-q", "--detach")

    assert "Wrote 2 builds" in run("-C", clone.path, "web", "--out", site)
    assert "branchprompt" in (site / f"builds/{squash}.html").read_text()
    assert "has changed" in (site / "memory/index.html").read_text()
    assert "clonename" not in text_of(site)

    run("-C", repo.path, "redact", first, "--yes")
    run("sync")
    assert "Removed" in run("-C", clone.path, "web", "--out", site)
    assert first not in text_of(site)

    origin.rename(tmp_path / "away")
    assert "goes by the last fetch" in run("web", "--out", site)
    assert (site / f"builds/{squash}.html").exists()


def test_without_a_remote_what_is_committed_counts_unless_share_is_off(bare_repo, run, site):
    assert "no commits yet" in run("web", "--out", site)
    assert "devmem install" in (site / "index.html").read_text()
    run("record", bare_repo.commit("Add socks", {"pay.py": PAY}))
    assert "has no remote" in run("web", "--out", site) and "Add socks" in text_of(site)
    run("config", "set", "share", "false")
    assert "1 build that only this clone has: `share` is off" in run("web", "--out", site)
    assert "Add socks" not in text_of(site)
    bare_repo.git("remote", "add", "fork", "../nowhere")
    assert "config set remote fork" in run("web", "--out", site, status=1)


def test_a_remote_with_nothing_pushed_gives_an_empty_site(bare_repo, run, origin, site):
    run("record", bare_repo.commit("Add socks", {"README.md": "# Socks\n"}))
    assert "Wrote 0 builds" in run("web", "--out", site)
    assert "socks" not in text_of(site).lower()


@pytest.mark.parametrize("is_built_on", [False, True])
def test_a_commit_that_was_taken_off_the_remotes_branch_is_not_exported(
    bare_repo, run, origin, site, is_built_on
):
    kept = bare_repo.commit("Start", {"pay.py": PAY})
    run("record", bare_repo.commit("Add planteddropped", {"gone.txt": "x"}))
    share(bare_repo, run)
    later = Repo(origin).git("commit-tree", "-p", kept, "-m", "Later", f"{kept}^{{tree}}")
    Repo(origin).git("update-ref", "refs/heads/main", later if is_built_on else kept)

    assert "1 commit not yet on origin" in run("web", "--out", site)
    assert "planted" not in text_of(site)
