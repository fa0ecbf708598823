"""Uncommitted work is recorded as drafts, and the commit that holds it takes them over."""

import os

import pytest

from devmem.app.drafts import gathering
from devmem.app.drafts.making import record_draft
from devmem.app.workspace import open_workspace
from tests.support.memory import TOKEN, holders
from tests.support.repo import Repo, wait_for_workers

CART = "def total(items):\n    return sum(items)\n"
TAX = "def tax(amount):\n    return amount * 0.2\n"


def files(build):
    return {each["path"]: each["status"] for each in build["files"]}


def listed(devmem):
    return [(each["number"], each["draft"]) for each in devmem.json("log")["builds"]]


def prompt_of(devmem, repo, message="Commit it"):
    commit = repo.commit(message)
    return devmem.json("show", commit)["prompt"]


def test_a_draft_has_untracked_files_and_touches_nothing_of_gits(devmem, repo):
    repo.write({"cart.py": CART, "staged.txt": "one\n", "README.md": None})
    repo.git("add", "staged.txt")
    repo.write({"staged.txt": "two\n"})
    index = repo.path / ".git/index"

    def state():
        asked = ("for-each-ref", "count-objects", "stash list")
        return index.read_bytes(), [repo.git(*each.split()) for each in asked]

    before = state()
    assert "3 files as draft 001" in devmem("record", "-p", "Add a cart").stdout

    assert state() == before
    build = devmem.json("show", 1)
    assert files(build) == {"cart.py": "added", "staged.txt": "added", "README.md": "deleted"}
    assert (build["commit"], build["draft"], build["prompt"]) == (None, True, "Add a cart")
    assert {"name": "total", "path": "cart.py", "change": "added"} in build["symbols"]
    assert "draft, not committed" in repo.view("build-001-add-a-cart.md")


def test_a_second_draft_covers_only_what_changed_since(devmem, repo):
    repo.write({"cart.py": CART, "scrap.py": "x = 1\n", "same.py": "y = 1\n"})
    devmem("record", "-p", "One")
    assert "no change since" in devmem("record", "-p", "Again").stdout

    repo.write({"cart.py": CART + TAX, "scrap.py": None})
    devmem("record")

    build = devmem.json("show", 2)
    assert files(build) == {"cart.py": "modified", "scrap.py": "deleted"}
    assert [each["name"] for each in build["symbols"] if each["path"] == "cart.py"] == ["tax"]
    assert listed(devmem) == [(2, True), (1, True)]


def test_the_commit_takes_the_prompts_and_the_first_number(devmem, repo):
    repo.write({"cart.py": "LIMIT = 1\n"})
    devmem("record", "-p", "Try a limit")
    repo.write({"cart.py": "LIMIT = 1\n" + CART})
    devmem("record", "-p", "Sum them")
    repo.write({"cart.py": "LIMIT = 9\n" + CART.replace("(items)", "(\n    items,\n)") + TAX})

    assert prompt_of(devmem, repo) == "Try a limit\n\nSum them"

    assert "> Sum them" in repo.note()
    assert listed(devmem) == [(1, False)]
    assert devmem.json("show", 2)["commit"] == repo.head()
    assert [each.name for each in repo.path.glob(".devmemory/build-*")] == [
        "build-001-commit-it.md"
    ]
    assert "no uncommitted changes" in devmem("record").stdout
    assert not list(repo.path.glob(".git/devmem/drafts/objects/??/*"))


def test_work_that_is_committed_in_parts_gives_each_part_the_prompt(devmem, repo):
    repo.write({"cart.py": CART, "tax.py": TAX})
    devmem("record", "-p", "Charge for it")
    repo.git("add", "cart.py")
    repo.git("commit", "-qm", "Cart")
    assert devmem.json("show", "HEAD")["prompt"] == "Charge for it"
    assert listed(devmem) == [(1, True), (2, False)]
    assert "no change since" in devmem("record").stdout

    (repo.path / "tax.py").rename(repo.path / "vat.py")
    assert prompt_of(devmem, repo) == "Charge for it"
    assert listed(devmem) == [(3, False), (2, False)]


