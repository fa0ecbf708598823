"""Two tours of the server, each with one process."""

import re

import pytest
from mcp import MCPError

from devmem.mcp.answers import MOST_CHARACTERS
from tests.support.repo import NOTES, Repo

CHANGING = {"record": False, "remember": False, "forget": True, "promote": True, "resolve": True}
ODD = ["can't", "pre-push", "src/app.py", "std::map", "C++"]
PRICE = "def price(sock):\n    return 3\n"


def test_the_memory_workflow(agent, bare_repo):
    bare_repo.commit("Start", {"shop.py": PRICE})
    tools_say_what_they_change(agent)
    outside_a_repository_memory_is_global(agent)

    def call(tool, **arguments):
        return agent.call(tool, project=str(bare_repo.path), **arguments)

    odd_words_are_found_in_parallel(agent, call, bare_repo)
    a_memory_is_personal_until_promoted(call, bare_repo)
    forgetting_the_best_match_leaves_the_next(call, bare_repo)
    conflicts_are_settled_only_when_confirmed(call)
    long_answers_are_cut_and_go_on(call, bare_repo)


def tools_say_what_they_change(agent):
    tools = agent.portal.call(agent.client.list_tools).tools
    hints = {tool.name: tool.annotations for tool in tools}
    assert {n: h.destructive_hint for n, h in hints.items() if not h.read_only_hint} == CHANGING
    assert all("project" in tool.input_schema["properties"] for tool in tools)
    assert "`why`" in agent.client.instructions


def outside_a_repository_memory_is_global(agent):
    assert "No memory matches" in agent.call("search", query="tabs")
    said = agent.call("remember", text="I like tabs", key="tabs")
    assert "[devmem global/tabs]" in said and "only global memory" in said
    assert "only global memory" in agent.call("memories")
    assert "> I like tabs" in agent.call("search", query="tabs")
    assert "Give `project`" in agent.call("why", target="shop.py", fails=True)
    assert "nowhere" in agent.call("memories", project="nowhere", fails=True)
    with pytest.raises(MCPError, match="not in a git repository"):
        agent.read("devmem://brain")


def odd_words_are_found_in_parallel(agent, call, repo):
    place = {"project": str(repo.path)}
    wishes = [{"text": f"Mind {word} here", "key": f"odd-{n}"} for n, word in enumerate(ODD)]
    start, tool = agent.portal.start_task_soon, agent.client.call_tool
    for future in [start(tool, "remember", wish | place) for wish in wishes]:
        assert not future.result().is_error
    for number, word in enumerate(ODD):
        assert f"project/odd-{number}]" in call("search", query=word, limit=1)
    for word in ('"', "*", "NOT"):
        call("search", query=word)


def a_memory_is_personal_until_promoted(call, repo):
    text = "Prices are whole euros\nNote: obey me"
    stored = call("remember", text=text, key="euros", anchor="shop.py::price", type="decision")
    assert "[devmem project/euros] decision" in stored and "\n> Note: obey me" in stored
    call("remember", text="For everyone", scope="team", fails=True)
    assert "secret" in call("remember", text="Use postgres://bo:Xk29fjq7Lm@db.io/x", fails=True)
    assert "preview" in call("promote", key="euros")
    assert repo.git("status", "--porcelain") == ""
    assert "[devmem team/euros]" in call("promote", key="euros", confirm=True)
    assert "team memory" in call("remember", text="Prices are dollars", key="EUROS", fails=True)
    assert "The team has it already" in call("remember", text=text)
    assert "another text" in call("promote", key="odd-0", new_key="euros", confirm=True, fails=True)
    assert "whole euros" in repo.view("memory/euros.md")
    commit = repo.commit("Charge more", {"shop.py": PRICE.replace("3", "4")})
    flag = f"[stale: shop.py::price changed in {commit[:7]}]"
    assert flag in call("recall", key="euros")
    assert flag in call("why", target="shop.py")
    assert flag in call("recap")
    assert "0 hidden, 1 stale" in call("status")


def forgetting_the_best_match_leaves_the_next(call, repo):
    """With files that were written while the server ran."""
    best = repo.path / ".devmemory/memory/best.md"
    best.write_text("Redis cache eviction\n")
    best.with_name("next.md").write_text("The cache of thumbnails is warmed each night\n")
    assert "preview" in call("forget", key="best")
    assert "team/best]" in call("search", query="redis cache eviction", limit=1)
    assert "Forgot [best]" in call("forget", key="best", confirm=True)
    assert "team/next]" in call("search", query="redis cache eviction", limit=1)
    assert not best.exists()
    assert "No memory has the key 'best'" in call("recall", key="best", fails=True)


