import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from devmem.app.recall.handling import recall
from devmem.integrations.agents.payloads import EVENT_NAMES, read_event
from devmem.store.hook_faults import read_faults
from tests.support.repo import eventually

HOOK = (sys.executable, "-P", "-m", "devmem.triggers.agent_hook")
DEPLOYS = "Production deploys run on Railway"
QUESTION = "where do our production deploys run?"


def payload(folder, moment, agent="claude-code", session="one", **fields):
    name = EVENT_NAMES[agent][moment]
    return json.dumps({"hook_event_name": name, "session_id": session, "cwd": str(folder)} | fields)


def told(repo, moment, agent="claude-code", **fields):
    return recall(read_event(agent, payload(repo.path, moment, agent, **fields).encode()))


def asked(repo, prompt, **fields):
    return told(repo, "prompt", prompt=prompt, **fields)


def run_hook(repo, text, *words, timeout_ms=60_000):
    environment = os.environ | {"DEVMEM_HOOK_TIMEOUT_MS": str(timeout_ms)}
    done = repo.run(*HOOK, *(words or ("claude-code", "recall")), input=text, env=environment)
    assert done.stderr == ""
    return done.stdout


def store(repo, **texts):
    repo.write({f".devmemory/memory/{key}.md": text for key, text in texts.items()})


def long_history(repo):
    stream = "".join(
        f"commit refs/heads/main\ncommitter A <a@example.com> {n + 1} +0000\ndata <<.\n"
        f"Tidy part{n} and piece{n % 7}\n.\nM 100644 inline p{n % 9}.txt\ndata <<.\n{n}\n.\n"
        for n in range(300)
    )
    repo.git("fast-import", "--quiet", input=stream)
    repo.git("reset", "-q", "--hard")


@pytest.mark.parametrize("agent", EVENT_NAMES)
def test_each_client_gets_a_cited_memory_in_its_own_reply(bare_repo, agent):
    store(bare_repo, deploys=DEPLOYS)

    text = payload(bare_repo.path, "prompt", agent, prompt=QUESTION, a_later_field=[1])
    reply = json.loads(run_hook(bare_repo, text, agent, "recall"))

    assert list(reply) == ["hookSpecificOutput"]
    assert reply["hookSpecificOutput"]["hookEventName"] == EVENT_NAMES[agent]["prompt"]
    assert f"{DEPLOYS} [devmem team/deploys]" in reply["hookSpecificOutput"]["additionalContext"]


def test_among_a_hundred_memories_only_a_prompt_on_their_topic_gets_one(bare_repo):
    texts = {f"m{n}": f"The billing service ok continue writes ledger{n} daily" for n in range(99)}
    store(bare_repo, deploys=DEPLOYS, cache="缓存使用redis，过期时间为十分钟", **texts)

    for prompt in ("ok", "continue", "which train service goes from Lisbon to Porto?", '" * NOT'):
        assert asked(bare_repo, prompt) == ""
    assert asked(bare_repo, QUESTION).count("\n") == 1
    assert "十分钟" in asked(bare_repo, "缓存的过期时间是多少")


def test_a_prompt_gets_three_results_in_2000_characters_and_none_of_them_twice(bare_repo):
    store(bare_repo, **{f"m{n}": f"{DEPLOYS}, region {n}. " + "More. " * 900 for n in range(5)})

    first, second, third = (asked(bare_repo, QUESTION) for _ in range(3))

    assert [text.count("[devmem team/") for text in (first, second, third)] == [3, 2, 0]
    assert len(first) <= 2000 and not set(first.split("\n")[1:]) & set(second.split("\n"))
    assert asked(bare_repo, QUESTION, session="another") == first


def test_only_a_real_compaction_lets_things_be_said_again(bare_repo):
    store(bare_repo, deploys=DEPLOYS)
    assert DEPLOYS in told(bare_repo, "start", "gemini", source="startup")

    told(bare_repo, "compact", "gemini", trigger="auto")
    assert told(bare_repo, "start", "gemini", source="resume") == ""
    assert asked(bare_repo, QUESTION, agent="gemini") == ""
    told(bare_repo, "compact", "gemini", trigger="manual")
    assert DEPLOYS in asked(bare_repo, QUESTION, agent="gemini")
    assert DEPLOYS in asked(bare_repo, QUESTION)
    assert DEPLOYS in told(bare_repo, "start", source="compact")


