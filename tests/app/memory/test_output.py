"""What scripts rely on, to the letter."""

import re

import pytest

from tests.support.memory import TEAM, TOKEN, holders

JWT, RACE = "Tokens expire after 24h", "Run the tests with -race"


def test_with_no_memories_the_listing_says_how_to_add_one(devmem):
    hint = "No memories stored. Use 'devmem remember \"insight\"' to add one.\n"
    assert devmem("memories") == (hint, "")
    assert devmem("memories", "--json").stdout == "{}\n"


def test_the_listing_is_sorted_and_filtered_by_any_part_of_key_or_text(devmem):
    devmem.remember("test-race", RACE)
    devmem.remember("auth-jwt", JWT)
    jwt, race = f"\n  auth-jwt\n    {JWT}\n", f"\n  test-race\n    {RACE}\n"

    assert devmem("memories") == (f"Memories (2):\n{jwt}{race}", "")
    assert devmem("memories", "JWT").stdout == f'Memories matching "JWT":\n{jwt}'
    assert devmem("memories", "ests with").stdout == f'Memories matching "ests with":\n{race}'
    assert devmem("memories", "kubernetes").stdout == 'No memories matching "kubernetes"\n'
    assert list(devmem.listed().items()) == [("auth-jwt", JWT), ("test-race", RACE)]
    assert devmem.listed("tokens") == {"auth-jwt": JWT}
    assert devmem.listed("kubernetes") == {}


def test_only_the_listing_cuts_a_text_at_120_characters(devmem):
    devmem.remember("fits", "a" * 120)
    devmem.remember("long", "b" * 121)

    assert f"    {'a' * 120}\n\n  long\n    {'b' * 119}…\n" in devmem("memories").stdout
    assert devmem.listed()["long"] == "b" * 121
    assert devmem("recall", "long").stdout == "b" * 121 + "\n"


def test_remember_and_forget_say_what_they_did(devmem):
    assert devmem("remember", JWT, "--key", "k") == (f"Remembered [k]: {JWT}\n", "")
    assert devmem("memory", "add", RACE, "--key", "k") == (f"Updated [k]: {RACE}\n", "")
    assert devmem("memory", "forget", "k", "--yes") == ("Forgot [k]\n", "")


def test_remember_names_its_action_in_json(devmem):
    for text, action in [(JWT, "remembered"), (JWT, "unchanged"), (RACE, "updated")]:
        wanted = {"key": "k", "value": text, "action": action}
        assert wanted.items() <= devmem.remember("k", text).items()


def test_recall_says_in_json_whether_it_found_the_key(devmem):
    devmem.remember("k", JWT)

    wanted = {"key": "k", "value": JWT, "found": True, "stale": False}
    assert wanted.items() <= devmem.json("recall", "k").items()
    missing = {"key": "other", "value": None, "found": False, "stale": False}
    assert devmem.json("recall", "other", status=1) == missing


def test_a_search_result_has_the_key_as_its_id(devmem):
    devmem.remember("auth-jwt", JWT)

    (result,) = devmem.json("search", "tokens", "--in", "memory")["results"]

    wanted = {"kind": "memory", "id": "auth-jwt", "title": JWT, "source": f"{TEAM}/auth-jwt.md"}
    assert wanted.items() <= result.items() and result["score"] > 0


def test_a_text_is_stored_once_whatever_its_spacing_or_normal_form(devmem):
    key = devmem.json("remember", "The caf\u00e9 opens late")["key"]
    again = devmem.json("remember", "-", stdin=" The  cafe\u0301\r\nopens late\n")
    renamed = devmem.remember("other", "The caf\u00e9 opens late")

    assert re.fullmatch("the-café-opens-late-[0-9a-f]{6}", key)
    assert {(each["key"], each["action"]) for each in (again, renamed)} == {(key, "unchanged")}
    assert list(devmem.listed()) == [key]


def test_texts_that_begin_alike_do_not_overwrite_each_other(devmem):
    texts = {f"Always run the whole suite {when}" for when in ("at night", "by day")}
    for text in texts:
        devmem("remember", text)
    assert set(devmem.listed().values()) == texts


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([" \n\t"], "blank"),
        (["\x1b[31m"], "blank"),
        (["a" * 100_001], "100,000 characters"),
        ([" <<<<<<< HEAD"], "conflict markers"),
        ([f"Log in with {TOKEN}"], "secret"),
        (["Log in", "--key", TOKEN], "secret"),
        (["Text", "--key", "../out"], "path"),
        (["Text", "--key", ""], "empty"),
        (["Text", "--anchor", "missing.py"], "missing.py"),
        (["Text", "--anchor", "../out.py"], "inside the repository"),
    ],
    ids=range(10),
)
def test_bad_input_is_refused_with_its_cause(devmem, bare_repo, home, arguments, cause):
    done = devmem("remember", *arguments, status=1)

    assert cause in done.stderr and TOKEN not in done.stderr and not done.stdout
    assert not list(bare_repo.path.parent.rglob("*.md"))
    assert not holders(TOKEN, home, bare_repo.path)


def test_a_text_of_exactly_the_limit_is_kept(devmem):
    text = "word " * 19_999 + "final"
    devmem.remember("big", text)
    assert devmem.listed() == {"big": text}


def test_an_unknown_type_is_wrong_usage(devmem):
    assert "decision" in devmem("remember", "Text", "--type", "rumour", status=2).stderr


def test_terminal_escapes_never_reach_the_screen(devmem, bare_repo):
    bare_repo.write({f"{TEAM}/k.md": '---\ntags: "\\e[2Jx"\n---\nA \x1b[31mred\x1b]0;t\x07 sock'})

    for command in ("memories", "recall k", "prime", "memory show k", "memory query sock"):
        printed = devmem(*command.split()).stdout
        assert "A red sock" in printed and "\x1b" not in printed
