import json
import shutil

import pytest

from devmem.base.text import estimate_tokens
from tests.support.repo import section

PROJECT = {
    "README.md": "# Shop\n\n[![ci](a.svg)](b)\n\nShop sells [odd socks](socks.md) by post.\n"
    "\n## Features\n\n- **Fast** checkout\n",
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1.0"\nrequires-python = ">=3.11"\n'
    'dependencies = ["flask>=3"]\n[dependency-groups]\ndev = ["pytest"]\n',
    "shop/__init__.py": '"""The web shop."""\n',
    "shop/money.py": '"""Amounts in cents."""\n\nclass Money:\n    pass  # TODO: add euros\n',
    "shop/cart.py": "from .money import Money\n\ndef total():\n    return Money()\n",
    "tests/test_cart.py": "def test_total():\n    pass\n",
}


def feature(name):
    return f"Add {name}", {f"shop/{name}.py": f"def {name}():\n    return 1\n"}


@pytest.fixture
def shop(bare_repo):
    bare_repo.commit("Start", PROJECT)
    bare_repo.devmem("install")
    return bare_repo


def test_install_gives_a_first_brain_from_the_tree(shop):
    brain = shop.view("project-brain.md")
    assert "Shop sells odd socks by post. (`README.md`)" in brain
    for name, words in {
        "Stack": "- Depends on: `flask`",
        "Layout": "- `shop/`: The web shop. (3 files)",
        "Key files": "- `shop/money.py`: Amounts in cents. Defines `Money` (imported by 1)",
        "Features": "- Fast checkout (`README.md`)",
        "Known issues": "- TODO: add euros (`shop/money.py:4`)",
    }.items():
        assert words in section(brain, name)
    assert shop.git("status", "--porcelain") == ""


def test_a_feature_follows_its_file_and_lapses_with_its_code(shop):
    shop.commit(*feature("coupons"))
    shop.git("mv", "shop/coupons.py", "shop/deals.py")
    shop.build("Rename")
    assert "Add coupons (`shop/deals.py`" in section(shop.view("project-brain.md"), "Features")

    shop.build("Remove it", {"shop/deals.py": "LIMIT = 1\n"})
    assert "coupons" not in shop.view("project-brain.md")


def test_a_reverted_feature_lapses_and_returns_with_the_reverts_revert(shop):
    shop.commit("feat: bigger carts", {"shop/cart.py": PROJECT["shop/cart.py"] + "_SIZE = 9\n"})
    for expected in (False, True):
        shop.git("revert", "--no-edit", "HEAD")
        assert ("Bigger carts" in shop.devmem("show", "brain").stdout) is expected


def test_views_show_only_this_branch(shop):
    shop.git("checkout", "-qb", "side")
    shop.build(*feature("coupons"))
    shop.git("checkout", "-q", "main")
    shop.build(*feature("gifts"))

    texts = [file.read_text() for file in shop.path.glob(".devmemory/*")]
    assert not any("coupons" in text for text in texts)
    shop.git("merge", "-q", "--no-edit", "side")
    shop.devmem("wait")
    assert sorted(row["number"] for row in json.loads(shop.view("timeline.json"))) == [1, 2, 3]


def test_two_clones_with_the_same_notes_have_the_same_brain_and_changelog(shop, tmp_path):
    shop.commit(*feature("coupons"))
    shop.build(*feature("gifts"))
    clone = shop.clone(tmp_path / "another name")
    clone.git("fetch", "-q", "origin", "refs/notes/devmem:refs/notes/devmem")
    clone.devmem("install")

    for name in ("project-brain.md", "changelog.md"):
        assert "Add gifts" in clone.view(name)
        assert clone.view(name) == shop.view(name)
    assert clone.json("show", "2")["title"] == "Add gifts"


def test_the_changelog_is_grouped_by_release_and_kind(shop):
    shop.commit(*feature("coupons"))
    shop.git("tag", "-a", "-m", "First", "v1.0")
    shop.commit("fix(cart): round down", {"shop/cart.py": "def total():\n    return 0\n"})
    shop.commit("Explain postage", {"docs/post.md": "Free.\n"})

    text = shop.json("show", "log")["markdown"]

    outline = [line.partition(" (")[0] for line in text.splitlines() if line[:1] in ("#", "-")]
    assert outline == [
        *("# Changelog", "## Unreleased", "### Fixed", "- cart: round down"),
        *("### Documentation", "- Explain postage", "## v1.0", "### Added", "- Add coupons"),
    ]
    since_release = shop.devmem("changelog").stdout
    assert "round down" in since_release
    assert "coupons" not in since_release