def test_a_start_gets_a_few_lines_and_the_count_of_the_rest(bare_repo):
    assert told(bare_repo, "start", source="startup") == ""
    big = "---\ntype: constraint\n---\n" + "Very long. " * 8000
    store(bare_repo, big=big, **{f"m{n}": f"Fact number {n}" for n in range(299)})

    text = told(bare_repo, "start", source="startup")

    assert len(text.encode()) <= 1500 and text.count("[devmem team/") == 5
    assert text.index("team/big") < text.index("295 more memories") < text.index("Using devmem")


def test_a_forgotten_memory_gives_way_to_the_next(bare_repo, devmem):
    store(bare_repo, best=DEPLOYS, other="Production deploys need an approval")
    devmem("forget", "best", "--yes")

    text = asked(bare_repo, QUESTION)

    assert "approval" in text and "Railway" not in text


def test_an_agent_is_told_of_other_agents_files_and_not_of_its_own(bare_repo, devmem):
    bare_repo.commit("Start", {"CLAUDE.md": f"# Ops\n\n- {DEPLOYS}, never by hand.\n"})
    devmem("memory", "sync")

    assert asked(bare_repo, QUESTION) == ""
    assert "[devmem file/CLAUDE.md:3]" in asked(bare_repo, QUESTION, agent="codex")


def test_a_file_brings_its_memories_with_their_flags_and_what_was_undone_there(bare_repo, devmem):
    repo, file = bare_repo, "src/cart.py"
    repo.commit("Start", {file: "def total(x):\n    return sum(x)\n", "other.py": ""})
    devmem("remember", "Totals are in cents", "--anchor", f"{file}::total")
    tried = repo.commit(
        "Cache totals", {file: "CACHE = {}\n\n\ndef total(x):\n    return sum(x)\n"}
    )
    repo.git("revert", "--no-commit", tried)
    repo.git("checkout", "HEAD", "--", ".devmemory")
    undone = repo.commit(f'Revert "Cache totals"\n\nThis reverts commit {tried}.\nPrices went old.')
    devmem("search", "anything")
    changed = repo.commit("Round", {file: "def total(x):\n    return round(sum(x))\n"})

    def read(name, **fields):
        given = {"file_path": str(repo.path / name)}
        return told(repo, "after_tool", tool_name="Read", tool_input=given, **fields)

    text = read(file)
    assert f"Totals are in cents (stale: {file}::total changed in {changed[:7]})" in text
    assert "Prices went old." in text and undone[:10] in text
    assert read(file) == read("other.py", session="two") == ""
    assert asked(repo, "tidy up cart.py", agent="codex") == text


def test_a_commit_is_offered_on_its_topic_and_a_fetched_note_is_never_quoted(bare_repo, tmp_path):
    long_history(bare_repo)
    commit = bare_repo.commit(
        "Retry webhook deliveries with backoff", {"hooks.py": "RETRIES = 5\n"}
    )
    bare_repo.devmem("record", "-p", "Partners drop webhook deliveries at night", "HEAD")
    bare_repo.devmem("wait")
    clone = bare_repo.clone(tmp_path / "clone")
    clone.devmem("install")
    clone.devmem("wait")
    prompt = "why do we retry webhook deliveries?"

    assert "Partners drop" in asked(bare_repo, prompt)
    text = asked(clone, prompt, session="two")
    assert commit[:10] in text and "Partners" not in text
    assert asked(clone, "tidy my music library by album year", session="three") == ""
    clone.git("checkout", "-q", "HEAD~1")
    assert asked(clone, prompt, session="four") == ""

    clone.git("cherry-pick", "-x", commit)
    clone.devmem("wait")
    assert "Partners drop" in clone.json("show", "HEAD")["prompt"]
    text = asked(clone, prompt, session="five")
    assert "Retry webhook" in text and "Partners" not in text


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("not JSON", "not a JSON object"),
        ("[" * 100_000, "not a JSON object"),
        (" " * (17 << 20), "over 16 MB"),
        ('{"hook_event_name": "SomeLaterEvent"}', "is none of"),
        ('{"hook_event_name": "UserPromptSubmit", "prompt": 7, "cwd": null}', "is not text"),
        ('{"hook_event_name": "UserPromptSubmit", "prompt": "half \\ud83d", "cwd": "/gone"}', None),
    ],
    ids=["text", "deep", "huge", "newer", "types", "no repository"],
)
def test_bad_input_gets_no_reply_and_only_a_fault_is_kept_for_doctor(bare_repo, text, fault):
    assert run_hook(bare_repo, text) == ""
    assert [fault in said for _, said in read_faults()] == [True] * bool(fault)