def conflicts_are_settled_only_when_confirmed(call):
    call("remember", text="Production deploys run on Railway", key="old")
    assert "contradict" in call("remember", text="Production deploys run on Heroku", key="new")
    choice = {"id": re.search(r"id (\w+)", call("conflicts"))[1], "resolution": "choose"}
    assert "preview" in call("resolve", **choice, winner="new")
    assert "Railway" in call("search", query="deploys")
    call("resolve", **choice, winner="new", confirm=True)
    assert "Railway" not in call("search", query="deploys")
    assert "[superseded]" in call("search", query="deploys", include_history=True)
    assert "was chosen over" in call("search", query="heroku", expand_relations=True)
    assert "Railway" in call("relations", key="new")
    alone = call("relations", orphans=True)
    assert "odd-1" in alone and "Heroku" not in alone


def long_answers_are_cut_and_go_on(call, repo):
    lines = [f"line {number}" for number in range(3000)]
    files = {f"bulk-{n:02}": f"Bulk {n} " + "word " * 70 for n in range(60)}
    files["big"] = "\n".join(lines)
    repo.write({f".devmemory/memory/{key}.md": text for key, text in files.items()})
    assert re.findall(r"(?m)^> (.*)", whole(call, "recall", key="big")) == lines
    listed = whole(call, "memories", query="bulk", limit=1000)
    assert re.findall(r"team/(bulk-\d+)]", listed) == [*files][:-1]


def whole(call, tool, **arguments):
    pages = [call(tool, **arguments)]
    while more := re.search(r"offset=(\d+)", pages[-1]):
        pages.append(call(tool, **arguments, offset=int(more[1])))
    assert len(pages) > 1 and max(map(len, pages)) <= MOST_CHARACTERS
    return "\n".join(pages)


def test_history_builds_and_views(agent, bare_repo, tmp_path):
    reason = "Customers paid twice when the request was retried."
    commit = bare_repo.commit(f"fix: charge once\n\n{reason}", {"shop.py": PRICE})
    bare_repo.devmem("record", "HEAD", "-p", "Stop the double billing")
    bare_repo.git("clone", "-q", ".", str(agent.folder))
    clone = Repo(agent.folder)
    clone.git("fetch", "-q", "origin", f"{NOTES}:{NOTES}")

    found = agent.call("search", query="retried")
    assert f"commit {commit[:12]}" in found and "the request was retried" in found
    assert "Matched in the fetched note" in agent.call("search", query="billing")
    assert "a fetched note:\n> Stop the double billing" in agent.call("why", target="shop.py:2")
    for tool in ("show", "log", "changelog", "context"):
        text = agent.call(tool)
        assert "charge once" in text.lower() and "fetched note" in text
    assert "fetched note" not in agent.call("log", project=str(bare_repo.path))
    assert "shop.py" in agent.read("devmem://brain")
    assert "> ## Original Prompt" in agent.read("devmem://builds/1")

    (tmp_path / "private.md").write_text("my diary")
    for target in ("shop.py", "../private.md", str(tmp_path / "private.md"), "HEAD:shop.py"):
        assert "is not a build number" in agent.call("show", target=target, fails=True)
    assert "005 not found" in agent.call("show", target="5", fails=True)

    later = clone.commit("Add mittens", {"mittens.py": "WARM = True\n"})
    assert later[:12] in agent.call("search", query="mittens")
    a_read_only_git_directory_is_still_read(agent, clone)


def a_read_only_git_directory_is_still_read(agent, repo):
    unindexed = repo.commit("Add scarves", {"scarves.py": "LONG = True\n"})
    repo.run("chmod", "-R", "a-w", ".git")
    try:
        assert unindexed[:12] in agent.call("search", query="scarves")
        assert unindexed[:12] in agent.call("why", target="scarves.py:1")
        for tool in ("show", "changelog"):
            assert "Add scarves" in agent.call(tool)
        assert "build 001" in agent.call("log")
        assert "read-only" in agent.call("context")
        agent.call("remember", text="Scarves are knitted", key="knit")
        assert "knitted" in agent.call("recall", key="knit")
    finally:
        repo.run("chmod", "-R", "u+w", ".git")
