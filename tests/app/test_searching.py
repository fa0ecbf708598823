import base64
import random
import signal
import subprocess
import sys

import pytest

from tests.support.repo import Repo, eventually, section

TOKEN = "ghp" + "_" + "Zk3vQ8xT1mB7nR4cW9yL2pD6sH0fJ5aG8eUo"
PASSWORD = "vk7q" + "rm2xzp9w"


def found(repo, *words):
    return [result["id"] for result in repo.json("search", *words)["results"]]


def test_each_part_of_a_commit_is_searched_with_no_install(bare_repo):
    repo = bare_repo
    repo.commit("Start", {"a.py": "def outer_walrus():\n    pass\n    old = 'narwhal'\n"})
    repo.git("checkout", "-qb", "side")
    commit = repo.commit(
        "Handle the albatross\n\nThe badgers asked for it.",
        {"zoo/capybara.py": "x = feedDingo()\n", "a.py": "def outer_walrus():\n    pass\n"},
    )
    assert found(repo, "albatross") == [commit]
    repo.git("checkout", "-q", "main")
    repo.git("merge", "--no-ff", "-m", "Merge the echidna work", "side")

    for word in ("albatrosses", "badger", "capybara", "dingo", "feed_dingo", "echidna", commit[:9]):
        assert found(repo, word) == [commit], word
    for word in ("narwhal", "walrus"):
        assert commit in found(repo, word)
    (result,) = repo.json("search", "badger")["results"]
    assert {name: result[name] for name in ("kind", "title", "source")} == {
        "kind": "commit",
        "title": "Handle the albatross",
        "source": f"commit {commit[:7]}",
    }
    assert "message: The «badgers» asked for it." in repo.devmem("search", "badger").stdout
    assert "added lines: x = «feedDingo»()" in repo.devmem("search", "dingo").stdout
    assert repo.git("status", "--porcelain") == ""


def test_any_text_is_a_query(bare_repo):
    titles = [
        "Use std::map in C++",
        "Fix the pre-push hook",
        "用redis缓存用户会话",
        "セッションを保存する",
    ]
    commits = [bare_repo.commit(title) for title in titles]
    trace = (
        'Traceback (most recent call last):\n  File "hook.py", line 1, in <module>\n    pre_push()'
    )

    for query, index in (
        ("C++", 0),
        ("std::map", 0),
        (trace, 1),
        ("缓存", 2),
        ("redis", 2),
        ("保存", 3),
    ):
        assert found(bare_repo, query)[0] == commits[index]
    for query in ('"', "*", "NOT", "", "'; DROP TABLE documents", "zz " * 30_000):
        assert found(bare_repo, query) == []
    assert "No commit matches" in bare_repo.devmem("search", "--", "--nothing").stdout
    assert "«缓存»" in bare_repo.devmem("search", "-", input="缓存").stdout


def test_a_title_outranks_a_passing_mention_and_explain_adds_up(bare_repo):
    about = bare_repo.commit("Expire session cookies", {"a.py": "a = 1\n"})
    passing = bare_repo.commit("Tidy up", {"b.py": "session = cookies = expire = 1\n"})

    best, other = bare_repo.json("search", "session cookie", "--explain")["results"]

    assert [best["id"], other["id"]] == [about, passing]
    assert sum(best["explain"].values()) == pytest.approx(best["score"], abs=0.001)
    assert {"session", "cooki", '"session cooki"'} <= best["explain"].keys()


def test_filters(bare_repo, monkeypatch):
    commits = []
    for year, name, path in (
        (2020, "Émile", "web/a.py"),
        (2022, "Other", "web/b.py"),
        (2024, "Other", "web2/c.py"),
    ):
        monkeypatch.setenv("GIT_AUTHOR_DATE", f"{year}-06-30T12:00:00Z")
        monkeypatch.setenv("GIT_AUTHOR_NAME", name)
        commits.append(bare_repo.commit("Add a cache", {path: f"x = {year}\n"}))

    for options, expected in {
        "--path web": {0, 1},
        "--path web/b.py --path web2": {1, 2},
        "--author émile": {0},
        "--since 2022": {1, 2},
        "--until 2022-06": {0, 1},
        "--since 2021/1/5 --until 2022-06-30 --path web": {1},
    }.items():
        assert set(found(bare_repo, "cache", *options.split())) == {commits[i] for i in expected}
    assert (
        "needs a date" in bare_repo.devmem("search", "x", "--since", "01/02/2024", status=2).stderr
    )


