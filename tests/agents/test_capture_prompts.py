"""The prompt that led to a commit becomes its build's, through the real hook and real git."""

import json
import os
import sys
import time

import pytest

from devmem.app.capture.commands import checksum, is_message_elsewhere, messages_in
from devmem.app.capture.requests import led_to
from devmem.store.turns import Turn, conversation_of, expire_conversations
from tests.support.capturing import Agent
from tests.support.repo import NOTES, Repo, eventually, section

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the commands are for sh")

ASKED = "Add coupons, because the zebra campaign starts soon"
TOKEN = "ghp_" + "q7Rk2LmX9vTb4NcZ8wYd1HsJ6fGp3AeU5oKi"


def committing(name, options=""):
    options = options or f"-m {name}"
    return f"echo {name} >> {name}.txt && git add {name}.txt && git commit -q {options}"


def prompts_of(repo, *commits):
    return [repo.json("show", commit)["prompt"] for commit in commits]


def test_a_prompt_stays_private_outlives_rewrites_and_goes_with_redact(repo, home, server):
    repo.use_model(server)
    claude = Agent(repo, "claude-code")
    repo.git("checkout", "-qb", "topic")
    claude.prompt(f"{ASKED}. The token is {TOKEN}")
    claude.prompt("yes, commit it")
    commit = claude.shell(committing("cart"))
    repo.devmem("wait")

    build = repo.json("show", commit)
    assert build["author"] == "big-model"
    assert build["prompt"].startswith(ASKED)
    assert "commit it" not in build["prompt"]
    shown = section(repo.view("build-001-cart.md"), "Original Prompt")
    assert f"Private to this clone:\n\n> {ASKED}" in shown
    assert ASKED in repo.devmem("why", "cart.txt:1").stdout
    assert [each["id"] for each in repo.json("search", "zebra")["results"]] == [commit]
    assert "zebra" not in repo.devmem("brief").stdout
    assert TOKEN not in repo.everything_stored(home)
    files = [
        *home.rglob("state.json"),
        *repo.path.glob(".git/devmem/prompts/*"),
    ]
    assert {file.stat().st_mode & 0o777 for file in files} == {0o600}

    repo.devmem("record", "--force", "-p", "By hand", commit)
    claude.prompt("Reword the subject so that it mentions baskets")
    claude.shell("git commit -q --amend -m baskets")
    repo.git("checkout", "-q", "main")
    repo.git("cherry-pick", "-x", "topic")
    repo.devmem("wait")
    assert prompts_of(repo, "HEAD") == [f"By hand\n\n{build['prompt']}"]
    assert "cart.txt" in repr(server.requests)
    assert "zebra" not in repo.git("log", "-p", NOTES) + repr(server.requests)

    repo.devmem("redact", "HEAD", "--yes")
    repo.devmem("wait")
    assert "zebra" not in repo.everything_stored(home)


