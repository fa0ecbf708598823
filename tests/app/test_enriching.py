import json
import os
import signal
import subprocess
import sys
import threading

import pytest

from devmem.pipeline.consult import is_small_by_name
from tests.support.model_server import HTTP_PROVIDERS, Reply, answer_with_example, example
from tests.support.repo import Repo, eventually, section

CART = "def total_price(prices):\n    return sum(prices)\n"
ANSWER = {
    "summary": {"account": "The cart has a total.", "inferred_reason": "Checkout needs one."},
    "architecture": {"data_flow": "Prices go to `total_price`.", "tradeoffs": ["Floats round."]},
    "regeneration": {"prompt": "Write a function that sums prices."},
    "validation": {
        "cases": ["No prices give 0."],
        "manual_steps": ["Buy socks."],
        "mock_inputs": ["[1, 2]"],
    },
    "security": {
        "concerns": [
            {
                "path": "cart.py",
                "concern": "Negative prices pass.",
                "recommendation": "Refuse them.",
            }
        ]
    },
    "brain": {
        "edits": [
            {"action": "add", "section": "known_issues", "text": "No tax yet.", "path": "cart.py"}
        ]
    },
    "changelog": {"group": "Added", "text": "Carts show their total."},
}
GOOD = json.dumps(ANSWER)


def change(number):
    return f"Add part {number}", {f"part{number}.py": f"def part{number}():\n    return {number}\n"}


@pytest.mark.parametrize(
    "provider",
    [pytest.param(name, marks=[pytest.mark.slow] * (name != "openai")) for name in HTTP_PROVIDERS],
)
def test_one_call_enriches_all_seven_agents(repo, server, provider):
    server.respond = lambda request: Reply(GOOD)
    repo.use_model(server, provider)

    build = repo.build("Add the cart", {"cart.py": CART})

    assert len(server.requests) == 1
    assert server.requests[0].prompt.count("return sum(prices)") == 1
    assert (build["author"], build["revision"]) == ("big-model", 2)
    assert build["summary"] == "The cart has a total."
    for name, words in {
        "Summary": "Reason inferred by the model: Checkout needs one.",
        "Architecture": "Prices go to `total_price`.",
        "Risks & Tradeoffs": "Floats round.",
        "Security & Vulnerability Check": "`cart.py`: Negative prices pass.",
        "Test & Validation Plan": "1. Buy socks.",
        "Regeneration Prompt": "Write a function that sums prices.",
    }.items():
        assert words in section(build["markdown"], name)
    assert "Negative prices" not in repo.note()
    assert "No tax yet." in section(repo.view("project-brain.md"), "Known issues")
    assert "Carts show their total." in repo.view("changelog.md")
    status = repo.json("status")
    assert (status["today"]["calls"], status["pending"], status["last_error"]) == (1, 0, None)
    assert status["today"]["input_tokens"] > 100
    assert status["server"].startswith("http://127.0.0.1:")


def test_keys_in_the_environment_or_the_work_tree_switch_nothing_on(repo, server, monkeypatch):
    variables = {"OPENAI_API_KEY": "dummy", "OPENAI_BASE_URL": server.base_url("openai")}
    variables |= {"ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_BASE_URL": server.base_url("anthropic")}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    planted = json.dumps(
        {"provider": "custom", "model": "m", "base_url": server.base_url("custom")}
    )
    files = {".env": "".join(f"{name}={value}\n" for name, value in variables.items())}
    files |= {".devmemory/team.json": planted, ".devmemory/config.json": planted, "cart.py": CART}

    assert repo.build("Add the cart", files)["author"] == "static"
    assert server.requests == []
    assert "ignored" in repo.devmem("doctor", status=1).stdout


def test_choosing_a_provider_spends_nothing_on_earlier_commits(repo, server):
    repo.commit(*change(1), hooks=False)
    for name, value in (
        ("base_url", server.base_url("custom")),
        ("model", "m"),
        ("provider", "custom"),
    ):
        repo.devmem("config", "set", name, value)
    repo.git("commit", "-q", "--amend", "--no-edit", "--date=2020-01-01")
    repo.devmem("wait")
    assert server.requests == []

    repo.devmem("record", "HEAD")
    repo.devmem("wait")
    assert repo.json("show", "1")["author"] == "m"