def test_work_that_was_thrown_away_reaches_no_commit(devmem, repo):
    repo.commit("Start", {"cart.py": CART, "uv.lock": "a\n"})
    repo.write({"cart.py": CART + TAX, "uv.lock": "b\n"})
    devmem("record", "-p", "A plan that I dropped")
    repo.git("checkout", ".")
    assert listed(devmem) == [(1, False)]

    repo.write({"cart.py": CART + "def empty():\n    return []\n", "uv.lock": "c\n"})
    assert prompt_of(devmem, repo) is None

    repo.write({"cart.py": "z = 3\n"})
    assert listed(devmem) == [(3, False), (1, False)]


def test_stashed_work_keeps_its_prompt_from_a_fix_to_the_same_file(devmem, repo):
    repo.commit("Start", {"cart.py": CART})
    repo.write({"cart.py": CART + TAX})
    devmem("record", "-p", "Add a tax")
    repo.git("stash")
    repo.write({"cart.py": "import decimal\n" + CART})
    devmem("record")
    assert devmem.json("show", 3)["symbols"] == []
    assert prompt_of(devmem, repo) is None

    repo.git("stash", "pop")
    assert listed(devmem)[0] == (2, True)
    assert "no change since" in devmem("record").stdout
    repo.git("mv", "cart.py", "basket.py")
    assert prompt_of(devmem, repo) == "Add a tax"


@pytest.mark.parametrize(
    ("drafted", "committed"),
    [
        ("def a():\n    return None\n", "def unrelated():\n    return None\n"),
        ("import os, re\n", "import os, json\n"),
        ("import os\nsize = 2\n", "import os\nsize = 3\n"),
    ],
)
def test_a_little_in_common_with_discarded_work_is_not_enough(devmem, repo, drafted, committed):
    repo.commit("Start", {"cart.py": "import os\nsize = 1\n"})
    repo.write({"cart.py": drafted})
    devmem("record", "-p", "Abandoned")
    repo.write({"cart.py": committed})
    devmem("record")

    assert prompt_of(devmem, repo) is None


def test_a_prompt_covers_what_the_watcher_drafted_since_the_last_one(devmem, repo):
    for name, text in {"cart.py": CART, "tax.py": TAX, ".tax.py.swp": "x"}.items():
        repo.write({name: text})
        record_draft(open_workspace(repo.path), "watcher")
    devmem("record", "-p", "Charge for it")

    assert [each["title"] for each in devmem.json("log")["builds"]] == ["Added tax", "Added total"]
    assert [devmem.json("show", number)["prompt"] for number in (1, 2)] == ["Charge for it"] * 2


def test_a_file_that_was_ignored_while_its_draft_waited_goes_to_no_model(devmem, repo, server):
    repo.use_model(server, max_calls=0)
    repo.write({"cart.py": CART})
    devmem("record")
    wait_for_workers(repo.path)
    repo.write({".git/info/exclude": "cart.py\n"})
    devmem("config", "set", "max_calls", 5)
    devmem("wait")

    assert server.requests == [] and devmem.json("status")["pending"] == 0


def test_an_agents_prompt_stays_out_of_the_note(devmem, repo):
    repo.write({"cart.py": CART})
    record_draft(open_workspace(repo.path), "agent", "Sum them, and hurry")
    assert devmem.json("show", 1)["prompt"] == "Sum them, and hurry"

    assert prompt_of(devmem, repo) == "Sum them, and hurry"
    assert "hurry" not in repo.note()


