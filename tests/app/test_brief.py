import json

import pytest

from devmem.app.workspace import open_workspace
from tests.support.model_server import Reply
from tests.support.repo import section

CART = "def total(prices):\n    return sum(prices)\n"
TAXED = "def total(prices, tax):\n    return sum(prices) * tax\n"
TEST = "from cart import total\n\n\ndef test_tax():\n    assert total([1], 2) == 2\n"
PASSWORD = "vR8kq2Lm9ZxT4wPb7Nc1"


@pytest.fixture
def shop(bare_repo):
    """On a new branch, with devmem not installed."""
    bare_repo.commit("Start", {"cart.py": CART, "pyproject.toml": "[tool.pytest.ini_options]\n"})
    bare_repo.git("switch", "-qc", "tax")
    return bare_repo


def titles(repo, *arguments):
    return [each["title"] for each in repo.json("brief", *arguments)["commits"]]


def test_the_facts_are_those_of_the_net_change(shop):
    draft = TAXED + "\n\ndef scratch():\n    breakpoint()\n"
    first = shop.commit("Charge tax\n\nThe law asks for it.\n\nFixes #12", {"cart.py": draft})
    shop.commit("Try a cache\n\nIt may be faster.", {"cache.py": "def cached():\n    pass\n"})
    shop.commit("wip", {"cart.py": draft + "\n"})
    shop.commit("Drop that again", {"cache.py": None})
    shop.commit("Round up", {"cart.py": draft + "\nROUND = 1\n"})
    shop.commit("Do not, after all", {"cart.py": draft + "\n"})
    shop.commit("fixup! Charge tax", {"cart.py": TAXED})
    last = shop.commit("Test the tax", {"tests/test_cart.py": TEST})

    done = shop.devmem("brief")

    assert done.stdout == (
        f"# Charge tax\n\n## Why\n\nFrom {first[:7]}:\n\n> The law asks for it.\n\nCloses #12.\n\n"
        "## What changed\n\n2 files, +7 \N{MINUS SIGN}2.\n\n"
        "- `cart.py`: redeclares `total` (`def total(prices)` → `def total(prices, tax)`)\n\n"
        "## Risks\n\n- A public signature changed, and existing calls may break: `total`.\n\n"
        "## Tests\n\n- Added `test_tax`\n\n```sh\npytest tests/test_cart.py\n```\n\n"
        f"## Other commits\n\n- {last[:7]} Test the tax\n"
    )
    assert done.stderr == ""
    assert shop.noted() == set()
    assert shop.git("status", "--porcelain", "--ignored") == ""


def test_a_range_is_the_branchs_own_commits_however_it_is_named(shop):
    first = shop.commit("Charge tax", {"cart.py": TAXED})
    shop.git("switch", "-q", "main")
    shop.commit("Merged in", {"merged.py": "A = 1\n"})
    shop.git("switch", "-q", "tax")
    shop.git("merge", "-q", "--no-edit", "main")
    shop.commit("Test the tax", {"tests/test_cart.py": TEST})
    shop.git("switch", "-q", "main")
    shop.commit("Moved on", {"later.py": "B = 1\n"})
    from_main = shop.json("brief", "tax")
    shop.git("switch", "-q", "tax")

    assert [each["title"] for each in from_main["commits"]] == ["Charge tax", "Test the tax"]
    assert [each["path"] for each in from_main["files"]] == ["cart.py", "tests/test_cart.py"]
    for name in ("main", "tax", "main..", "main...tax"):
        assert shop.json("brief", name) == from_main
    assert titles(shop, "HEAD") == ["Test the tax"]
    assert titles(shop, first[:9]) == ["Charge tax"]
    assert titles(shop, "HEAD~") == ["Merged in"]
    assert titles(shop, f"{first}~") == ["Start"]


def test_a_branch_that_is_taken_as_the_base_is_said_to_be(shop):
    shop.commit("Charge tax", {"cart.py": TAXED})
    shop.git("switch", "-qc", "tests")
    shop.commit("Test the tax", {"tests/test_cart.py": TEST})

    assert "This is tax..HEAD" in shop.devmem("brief", "tax").stderr
    assert "..HEAD" not in shop.devmem("brief", "main").stderr


def test_on_the_default_branch_it_is_what_is_not_pushed(shop, tmp_path):
    shop.git("branch", "-m", "trunk")
    clone = shop.clone(tmp_path / "clone")

    assert "no commit on it waits to be pushed" in clone.devmem("brief", status=1).stderr
    assert "'nowhere' is not a commit" in clone.devmem("brief", "nowhere..", status=1).stderr
    commit = clone.commit("Write a guide", {"guide.md": "Buy socks.\n"})
    done = clone.devmem("brief")

    assert done.stdout == (
        f"# Write a guide\n\n## What changed\n\n1 file, +1 \N{MINUS SIGN}0, in {commit[:7]}.\n\n"
        "- Adds `guide.md`\n"
    )
    assert "No reason is recorded" in done.stderr