def test_results_keep_to_this_branch_unless_asked(repo):
    repo.git("checkout", "-qb", "side")
    repo.build("Try a kart")
    repo.git("commit", "-q", "--amend", "--allow-empty", "-m", "Try a cart")
    tried = repo.head()
    assert (found(repo, "cart"), found(repo, "kart")) == ([tried], [])

    repo.git("checkout", "-q", "main")

    assert found(repo, "cart") == []
    assert (found(repo, "cart", "--all"), found(repo, "kart", "--all")) == ([tried], [])


def test_a_builds_prompt_is_found_until_it_is_replaced(repo):
    commit = repo.commit("Change the cart", {"cart.py": "x = 1\n"})
    repo.devmem("record", "-p", "Auditors want the cart rounded", "HEAD")
    assert found(repo, "auditor cart") == [commit]
    assert "build note: «Auditors»" in repo.devmem("search", "auditor").stdout

    repo.devmem("record", "-p", "Bankers want it", "HEAD")
    assert (found(repo, "auditor"), found(repo, "banker")) == ([], [commit])


def index_bytes(repo):
    return b"".join(
        file.read_bytes() for file in repo.path.glob(".git/devmem/index/history*")
    ).lower()


def test_what_a_build_masks_in_settings_is_not_in_a_search_either(bare_repo):
    old, new = (base64.b64encode(f"db:5432/{word}".encode()).decode() for word in ("shop", "till"))
    secret = "kind: Secret\ndata:\n  user: YQ==\n  conn: {}\n"
    bare_repo.commit("Deploy", {"s.yml": secret.format(old), "app.ini": "passwd = Marmalade\n"})
    bare_repo.commit("Rotate", {"s.yml": secret.format(new)})

    shown = bare_repo.devmem("search", "conn").stdout + bare_repo.devmem("search", "passwd").stdout

    assert shown.count("REDACTED_SECRET") == 3
    assert not any(value in shown for value in (old, new, "Marmalade"))
    assert found(bare_repo, "Marmalade") == []


def test_secrets_and_excluded_paths_never_enter_the_index(bare_repo):
    files = {"db.py": f"URL = 'postgres://a:{PASSWORD}@db/x'\n", ".env": "A=envword\n"}
    files |= {'hush/we"ird.py': "hiddenword = 1\n", "later/a.py": "laterword = 1\n"}
    bare_repo.commit(f"Connect with {TOKEN}", files)
    bare_repo.devmem("config", "set", "exclude", "hush")
    assert found(bare_repo, "laterword")

    bare_repo.devmem("config", "set", "exclude", "hush", "later")

    assert found(bare_repo, "postgres")
    for word in (TOKEN[4:], PASSWORD, "envword", "hiddenword", "hush", "laterword"):
        assert found(bare_repo, word) == []
        assert word.lower().encode() not in index_bytes(bare_repo)


@pytest.mark.parametrize("damage", ["deleted", "garbled", "cut"])
def test_a_damaged_index_is_made_again(repo, damage):
    commit = repo.build("Add the cart")["commit"]
    index = repo.path / ".git/devmem/index/history.db"
    content = index.read_bytes()
    index.unlink()
    if damage != "deleted":
        index.write_bytes(b"garbage" * 999 if damage == "garbled" else content[:6000])
    assert found(repo, "cart") == [commit]


@pytest.mark.parametrize(
    ("option", "said"), [("--depth=2", "shallow"), ("--filter=blob:none", "lacks")]
)
def test_a_partial_history_answers_from_what_it_has_and_says_so(bare_repo, tmp_path, option, said):
    for number in range(8):
        bare_repo.commit(
            f"Step{number}", {"steps.txt": f"line{number}\n", "always.txt": "boundaryword\n"}
        )
    bare_repo.git("config", "uploadpack.allowFilter", "true")
    clone = bare_repo.clone(tmp_path / "clone", option)
    packs = set(clone.path.glob(".git/objects/pack/*"))

    answer = clone.json("search", "step6")

    assert [result["title"] for result in answer["results"]] == ["Step6"]
    assert said in answer["remarks"][0]
    assert clone.head() in found(clone, "steps.txt")
    assert found(clone, "boundaryword") == []
    assert set(clone.path.glob(".git/objects/pack/*")) == packs