def test_a_prompt_can_be_given_after_the_draft_and_withdrawn_with_it(devmem, repo):
    repo.write({"cart.py": CART})
    devmem("record")
    assert devmem.json("record", "-p", "Zanzibar")["action"] == "prompted"
    assert devmem.json("show", 1)["prompt"] == "Zanzibar"

    assert "--yes" in devmem("redact", 1, status=2).stderr
    devmem("redact", 1, "--yes")

    assert not holders("Zanzibar", repo.path)
    assert not list(repo.path.glob(".git/devmem/drafts/objects/??/*"))
    assert prompt_of(devmem, repo) is None


def test_an_edit_that_keeps_size_and_time_is_seen(devmem, repo):
    file = repo.path / "cart.py"
    repo.write({"cart.py": "x = 1\n"})
    devmem("record")
    before = file.stat()
    file.write_text("x = 2\n")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert files(devmem.json("record")) == {"cart.py": "modified"}


def test_what_must_not_be_read_is_left_out(devmem, repo, home, monkeypatch):
    monkeypatch.setattr(gathering, "LARGEST_FILE", 1 << 20)
    devmem("config", "set", "exclude", "private")
    repo.write({"private/plan.txt": "Zanzibar", ".env": "A=Zanzibar", "big.txt": "a" * (2 << 20)})
    repo.write({"cart.py": f'KEY = "{TOKEN}"\n'})
    (repo.path / "loop").symlink_to("loop")
    repo.git("init", "-q", "inner")

    made = devmem.json("record", "-p", f"Use {TOKEN}")

    assert files(made) == {"cart.py": "added", "loop": "added"}
    assert made["left_out"] == {".env": "such files hold secrets", "big.txt": "it is over 1 MB"}
    kept = (repo.path / ".git/devmem", repo.path / ".devmemory", home)
    assert not holders("Zanzibar", *kept) and not holders(TOKEN, *kept)


def test_too_much_is_refused_with_the_folder_to_ignore(devmem, repo, monkeypatch):
    monkeypatch.setattr(gathering, "MOST_FILES", 3)
    repo.write({f"generated/{n}.js": "x" for n in range(4)} | {"a.py": "x"})

    assert "mostly in generated" in devmem("record", status=1).stderr


def test_a_merge_under_way_is_not_ones_own_work(devmem, bare_repo):
    bare_repo.commit("Start", {"a.txt": "1\n"})
    bare_repo.git("checkout", "-qb", "other")
    bare_repo.commit("Theirs", {"b.txt": "2\n"})
    bare_repo.git("checkout", "-q", "main")
    bare_repo.git("merge", "-q", "--no-ff", "--no-commit", "other")

    assert "A merge is under way" in devmem("record", status=1).stderr


@pytest.mark.parametrize("options", [(), ("--object-format=sha256",)])
def test_it_works_before_the_first_commit_and_without_install(devmem, tmp_path, options):
    repo = Repo.create(tmp_path / "new", *options)
    repo.write({"cart.py": CART, "gone.py": "x = 1\n"})
    devmem("record", "-p", "Add a cart", cwd=repo.path)
    repo.write({"gone.py": None})
    assert files(devmem.json("record", cwd=repo.path)) == {"gone.py": "deleted"}

    repo.commit("Start")
    devmem("record", "HEAD", cwd=repo.path)
    assert "> Add a cart" in repo.note()


def test_the_model_enriches_a_draft_and_never_reads_an_agents_prompt(devmem, repo, server):
    repo.use_model(server)
    repo.write({"cart.py": CART})
    record_draft(open_workspace(repo.path), "agent", "Zanzibar")
    devmem("wait")

    assert devmem.json("show", 1)["author"] == "big-model"
    (request,) = server.requests
    assert "def total" in request.prompt and "Zanzibar" not in request.prompt
    assert repo.git("for-each-ref", "refs/notes") == ""


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_drafted_file_that_is_then_ignored_is_not_in_the_next_draft(
    devmem, repo, server, is_deleted
):
    repo.write({"private.py": "def zanzibar():\n    pass\n", "cart.py": CART})
    devmem("record")
    repo.use_model(server)
    repo.write({".gitignore": "private.py\n", "cart.py": CART + TAX})
    repo.write({"private.py": None} if is_deleted else {})

    devmem("record")
    devmem("wait")

    assert files(devmem.json("show", 2)) == {".gitignore": "added", "cart.py": "modified"}
    assert server.requests and not any("zanzibar" in each.prompt for each in server.requests)