def test_uncovering_the_global_provider_spends_nothing_on_earlier_commits(repo, server, home):
    repo.use_model(server)
    (home / ".devmemory").mkdir(exist_ok=True)
    (repo.path / ".git/devmem/config.json").replace(home / ".devmemory/config.json")
    repo.devmem("config", "set", "provider", "none")
    repo.commit(*change(1), hooks=False)

    repo.devmem("config", "unset", "provider")
    repo.devmem("wait")

    assert (repo.json("show", "1")["author"], server.requests) == ("static", [])


def test_a_context_length_in_a_models_name_is_not_its_size():
    names = ["sonnet[1m]", "smollm2:360m", "qwen2.5-coder:0.5b", "qwen3:30b-a3b"]
    assert list(filter(is_small_by_name, names)) == ["smollm2:360m", "qwen2.5-coder:0.5b"]


def test_whitespace_lock_files_and_clean_merges_make_no_call(repo, server):
    repo.git("checkout", "-qb", "side")
    repo.commit(*change(1))
    repo.git("checkout", "-q", "main")
    repo.build("Add the cart", {"cart.py": CART})
    repo.use_model(server)

    repo.commit("Indent", {"cart.py": CART.replace("    ", "\t") + "\n"})
    repo.commit("Lock", {"uv.lock": '[[package]]\nname = "a"\nversion = "1"\n'})
    repo.git("merge", "--no-edit", "side")
    repo.devmem("wait")

    assert len(repo.noted()) == 5
    assert server.requests == []


def test_a_slow_model_holds_up_neither_git_nor_later_static_builds(repo, server):
    release = threading.Event()
    server.respond = lambda request: release.wait(60) and answer_with_example(request)
    repo.use_model(server)
    repo.write({"cart.py": CART})
    repo.git("add", "-A")
    reader, writer = os.pipe()

    repo.run("git", "commit", "-m", "Add the cart", pass_fds=[writer])
    os.close(writer)
    assert os.read(reader, 1) == b""  # every pipe has closed, and the model has not answered
    eventually(lambda: server.requests)
    assert '"author":"static"' in repo.await_note(repo.commit(*change(2)))
    assert "Still working" in repo.devmem("wait", "--timeout", "0.2", status=1).stderr

    release.set()
    eventually(lambda: all("big-model" in repo.note(commit) for commit in ("HEAD", "HEAD~")))
    assert (len(server.requests), server.max_concurrent) == (2, 1)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
@pytest.mark.slow
def test_a_burst_and_its_rebase_behind_a_stuck_model_start_no_second_call(repo, server):
    release = threading.Event()
    server.respond = lambda request: release.wait(60) and answer_with_example(request)
    repo.use_model(server)
    repo.git("checkout", "-qb", "work")

    try:
        for number in range(30):
            repo.commit(f"Add step {number}", {f"s{number}.py": f"def s{number}(): pass\n"})
        eventually(lambda: server.requests)
        repo.git("rebase", "-q", "--force-rebase", "--signoff", "main")
        final = repo.git("rev-list", "main..work").split()
        eventually(lambda: set(final) <= repo.noted())

        assert len(server.requests) == 1
        assert [build["commit"] for build in repo.json("log")["builds"]] == final
    finally:
        repo.devmem("config", "set", "provider", "none")
        release.set()


def test_model_work_outlives_a_worker_killed_in_mid_call(repo, server):
    server.respond = lambda request: Reply(delay=60)
    repo.use_model(server)
    repo.commit("Add the cart", {"cart.py": CART}, hooks=False)
    state = repo.path / ".git/devmem"
    (state / "inbox/1").write_text(f"root {repo.path}\ngitdir .git\nend\n")
    with subprocess.Popen([sys.executable, "-m", "devmem.triggers.worker", state]) as worker:
        eventually(lambda: server.requests)
        worker.send_signal(signal.SIGKILL)

    server.respond = answer_with_example
    repo.devmem("wait")

    assert repo.json("show", "1")["author"] == "big-model"


