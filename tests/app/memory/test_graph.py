"""Revisions, copies and conflicts."""

import pytest

from tests.support.memory import TEAM

RAILWAY, FLY = "Production deploys run on Railway", "Production deploys run on Fly.io"


def edges(devmem, *arguments):
    found = devmem.json("memory", "relations", *arguments)["relations"]
    return [(each["from"]["value"], each["type"], each["to"]["value"]) for each in found]


def conflicts(devmem, *arguments):
    return devmem.json("memory", "conflicts", *arguments)["conflicts"]


@pytest.fixture
def conflict(devmem):
    devmem.remember("railway", RAILWAY, "--type", "decision", "--scope", "project")
    assert "may contradict railway" in devmem("remember", FLY, "--key", "fly").stderr
    (found,) = conflicts(devmem)
    return found["id"]


@pytest.mark.parametrize("scope", ["team", "global"])
def test_each_revision_supersedes_the_last_and_shows_only_as_history(devmem, scope):
    for colour in ("red", "green", "blue"):
        devmem.remember("k", f"Socks {colour}", "--scope", scope)
    devmem("memory", "clear")

    assert edges(devmem, "k") == [
        ("Socks green", "supersedes", "Socks red"),
        ("Socks blue", "supersedes", "Socks green"),
    ]
    assert devmem.found("socks") == ["k"]
    (old,) = devmem.results("red", "--include-history")
    assert (old["value"], old["standing"]) == ("Socks red", "superseded")


def test_going_back_to_an_earlier_text_makes_it_current(devmem):
    for colour in ("red", "green", "red"):
        devmem.remember("k", f"Socks {colour}")
    assert edges(devmem) == [("Socks red", "supersedes", "Socks green")]


def test_a_copy_is_related_to_its_original_and_found_once(devmem):
    devmem.remember("mine", RAILWAY, "--scope", "global")
    devmem.remember("ours", RAILWAY)
    devmem.remember("alone", "Socks are odd")

    (copy,) = devmem.json("memory", "relations")["relations"]
    assert (copy["from"]["id"], copy["type"], copy["to"]["id"]) == ("ours", "derived_from", "mine")
    assert devmem.found("railway") == ["ours"]
    assert [each["id"] for each in devmem.json("memory", "orphans")["orphans"]] == ["alone"]


def test_a_suggestion_changes_nothing_until_it_is_reviewed(devmem, conflict):
    devmem("memory", "conflicts", "resolve", conflict, "choose", "fly", "--dry-run")
    devmem("memory", "conflicts", "resolve", conflict, "choose", status=2)
    devmem("memory", "conflicts", "resolve", "0000", "dismiss", status=1)

    assert set(devmem.found("where do production deploys run?")) == {"fly", "railway"}
    answer = devmem.json("memory", "query", "railway", "--expand-relations")
    assert [(each["id"], each["status"]) for each in answer["relations"]] == [
        (conflict, "suggested")
    ]
    status = devmem.json("memory", "status")
    assert (status["conflicts"], status["memories"]) == (1, {"team": 1, "project": 1, "global": 0})


@pytest.mark.parametrize(
    ("review", "left"),
    [
        (["--resolution", "choose", "--winner", "fly"], ["fly"]),
        (["keep-both"], ["fly", "railway"]),
        (["dismiss"], ["fly", "railway"]),
    ],
)
def test_a_review_survives_a_new_index(devmem, home, conflict, review, left):
    devmem("memory", "conflicts", "resolve", conflict, *review)
    devmem("memory", "clear")
    assert not list(home.rglob("memory.db"))

    assert conflicts(devmem) == [] and conflicts(devmem, "--all")[0]["status"] in review
    assert list(devmem.listed()) == sorted(devmem.found("deploys")) == left
    assert len(devmem.listed("--include-history")) == 2


def test_a_choice_holds_only_while_the_winner_is_there(devmem, conflict):
    devmem("memory", "conflicts", "resolve", conflict, "choose", "fly")
    assert "hidden" in devmem("remember", RAILWAY, "--scope", "project").stderr

    devmem("forget", "fly", "--yes")
    assert devmem.listed() == {"railway": RAILWAY}


def test_a_recap_has_what_is_recent_by_git_and_not_by_checkout(devmem, bare_repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    bare_repo.commit("Note", {f"{TEAM}/old.md": "Socks are odd", f"{TEAM}/railway.md": RAILWAY})
    devmem.remember("fly", "Nothing is settled")
    devmem.remember("fly", FLY)

    recap = devmem.json("memory", "recap", "--since", "7d")

    assert [each["id"] for each in recap["new"]] == ["fly"]
    assert [each["to"]["value"] for each in recap["superseded"]] == ["Nothing is settled"]
    assert len(recap["conflicts"]) == 1
    assert len(devmem.json("memory", "recap", "--since", "2019-12-01")["new"]) == 3


def test_the_advice_after_a_choice_forgets_the_loser_and_not_its_namesake(devmem):
    devmem.remember("host", "My blog is on a Raspberry Pi", "--scope", "global")
    devmem.remember("host", RAILWAY)
    devmem.remember("fly", FLY)
    (conflict,) = conflicts(devmem)

    advice = devmem("memory", "conflicts", "resolve", conflict["id"], "choose", "fly").stderr
    devmem(*advice.split("`")[1].split()[1:], "--yes")

    assert devmem.listed("--include-history") == {
        "fly": FLY,
        "host": "My blog is on a Raspberry Pi",
    }