def test_indexing_is_newest_first_and_resumes_after_a_kill(bare_repo):
    commit = "commit refs/heads/main\ncommitter A <a@example.com> {0} +0000\n"
    commit += "data <<E\nStep{0} of all\nE\n"
    bare_repo.git("fast-import", "--quiet", input="".join(map(commit.format, range(1, 20_001))))
    bare_repo.write({".git/devmem/numbers": ""})
    with subprocess.Popen([sys.executable, "-m", "devmem", "wait"], cwd=bare_repo.path) as indexer:
        eventually(lambda: 0 < bare_repo.json("status")["unindexed"] < 20_000)
        indexer.send_signal(signal.SIGSTOP)
        try:
            assert "to index" in bare_repo.devmem("status").stdout
        finally:
            indexer.kill()

    bare_repo.devmem("wait")

    assert bare_repo.json("status")["unindexed"] == 0
    for step in ("step1", "step20000"):
        (result,) = bare_repo.json("search", step, "--explain")["results"]
        assert result["title"].lower().startswith(f"{step} ")


def risks(build):
    return section(build["markdown"], "Risks & Tradeoffs")


def test_a_file_that_usually_changes_along_is_missed(repo):
    for number in range(5):
        repo.commit(
            f"Change {number}", {"model.py": f"A = {number}\n", "schema.sql": f"-- {number}\n"}
        )
    assert "schema.sql" not in risks(repo.json("show", "HEAD"))

    build = repo.build("Change again", {"model.py": "A = 9\n"})

    assert "`schema.sql` usually changes with `model.py` (5 of its last 5 commits)" in risks(build)


def test_a_file_with_many_fixes_is_named(repo):
    for number in range(4):
        last = repo.commit(f"Fix rounding {number}", {"money.py": f"_A = {number}\n"})
        repo.commit(f"Fix a typo {number}", {"words.py": f"_A = {number}\n"})

    build = repo.build("Rework", {"money.py": "_A = 9\n", "words.py": "_A = 9\n"})

    assert risks(build) == (
        f"- `money.py` is often fixed: in 4 of the project's last 4 fixes, "
        f"most recently {last[:7]}."
    )


def test_bringing_back_what_was_reverted_quotes_the_reverts_reason(repo):
    plain, cached = (
        "def _get(key):\n    return load(key)\n",
        "def _get(key):\n    return cache[key]\n",
    )
    repo.commit("Add get", {"store.py": plain})
    tried = repo.commit("Cache it", {"store.py": cached})
    message = f'Revert "Cache it"\n\nThis reverts commit {tried}.\n\nIt served stale prices.'
    revert = repo.commit(message, {"store.py": plain})
    assert risks(repo.build("Log it", {"store.py": "import os\n" + plain})) == "None found."
    repo.git("checkout", "-qb", "before", tried)
    assert "reverted" not in risks(repo.build("Elsewhere", {"store.py": cached + "_B = 1\n"}))
    repo.git("checkout", "-q", "main")

    build = repo.build("Speed up get", {"store.py": "import os\n" + cached})

    assert f'what {revert[:7]} reverted. Its reason: "It served stale prices."' in risks(build)


def test_a_key_whose_body_alone_is_replaced_stays_out_of_the_index(bare_repo):
    bodies = [base64.encodebytes(random.Random(seed).randbytes(400)).decode() for seed in (1, 2)]
    for body in bodies:
        marks = "-----{} PRIVATE " + "KEY-----\n"
        key = marks.format("BEGIN") + body + marks.format("END")
        bare_repo.commit("Set the key", {"settings.py": f'KEY = """\n{key}"""\n'})

    for line in "".join(bodies).splitlines()[::3]:
        assert found(bare_repo, line) == []
    assert len(found(bare_repo, "key")) == 2


def test_a_filter_that_cannot_match_says_why(bare_repo):
    commit = bare_repo.commit("Add a cache", {"web/cache.py": "x = 1\n"})
    inside = Repo(bare_repo.path / "web")

    for path in ("cache.py", "web/cache.py", ".."):
        assert found(inside, "cache", "--path", path) == [commit]
    assert "Did you mean web?" in bare_repo.devmem("search", "x", "--path", "wbe", status=1).stderr
    backwards = ("--since", "2020", "--until", "2015")
    assert "later than" in bare_repo.devmem("search", "x", *backwards, status=2).stderr


def test_the_words_that_frame_a_question_count_for_little(bare_repo):
    wanted = bare_repo.commit("Parse values across lines\n\nThis makes multiline exports work.")
    bare_repo.commit("Add support for instrumentation")
    assert found(bare_repo, "why was multiline support added")[0] == wanted