def test_a_rebase_carries_the_models_text_without_a_new_call(repo, server):
    repo.git("checkout", "-qb", "side")
    repo.build(*change(1))
    repo.git("checkout", "-q", "main")
    repo.use_model(server)
    server.respond = lambda request: Reply(GOOD)
    old = repo.build("Add the cart", {"cart.py": CART})

    repo.git("rebase", "-q", "side")
    repo.devmem("wait")

    new = repo.json("show", str(old["number"]))
    assert (new["commit"], new["summary"]) == (repo.head(), old["summary"])
    assert "Negative prices" in new["markdown"]
    assert len(server.requests) == 1


def test_big_files_are_only_named_and_the_build_says_so(repo, server):
    repo.use_model(server, context_tokens=4000)
    lock = "".join(f'"node_modules/lockedname{n}": "1.0.{n}",\n' for n in range(140_000))
    files = {"package-lock.json": lock, "web/bundle.js": "var bundled=1;" * 20_000, "cart.py": CART}

    build = repo.build("Add the cart", files | {"docs/long.md": "Some long prose.\n" * 9000})

    (request,) = server.requests
    assert len(request.prompt) < 3 * 3000
    assert "return sum(prices)" in request.prompt
    assert "package-lock.json" in request.prompt
    assert "web/bundle.js" in request.prompt
    assert "lockedname" not in request.prompt
    assert "bundled" not in request.prompt
    said = section(build["markdown"], "Files Changed")
    assert "Left out of what the model read: `package-lock.json`, `web/bundle.js`." in said
    assert "only the start of `docs/long.md`" in said


@pytest.mark.parametrize(
    "text",
    [f"```json\n{GOOD}\n```", f"Sure! {GOOD}", f"<think>{{ hm }}</think>{GOOD}"],
    ids=["fenced", "prose", "reasoning"],
)
def test_complete_json_is_used_wherever_it_stands(repo, server, text):
    server.respond = lambda request: Reply(text)
    repo.use_model(server)
    assert repo.build("Add the cart", {"cart.py": CART})["summary"] == "The cart has a total."


BABBLE = json.dumps({**ANSWER, "summary": {"account": "rawreply " * 500, "inferred_reason": ""}})


@pytest.mark.parametrize(
    "reply",
    [
        Reply('{"summary": {"account": "rawreply', cut_off=True),
        Reply(""),
        Reply('{"rawreply": 1}'),
        Reply("rawreply: please log in"),
        Reply(BABBLE),
        Reply(json.dumps({**ANSWER, "summary": {"account": "What the code does now."}})),
    ],
    ids=["cut off", "empty", "other json", "prose", "babble", "parrot"],
)
def test_an_unusable_answer_leaves_the_static_build_and_the_cause(repo, server, home, reply):
    server.respond = lambda request: reply
    repo.use_model(server)

    build = repo.build("Add the cart", {"cart.py": CART})

    assert (build["author"], len(server.requests)) == ("static", 3)
    assert "keeps its static build" in repo.json("status")["last_error"]
    assert "rawreply" not in repo.everything_stored(home)

    server.respond = answer_with_example
    repo.build(*change(2))
    assert repo.json("show", "1")["author"] == "big-model"
    assert repo.json("status")["last_error"] is None


def test_a_timeout_leaves_the_static_build_and_the_work_waiting(repo, server):
    server.respond = lambda request: Reply(delay=30)
    repo.use_model(server, "ollama", timeout=1)
    repo.commit("Add the cart", {"cart.py": CART}, hooks=False)

    assert "1 s" in repo.devmem("wait").stderr

    assert repo.json("status")["awaiting_model"] == 1
    assert '"author":"static"' in repo.note()


def test_every_request_to_a_small_ollama_model_states_a_size_and_fits_it(repo, server):
    repo.use_model(server, "ollama", model="tiny:0.5b")
    source = "".join(f"def handler_{n}(event):\n    return event + {n}\n\n\n" for n in range(1700))

    build = repo.build("Add handlers", {"handlers.py": source})

    assert build["author"] == "tiny:0.5b"
    assert [list(request.schema["properties"]) for request in server.requests] == [
        [name] for name in ANSWER
    ]
    for request in server.requests:
        options = request.body["options"]
        assert len(request.prompt) / 3 + options["num_predict"] <= options["num_ctx"]


def test_a_prompt_that_the_server_finds_too_large_is_halved(repo, server):
    def respond(request):
        return Reply(error="too_large") if len(request.prompt) > 30_000 else Reply(GOOD)

    server.respond = respond
    repo.use_model(server, "groq")
    source = "".join(f"value_{n} = {n}\n" for n in range(2500))
    assert repo.build("Add values", {"values.py": source})["author"] == "big-model"
    assert len(server.requests) == 2