def test_each_of_two_agents_gets_its_own_commit_and_a_person_neither(repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked")
    codex, gemini = Agent(linked, "codex", "a"), Agent(linked, "gemini", "b")
    codex.prompt(ASKED)
    gemini.prompt("Show stock levels on the shelf page")
    command = committing("stock")
    gemini.tool("before_tool", command)
    by_codex = codex.shell(committing("cart"))
    by_hand = linked.commit("Mend a typo", {"README.md": "# Socks\n"}, hooks=False)
    by_gemini = gemini.shell(command)
    linked.devmem("wait")  # so the build is there before the link
    gemini.tool("after_tool", command)

    assert prompts_of(linked, by_codex, by_hand, by_gemini) == [
        ASKED, None, "Show stock levels on the shelf page",
    ]  # fmt: skip
    assert "stock levels" in linked.view("build-003-stock.md")


def test_shared_prompts_reach_the_note_whether_it_is_written_before_or_after(repo, tmp_path):
    repo.devmem("config", "set", "share_prompts", "true")
    gemini = Agent(repo, "gemini", transcript=tmp_path / "chat.jsonl")
    gemini.prompt(ASKED)
    command = committing("stock")
    early = gemini.shell(command)
    repo.devmem("wait")
    late = gemini.call(committing("cart", "-F cart.txt"))
    assert ASKED in section(repo.await_note(late), "Original Prompt")

    assert ASKED not in repo.note(early)
    row = {"type": "gemini", "toolCalls": [{"args": {"command": command}}]}
    gemini.transcript.write_text(json.dumps(row) + "\n")
    gemini.hook("stop")
    assert ASKED in section(repo.note(early), "Original Prompt")
    assert prompts_of(repo, early) == [ASKED]


def test_a_fold_has_the_prompts_of_its_parts_and_not_the_one_that_asked_for_it(repo):
    codex = Agent(repo, "codex")
    for name in ("cart", "stock"):
        codex.prompt(f"Add the {name} page")
        codex.shell(committing(name))
    repo.devmem("wait")
    codex.prompt("Tidy the history")
    codex.shell("git reset --soft HEAD~2 && git commit -qm Pages")
    assert prompts_of(repo, "HEAD") == ["Add the cart page\n\nAdd the stock page"]


def test_a_copy_and_a_commit_between_turns_get_no_prompt(repo):
    claude = Agent(repo, "claude-code")
    repo.git("checkout", "-qb", "topic")
    repo.commit("Mine", {"mine.txt": "mine\n"}, hooks=False)
    repo.git("checkout", "-q", "main")
    repo.commit("Theirs", {"theirs.txt": "theirs\n"}, hooks=False)
    claude.prompt("Bring the topic branch level with the trunk")
    picked = claude.shell("git cherry-pick topic")
    claude.hook("stop")
    typed = claude.shell(committing("typed"))
    assert prompts_of(repo, picked, typed) == [None, None]


def test_a_prompt_outlasts_a_hook_that_is_cut_short_and_is_dropped_in_time(tmp_path, home):
    conversation = conversation_of("one")
    Agent(Repo(tmp_path), "codex").hook("prompt", timeout_ms=1000, prompt=f"{ASKED} {TOKEN}")
    eventually(lambda: conversation.read().turns)
    assert TOKEN not in conversation.read().turns[0].prompt

    with conversation.editing() as state:
        state.turns.insert(0, Turn(time.time() - 4 * 86_400, "An old request"))
    expire_conversations()
    assert [turn.prompt[:11] for turn in conversation.read().turns] == ["Add coupons"]
    os.utime(conversation.folder, (0, 0))
    expire_conversations()
    assert not conversation.folder.exists()


@pytest.mark.parametrize(
    ("said", "chosen"),
    [
        (["Explain the cart", "Add coupons and commit"], ["Add coupons and commit"]),
        (["Add coupons", "Cap the discount", "go on"], ["Add coupons", "Cap the discount"]),
        (
            ["Add coupons", "Looks good, commit with the message 'Cheap socks'"],
            ["Add coupons"],
        ),
        (["Add a cache", "yes, with redis"], ["Add a cache", "yes, with redis"]),
        (["*Add coupons", "Cap the discount", "/commit"], ["Cap the discount"]),
        (["Add coupons", "*ok"], ["Add coupons"]),
        (["*Add coupons", "commit this"], []),
        (["Add coupons", "Run the tests and commit"], ["Add coupons"]),
        (["*Add coupons", "Add tests"], ["Add tests"]),
    ],
)
def test_the_request_is_the_one_that_caused_the_work(said, chosen):
    """A star marks a turn that has a commit."""
    assert led_to([Turn(0, text.lstrip("*"), has_commit="*" in text) for text in said]) == chosen


@pytest.mark.parametrize(
    "command",
    [
        'git commit -am "Don\'t round \\"prices\\"" -m "Why"',
        "git commit --message='Don'\\''t round prices'",
        "git commit -m \"$(cat <<'EOF'\nDon't round prices\n\nWhy\nEOF\n)\"",
        "git commit -F - <<EOF\nDon't round prices\nEOF",
    ],
)
def test_a_subject_is_known_however_it_is_quoted(command):
    assert checksum('Don\'t round "prices"') in messages_in(command)
    assert checksum("round prices") not in messages_in(command)
    assert not is_message_elsewhere(command)


def test_a_long_prompt_with_no_spaces_is_not_taken_for_the_one_before(repo):
    codex = Agent(repo, "codex")
    codex.prompt(ASKED)
    codex.prompt("在购物车页面显示库存。" * 2000)
    (prompt,) = prompts_of(repo, codex.shell(committing("stock")))
    assert prompt.startswith("在购物车页面显示库存。")