@pytest.mark.parametrize("is_recorded", [False, True])
def test_release_notes_leave_out_upkeep_and_what_one_release_did_and_undid(bare_repo, is_recorded):
    bare_repo.commit("Start", PROJECT)
    released = bare_repo.commit(*feature("coupons"))
    bare_repo.git("tag", "v1.0")
    gifts, wrapping = (bare_repo.commit(*feature(name)) for name in ("gifts", "wrapping"))
    for commit in (released, gifts, wrapping, "HEAD"):
        bare_repo.git("revert", "--no-edit", commit)
    bare_repo.commit("Remember the sizes", {".devmemory/memory/sizes.md": "Socks have sizes.\n"})
    if is_recorded:
        bare_repo.devmem("record", f"{released}~..")

    notes = bare_repo.devmem("changelog", f"{released}~..").stdout

    entries = [line.partition(" (")[0] for line in notes.splitlines() if line.startswith("- ")]
    assert entries == ["- Add wrapping", '- Revert "Add coupons"', "- Add coupons"]
    if is_recorded:
        assert "gifts" not in bare_repo.devmem("show", "changelog").stdout


def test_prompts_stay_apart_in_the_regeneration_prompt(shop):
    commit = shop.commit(*feature("coupons"))
    shop.devmem("record", "-p", "Take coupons\n\nCover them with a test", commit)
    assert "Task: Take coupons. Cover them with a test\n" in shop.devmem("show").stdout


def test_one_class_among_several_does_not_describe_its_file(shop):
    classes = "".join(f'class {name}:\n    """A {name}."""\n' for name in ("Hat", "Sock", "Tie"))
    private = "V = 1\n\nclass _Parser:\n    def go(self):\n        pass\n"
    shop.build("Add goods", {"shop/goods.py": classes, "shop/parser.py": private})
    key_files = section(shop.view("project-brain.md"), "Key files")
    assert "`shop/goods.py`: Defines `Hat`" in key_files
    assert "`shop/parser.py`: Defines `_Parser`" in key_files


def test_release_notes_need_no_install_and_store_nothing(bare_repo):
    bare_repo.commit("Start", PROJECT)
    commit = bare_repo.commit(*feature("coupons"))
    assert (
        f"### Added\n\n- Add coupons ({commit[:7]})"
        in bare_repo.devmem("changelog", "HEAD~..").stdout
    )
    assert not bare_repo.noted()


@pytest.mark.parametrize("saved_as", ["plain", "windows"])
def test_a_persons_edits_survive_commits_and_git_clean(shop, saved_as):
    shop.build(*feature("coupons"))
    brain = shop.view("project-brain.md").replace("The web shop.", "Handle with care.", 1)
    brain = brain.replace("- Depends on: `flask`\n", "") + "\n## On call\n\nAsk in the channel.\n"
    changelog = shop.view("changelog.md").replace("Add coupons", "Coupons, at last")
    for name, text in (("project-brain.md", brain), ("changelog.md", changelog)):
        saved = text if saved_as == "plain" else "\ufeff" + text.replace("\n", "\r\n")
        shop.write({f".devmemory/{name}": saved})

    shop.build(*feature("gifts"))
    shop.git("clean", "-qxdff")
    shop.git("tag", "v1.0")
    shop.build(*feature("wrapping"))

    brain, context = shop.view("project-brain.md"), shop.view("FULL_PROJECT_CONTEXT.md")
    assert brain.endswith("\n\n## On call\n\nAsk in the channel.\n")
    assert section(brain, "Layout").count("`shop/`") == 1
    assert "Depends on" not in brain
    assert "Add wrapping" in brain
    assert "Coupons, at last" in shop.view("changelog.md").split("## v1.0")[1]
    assert "Add coupons" not in shop.view("changelog.md")
    for words in ("Handle with care.", "Ask in the channel.", "Coupons, at last"):
        assert context.count(words) == 1


def edit(repo, name, old, new):
    assert old in repo.view(name)
    repo.write({f".devmemory/{name}": repo.view(name).replace(old, new)})


def test_saving_from_an_editor_left_open_deletes_no_newer_entry(shop):
    shop.build(*feature("coupons"))
    buffers = {name: shop.view(name) for name in ("changelog.md", "project-brain.md")}
    shop.build(*feature("gifts"))
    shop.write({f".devmemory/{name}": text + "\nMy remark.\n" for name, text in buffers.items()})

    shop.build(*feature("wrapping"))

    for name in buffers:
        assert [shop.view(name).count(each) for each in ("Add gifts", "My remark.")] == [1, 1]
    assert section(shop.view("project-brain.md"), "Layout").count("`shop/`") == 1