def test_a_staged_copy_that_git_has_collected_spoils_no_draft(devmem, repo):
    for text in (CART, CART + TAX):
        repo.write({"cart.py": text})
        repo.git("add", "cart.py")
        repo.git("gc", "-q", "--prune=now")
        devmem("record")

    assert "tax" in [each["name"] for each in devmem.json("show", 2)["symbols"]]


def with_filter(repo, lead):
    """As Git LFS does, it has git store a pointer in the place of each picture."""
    repo.git("config", "filter.pointer.clean", f"printf '{lead}'; git hash-object --stdin")
    repo.write({".git/info/attributes": "*.psd filter=pointer\n"})


@pytest.mark.parametrize("asker", ["user", "agent"])
def test_the_prompt_for_a_filtered_file_leaves_the_earlier_draft_alone(devmem, repo, asker):
    with_filter(repo, "stored as ")
    repo.write({"cart.py": CART})
    devmem("record", "-p", "Add a cart")
    repo.write({"logo.psd": b"a\0b"})

    record_draft(open_workspace(repo.path), asker, "Add a logo")

    assert [devmem.json("show", each)["prompt"] for each in (1, 2)] == ["Add a cart", "Add a logo"]


def test_a_file_in_lfs_is_listed_and_is_not_taken_for_another(devmem, repo):
    with_filter(repo, r"version https://git-lfs.github.com/spec/v1\nsize 3\noid sha256:")
    repo.write({"logo.psd": b"a\0b"})
    devmem("record", "-p", "Try a logo")
    assert listed(devmem) == [(1, True)]

    repo.write({"logo.psd": None, "chart.psd": b"c\0d"})

    assert prompt_of(devmem, repo) is None


def test_an_overwritten_picture_does_not_come_back_with_each_edit(devmem, repo):
    for version in (b"1\0", b"2\0"):
        repo.write({"logo.png": version})
        devmem("record")
    repo.commit("Add a logo")

    repo.write({"logo.png": b"3\0"})
    devmem("record")

    assert listed(devmem) == [(3, True), (2, False)]


@pytest.fixture
def linked(repo, devmem, tmp_path):
    """Another work tree, with a draft."""
    other = Repo(tmp_path / "linked")
    repo.git("worktree", "add", "-q", str(other.path))
    other.write({"cart.py": CART})
    devmem("record", "-p", "Sell in Zanzibar", cwd=other.path)
    return other


def test_a_draft_is_withdrawn_from_the_views_of_its_own_work_tree(devmem, repo, linked):
    devmem("redact", 1, "--yes")

    assert not holders("Zanzibar", repo.path, linked.path)


def test_the_copies_of_a_removed_work_tree_go(devmem, repo, linked):
    blob = linked.git("hash-object", "cart.py")
    copy = repo.path / ".git/devmem/drafts/objects" / blob[:2] / blob[2:]
    devmem("record")
    assert copy.exists()

    repo.git("worktree", "remove", "--force", str(linked.path))
    devmem("record")

    assert not copy.exists()


def test_a_work_tree_that_git_cannot_open_stops_no_withdrawal(devmem, repo, linked):
    repo.write({"tax.py": TAX})
    devmem("record", "-p", "Tax in Timbuktu")
    linked.write({".git": f"gitdir: {repo.path}-moved/.git/worktrees/linked\n"})

    devmem("redact", 2, "--yes")

    assert not holders("Timbuktu", repo.path)