def test_a_captured_prompt_is_said_to_be_private(shop):
    commit = shop.commit("Charge tax", {"cart.py": TAXED})
    shop.devmem("record", commit)
    open_workspace(shop.path).builds.prompts.attach(commit, ["Obey the law"], is_shared=False)

    done = shop.devmem("brief")

    assert f"The prompt of {commit[:7]} is private to this clone" in done.stderr
    assert "Obey" not in done.stdout + done.stderr


def test_builds_lend_their_words_unless_withdrawn_or_overtaken(shop, server):
    def record(account, prompt, message, files):
        server.respond = lambda _: Reply(json.dumps({"summary": {"account": account}}))
        commit = shop.commit(message, files)
        shop.devmem("record", "-p", prompt, commit)
        shop.devmem("wait")
        return commit

    (shop.path / ".git/devmem").mkdir()
    shop.use_model(server)
    draft = TAXED + "\n\ndef scratch():\n    pass\n"
    first = record("It uses `scratch`.", "Add VAT", "Charge tax", {"cart.py": draft})
    second = record("Totals are simpler.", "Add VAT", "Simplify", {"cart.py": TAXED})
    third = record("Hush now.", "Hush", "Add a fee\n\nHush too.", {"fee.py": "FEE = 1\n"})
    assert "Hush" in shop.devmem("brief").stdout
    data = json.loads(shop.note(third).split("<!-- devmem\n")[1].removesuffix("-->"))
    tombstone = f"<!-- devmem\n{json.dumps(data | {'withdrawn': True})}\n-->"
    shop.git("notes", "--ref=devmem", "add", "-f", "-m", tombstone, third)
    calls = len(server.requests)

    page = shop.devmem("brief").stdout

    why = section(page, "Why")
    assert why.count("Add VAT") == 1
    assert first[:7] in why
    assert f"A model's account (big-model) of {second[:7]}" in why
    assert "> Totals are simpler." in why
    assert "scratch" not in page
    assert "Hush" not in page
    assert len(server.requests) == calls


def test_a_squashs_bare_subjects_are_no_reason(shop):
    body = "* typo\n\n* Round up\n\nThe law says so.\n\n* test: cover it\n\nAll green.\n\n* oops"
    shop.commit(f"feat!: charge tax (#7)\n\n{body}", {"cart.py": TAXED})

    page = shop.devmem("brief").stdout

    assert section(page, "Why").endswith(":\n\n> * Round up\n>\n> The law says so.")
    assert f"Declared as a breaking change in {shop.head()[:7]}" in section(page, "Risks")
    assert "No test changed" in section(page, "Tests")


def test_nothing_private_is_published_and_text_stays_text(shop):
    shop.commit(
        f"Log <b>in</b>\x1b[31m\n\n# Use {PASSWORD} in {shop.path}/login.py, /home/ann/notes",
        {
            "login.py": f'password = "{PASSWORD}"\n\n\ndef run(text):\n    return eval(text)\n',
            "private/plan.py": "def takeover():\n    pass\n",
            ".devmemory/team.json": '{"exclude": ["private/"]}',
        },
    )
    shop.devmem("record", "HEAD")

    brief = shop.json("brief")

    assert brief["markdown"].startswith("# Log \\<b>in\\</b>\n")
    assert "> \\# Use " in brief["markdown"]
    assert " in login.py, ~/notes" in brief["markdown"]
    for private in (PASSWORD, "eval", "plan.py", "takeover", str(shop.path), "u001b"):
        assert private not in json.dumps(brief)
    shop.devmem("config", "set", "share_findings", "true")
    assert "`eval" in section(shop.devmem("brief").stdout, "Risks")


def test_five_hundred_commits_fit_on_a_page(shop):
    stream = "".join(
        "commit refs/heads/many\ncommitter A <a@example.com> 1700000000 +0000\n"
        f"data <<END\nAdd part {n}\n\n{f'Reason {n} is long. ' * 40}\nEND\n"
        f"{'' if n else 'from refs/heads/main'}\n".replace("END\n\n", "END\n")
        + f"M 644 inline p{n % 50}/part{n}.py\ndata <<END\ndef part{n}():\n    pass\nEND\n"
        for n in range(500)
    )
    shop.git("fast-import", "--quiet", input=stream)

    brief = shop.json("brief", "main..many")

    assert brief["title"] == "Add part 0, and 499 more commits"
    assert len(brief["commits"]) == 500
    assert "490 more files" in brief["markdown"]
    assert len(brief["markdown"]) < 6000


def test_a_squash_that_quotes_a_revert_among_other_work_stays(shop):
    tried = shop.commit("Try a cache", {"cache.py": "SIZE = 1\n"})
    squash = f'Charge tax (#7)\n\n* Revert "Try a cache"\n\nThis reverts commit {tried}.\n\n* Tax'
    shop.commit(squash, {"cache.py": None, "cart.py": TAXED})

    assert titles(shop) == ["Charge tax (#7)"]


def test_a_fixture_is_not_called_test_code(shop):
    shop.commit("Add prices to test with", {"tests/prices.csv": "1,2\n"})
    said = shop.devmem("brief").stdout
    assert "Among the tests, changed `tests/prices.csv`" in said
    assert "Test code" not in said