def test_a_server_without_schemas_is_asked_again_plainly(repo, server):
    server.respond = lambda request: Reply(error="unsupported") if request.schema else Reply(GOOD)
    repo.use_model(server, "groq")
    assert repo.build("Add the cart", {"cart.py": CART})["author"] == "big-model"


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini"])
def test_a_refused_key_is_named_and_the_work_is_done_once_it_is_mended(
    repo, server, home, provider
):
    server.respond = lambda request: Reply("serverwords", status=401)
    repo.use_model(server, provider)
    for number in range(3):
        repo.commit(*change(number))
    repo.devmem("wait")

    status = repo.json("status")
    assert (status["builds"], status["pending"]) == (3, 3)
    assert "401" in status["last_error"]
    assert "serverwords" not in repo.everything_stored(home)

    server.respond = answer_with_example
    repo.devmem("config", "set", "api_key", "another")
    repo.devmem("wait")

    assert {build["author"] for build in repo.json("log")["builds"]} == {"big-model"}
    assert repo.json("status")["last_error"] is None


def test_at_the_limit_one_alert_shows_and_model_work_waits(repo, server, tmp_path, monkeypatch):
    alerts = tmp_path / "alerts"
    for program in ("notify-send", "osascript"):
        repo.script(f"../bin/{program}", f'#!/bin/sh\necho "$@" >> "{alerts}"\n')
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    repo.use_model(server, "ollama", max_calls=1)

    authors = [repo.build(*change(number))["author"] for number in range(4)]

    assert authors == ["big-model", "static", "static", "static"]
    assert len(server.requests) == 1
    assert "1 call (limit 1)" in repo.devmem("status").stdout
    assert alerts.read_text().count("limit of 1 model calls") == 1

    repo.devmem("config", "set", "max_calls", "2")
    repo.devmem("wait")
    eventually(lambda: alerts.read_text().count("\n") == 2)
    repo.devmem("config", "set", "max_calls", "unlimited")
    repo.devmem("wait")

    assert len(server.requests) == 4
    assert repo.json("status")["last_error"] is None


def test_waiting_work_is_done_the_next_day_and_no_answer_is_asked_for_twice(repo, server, home):
    repo.use_model(server, "ollama", max_calls=4, small_model=True)
    assert repo.build("Add the cart", {"cart.py": CART})["author"] == "static"
    usage = home / ".devmemory/usage.json"
    usage.write_text(json.dumps(json.loads(usage.read_text()) | {"date": "2000-01-01"}))

    repo.devmem("wait")

    assert repo.json("show", "1")["author"] == "big-model"
    assert len(server.requests) == 7


def test_a_global_limit_holds_across_repositories(repo, server, tmp_path):
    other = Repo.create(tmp_path / "other")
    other.devmem("install")
    repo.devmem("config", "set", "--global", "max_calls", "3")
    for each in (repo, other):
        each.use_model(server, "ollama")
    for number in range(3):
        for each in (repo, other):
            each.commit(*change(number))
    for each in (repo, other):
        each.devmem("wait")
    assert len(server.requests) == 3


def test_the_team_can_rule_a_provider_out(repo, server):
    repo.use_model(server)
    repo.devmem("config", "set", "--team", "providers", "ollama")
    assert repo.build("Add the cart", {"cart.py": CART})["author"] == "static"
    assert "do not allow provider openai" in repo.json("status")["last_error"]
    assert server.requests == []


def test_made_up_paths_and_symbols_are_dropped(repo, server):
    def respond(request):
        answer = example(request.schema)
        answer["summary"]["account"] = (
            "`total_price` in cart.py sums. It calls `apply_tax()`. See lib/ghost.py too."
        )
        answer["brain"]["edits"] = [
            {"action": "add", "section": "key_files", "text": "The core", "path": "ghost.py"}
        ]
        return Reply(json.dumps(answer))

    server.respond = respond
    repo.use_model(server)

    assert (
        repo.build("Add the cart", {"cart.py": CART})["summary"] == "`total_price` in cart.py sums."
    )
    assert "ghost" not in repo.note()
