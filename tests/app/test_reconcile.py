"""Which commits count as made here, and what they inherit, off the usual path."""

import threading

import pytest

from tests.support.model_server import answer_with_example
from tests.support.repo import Repo, eventually

CART = {"cart.py": "def total(prices):\n    return sum(prices)\n"}


@pytest.mark.parametrize("install_first", [True, False])
def test_an_orphan_branch_does_not_make_old_commits_new(bare_repo, install_first):
    for number in range(3):
        bare_repo.commit(f"Old {number}")
    steps = [("devmem", "install"), ("git", "switch", "-q", "--orphan", "pages")]
    for step in steps if install_first else steps[::-1]:
        bare_repo.run(*step)
    bare_repo.devmem("wait")

    commit = bare_repo.build("Start the pages")["commit"]

    assert bare_repo.noted() == {commit}


def test_a_commit_in_a_work_tree_that_is_removed_at_once_is_recorded(repo):
    script = "git worktree add -qb brief ../brief && git -C ../brief commit -qm Brief --allow-empty"
    repo.run("sh", "-c", f"{script} && git worktree remove ../brief")
    repo.await_note(repo.git("rev-parse", "brief"))


def test_a_commit_whose_reflog_entry_a_script_relabels_is_recorded(repo, monkeypatch):
    monkeypatch.setenv("GIT_REFLOG_ACTION", "release")
    repo.await_note(repo.commit("Release"))


def test_a_removed_note_stays_removed_when_the_reflog_expires(repo):
    repo.build("Add the cart", CART)
    repo.git("notes", "--ref=devmem", "remove")
    repo.git("reflog", "delete", "HEAD@{1}")
    repo.devmem("wait")
    assert repo.noted() == set()


def test_a_message_full_of_links_does_not_stall_recording(repo):
    links = ", ".join(f"https://example.com/a/b/issues/file#{number}" for number in range(60))
    assert "file#3," in repo.build(f"Fix it\n\nFixes {links} and others")["markdown"]


@pytest.fixture
def enriched(repo, server):
    """A model's build with a prompt on `side`, and `main` one commit further."""
    repo.git("branch", "side")
    repo.build("Move on", {"other.txt": "x\n"})
    repo.git("checkout", "-q", "side")
    repo.use_model(server, "ollama")
    repo.build("Add the cart", CART | {"customers/acme.py": "def acme(): pass\n"})
    repo.devmem("record", "-p", "Total the prices", "HEAD")
    return repo


@pytest.mark.parametrize(
    ("script", "number"),
    [
        ("git -c core.hooksPath=/none rebase -q main", 2),
        ("git checkout -q main && git cherry-pick side", 3),
    ],
    ids=["unreported rebase", "cherry-pick"],
)
def test_the_same_change_keeps_its_prompt_and_costs_no_second_call(
    enriched, server, script, number
):
    enriched.run("sh", "-c", script)
    enriched.devmem("wait")

    build = enriched.json("show", "HEAD")
    assert (build["number"], build["prompt"], build["author"]) == (
        number,
        "Total the prices",
        "big-model",
    )
    assert len(server.requests) == 1


def test_a_rewrite_does_not_carry_what_has_been_excluded_since(enriched):
    enriched.devmem("config", "set", "exclude", "customers/")
    enriched.git("rebase", "-q", "main")
    enriched.devmem("wait")
    assert "acme" not in enriched.note()


def test_a_rewrite_during_a_call_waits_for_that_answer(repo, server):
    release = threading.Event()
    server.respond = lambda request: release.wait(60) and answer_with_example(request)
    repo.use_model(server, "ollama")
    repo.commit("Add the cart", CART)
    eventually(lambda: server.requests)

    repo.git("commit", "-q", "--amend", "--no-edit", "--date=2020-01-01")
    repo.await_note(repo.head())
    release.set()
    repo.devmem("wait")

    assert repo.json("show", "HEAD")["author"] == "big-model"
    assert len(server.requests) == 1


def test_one_work_trees_exclusions_hold_when_another_records_its_commit(repo, tmp_path):
    repo.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    repo.write({".git/info/exclude": "team.json\n", "customers/acme.py": "x = 1\n"})
    repo.devmem("config", "set", "--team", "exclude", "customers/")
    repo.git("add", "customers")
    repo.git("-c", "core.hooksPath=/none", "commit", "-qm", "Add a customer")

    Repo(tmp_path / "side").devmem("wait")

    assert "acme" not in repo.note()


def test_the_teams_settings_hold_in_a_sparse_checkout(repo, server):
    repo.commit("Configure", {".devmemory/team.json": '{"providers": ["ollama"]}', "src/a.py": ""})
    repo.git("sparse-checkout", "set", "src")
    repo.devmem("wait")
    repo.use_model(server)

    assert not (repo.path / ".devmemory/team.json").exists()
    assert repo.build("Add b", {"src/b.py": "b = 1\n"})["author"] == "static"
    assert server.requests == []


def test_a_new_work_tree_is_not_taken_for_an_edit_of_the_views(repo, tmp_path):
    repo.git("checkout", "-qb", "side")
    repo.build("Add the cart", CART)
    repo.git("checkout", "-q", "main")
    repo.devmem("wait")

    repo.git("worktree", "add", "-q", str(tmp_path / "side"), "side")
    eventually((tmp_path / "side/.devmemory/FULL_PROJECT_CONTEXT.md").exists)
    repo.git("merge", "-q", "side")

    assert "Add the cart" in repo.devmem("show", "changelog").stdout