def test_a_reworded_entry_follows_its_build_and_stays_on_its_branch(shop):
    shop.git("checkout", "-qb", "side")
    shop.build(*feature("coupons"))
    edit(shop, "changelog.md", "Add coupons", "Coupons, at last")

    shop.git("commit", "-q", "--amend", "-m", "Add vouchers")
    shop.devmem("wait")
    entries = [line for line in shop.view("changelog.md").splitlines() if line.startswith("- ")]
    assert entries == [f"- Coupons, at last ({shop.head()[:7]})"]

    for branch in ("main", "side"):
        shop.git("checkout", "-q", branch)
        assert ("at last" in shop.devmem("show", "changelog").stdout) is (branch == "side")


def test_words_under_unreleased_stay_with_that_release(shop):
    shop.build(*feature("coupons"))
    edit(shop, "changelog.md", "## Unreleased\n", "## Unreleased\n\nRun the migration first.\n")
    shop.git("tag", "20270102")

    shop.build(*feature("gifts"))

    newer, released = shop.view("changelog.md").split("## 20270102")
    assert "migration" not in newer
    assert released.index("Run the migration first.") < released.index("### Added")
    assert "Add coupons" in shop.devmem("changelog", "20270102").stdout


def test_a_secret_typed_into_the_brain_is_masked(shop):
    edit(shop, "project-brain.md", "## Stack\n", "## Stack\n\npassword = " + "Zq50hT7bn2Xe\n")
    assert "password = REDACTED_SECRET" in shop.devmem("context", "--stdout").stdout


def test_an_edit_can_be_taken_back(shop):
    original = shop.view("project-brain.md")
    shop.write({".devmemory/project-brain.md": original + "\nA passing thought.\n"})
    assert "passing thought" in shop.devmem("context", "--stdout").stdout
    shop.write({".devmemory/project-brain.md": original})
    shop.build(*feature("gifts"))
    assert "passing thought" not in shop.view("project-brain.md")


def test_the_context_fits_its_budget_and_says_what_was_cut(shop):
    for number in range(40):
        shop.commit(*feature(f"a_rather_long_name_for_feature_{number}"), hooks=False)
    shop.devmem("wait")
    shop.write({".devmemory/changelog.md": shop.view("changelog.md") + "\nAn old footnote.\n"})

    for budget in (100, 400, 1500):
        text = shop.devmem("context", "--stdout", "--budget", str(budget)).stdout
        assert estimate_tokens(text) <= budget
        assert "devmem context --all" in text
    for words in ("## Stack", "## Known issues", "| 040 |", "An old footnote."):
        assert words in text
    assert "| 001 |" not in text

    said = shop.devmem("context", "--all").stdout
    assert said == "Successfully regenerated .devmemory/FULL_PROJECT_CONTEXT.md\n"
    assert "| 001 |" in shop.view("FULL_PROJECT_CONTEXT.md")


def test_team_files_are_the_only_ones_that_git_sees(shop):
    shop.write({".devmemory/memory/socks.md": "Odd only.\n", ".devmemory/team.json": "{}"})
    shop.devmem("context")
    assert shop.git("status", "--porcelain", "-uall").split()[1::2] == [
        ".devmemory/memory/socks.md",
        ".devmemory/team.json",
    ]


def test_a_view_that_someone_committed_is_not_changed(shop):
    shop.git("add", "-f", ".devmemory/changelog.md")
    shop.build(*feature("gifts"))
    assert shop.git("status", "--porcelain") == ""
    assert "Add gifts" in shop.devmem("show", "changelog").stdout


def test_no_link_is_followed_out_of_the_folder(shop, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "private.md").write_text("outsidetext\n")
    folder = shop.path / ".devmemory"
    for name in ("project-brain.md", "link.md"):
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(outside / "private.md")

    assert "outsidetext" not in shop.devmem("context", "--stdout").stdout
    assert "symbolic link" in shop.devmem("show", "link.md", status=1).stderr
    shutil.rmtree(folder)
    folder.symlink_to(outside)
    assert shop.build(*feature("gifts"))["number"] == 1

    assert {file.name: file.read_text() for file in outside.iterdir()} == {
        "private.md": "outsidetext\n"
    }
    assert "not a plain folder" in shop.json("status")["last_error"]


def test_a_release_is_not_named_after_its_candidate_on_the_same_commit(repo):
    repo.commit("Add a cart", {"cart.py": "SIZE = 1\n"})
    repo.commit("Add a tax", {"tax.py": "RATE = 1\n"})
    for name in ("v1", "v1.0.0", "v1.0.0-rc.1", "v1.0.0b2"):
        repo.git("tag", name)
    repo.devmem("wait")

    assert "## v1.0.0 (" in repo.view("changelog.md")
    for name in ("v1", "v1.0.0"):
        notes = repo.devmem("changelog", name).stdout
        assert "## v1.0.0 (" in notes
        assert "Add a cart" in notes