@pytest.mark.parametrize(
    ("prompt", "key"),
    [
        ("import viper and read the config file", "light"),
        ("use gofumpt for formatting", "style"),
        ("change ExactArgs to accept a range", "wording"),
        ("which snake has the longest fangs?", None),
    ],
)
def test_a_rule_or_an_anchored_name_needs_only_its_subject(bare_repo, prompt, key):
    bare_repo.commit("Start", {"args.py": "def ExactArgs():\n    pass\n"})
    store(
        bare_repo,
        light="Never add a dependency on viper; downstream users need us to stay small",
        style="Always use gofumpt for formatting Go sources.",
        wording="---\nanchors: args.py::ExactArgs\n---\nOther projects' tests parse its errors",
    )
    cited = [line.rpartition("/")[2] for line in asked(bare_repo, prompt).splitlines()[1:]]
    assert cited == ([f"{key}]"] if key else [])


def test_a_subagent_has_a_context_of_its_own(bare_repo):
    store(bare_repo, deploys=DEPLOYS)
    assert DEPLOYS in asked(bare_repo, QUESTION, agent_id="helper")
    assert DEPLOYS in asked(bare_repo, QUESTION)
    assert asked(bare_repo, QUESTION, agent_id="helper") == ""


def test_wrong_arguments_never_block_the_prompt(bare_repo):
    assert run_hook(bare_repo, "{}", "--help") == ""


def test_a_corrupt_history_index_is_named_and_memories_still_come(bare_repo):
    store(bare_repo, deploys=DEPLOYS)
    bare_repo.write({".git/devmem/index/history.db": "rubbish " * 1000})

    for session in range(50):
        assert DEPLOYS in asked(bare_repo, QUESTION, session=str(session))

    assert "history.db" in read_faults()[0][1]


def test_a_locked_index_costs_only_the_time_allowed_and_is_caught_up_after(bare_repo, home):
    store(bare_repo, other="Something else")
    asked(bare_repo, QUESTION)
    store(bare_repo, deploys=DEPLOYS)
    (index,) = home.glob(".devmemory/index/*/memory.db")
    with closing(sqlite3.connect(index, isolation_level=None)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        start = time.monotonic()

        text = payload(bare_repo.path, "prompt", prompt=QUESTION)
        assert run_hook(bare_repo, text, timeout_ms=1500) == ""

        assert time.monotonic() - start < 30  # the index itself would wait for 60
        assert "ran out of time" in read_faults()[0][1]
        holder.execute("ROLLBACK")
        eventually(lambda: holder.execute("SELECT count(*) FROM entries").fetchone() == (2,))


def test_a_client_that_never_closes_the_input_is_not_waited_for():
    environment = os.environ | {"DEVMEM_HOOK_TIMEOUT_MS": "100"}
    with subprocess.Popen(
        [*HOOK, "codex", "recall"], stdin=subprocess.PIPE, env=environment
    ) as hook:
        assert hook.wait(30) == 0


def test_a_warm_hook_imports_nothing_heavy(bare_repo):
    store(bare_repo, deploys=DEPLOYS)
    asked(bare_repo, QUESTION, session="warming")
    command = (sys.executable, "-X", "importtime", *HOOK[1:], "codex", "recall")
    environment = os.environ | {"DEVMEM_HOOK_TIMEOUT_MS": "60000"}

    text = payload(bare_repo.path, "prompt", prompt=QUESTION)
    done = bare_repo.run(*command, input=text, env=environment)

    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert DEPLOYS in done.stdout and "sqlite3" in imported
    assert not imported & {"argparse", "yaml", "jinja2", "ast_grep_py", "httpx2", "socket"}
