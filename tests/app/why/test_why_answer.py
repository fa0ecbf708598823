import json

import pytest

from devmem.pipeline.answering import Evidence, cited_answer
from tests.support.model_server import Reply

EVIDENCE = [Evidence("abc12345" + "0" * 32, "2024-01-01", "Round totals (#12)")]


@pytest.fixture
def commit(shop, round_totals, server):
    (shop.path / ".git/devmem").mkdir()
    shop.use_model(server)
    return round_totals("Round totals\n\nBanks refuse fractions.")


@pytest.mark.parametrize(
    "sentence",
    [
        "Banks asked for it [abc12345].",
        "Banks asked for it in #12. [abc12345]",
        "In abc1234, `prices[0]` was rounded, e.g. to cents.",
        "银行不接受小数。[abc12345]",
    ],
)
def test_a_sentence_that_cites_an_event_is_kept(sentence):
    assert cited_answer({"answer": f"I think so. {sentence} So it goes."}, EVIDENCE) == sentence


@pytest.mark.parametrize(
    "answer",
    [
        "Banks asked for it.",
        "Banks asked for it [fff99999].",
        "Banks asked for it [abc12345, fff99999].",
        "Banks asked for it [abc12345][2].",
        "Banks asked for it in #1 [abc12345].",
        "See https://example.org/banks [abc12345].",
        "[abc12345]",
        ["Banks asked for it [abc12345]."],
    ],
)
def test_a_sentence_that_cites_anything_else_or_nothing_is_dropped(answer):
    assert cited_answer({"answer": answer}, EVIDENCE) == ""


def test_one_call_gives_the_answer_beside_the_events(shop, commit, server):
    sentence = f"Banks wanted cents [{commit[:8]}]."
    server.respond = lambda _: Reply(json.dumps({"answer": f"{sentence} It is faster too."}))
    found = shop.json("why", "src/cart.py:3", "--answer")
    assert (found["answer"], found["events"][0]["commit"]) == (sentence, commit)
    (request,) = server.requests
    assert "Banks refuse fractions." in request.prompt


def test_no_call_is_made_unasked(shop, commit, server):
    assert "answer" not in shop.json("why", "src/cart.py:3")
    assert server.requests == []


def test_a_private_prompt_is_shown_but_never_sent(shop, commit, server):
    shop.use_model(server, provider="openai", max_calls=0)
    shop.devmem("record", "HEAD")
    shop.use_model(server)
    captured = json.dumps({"prompts": ["Please the auditor"]})
    shop.write({f".git/devmem/prompts/{commit}.json": captured})
    assert "Please the auditor" in shop.devmem("why", "src/cart.py:3", "--answer").stdout
    assert "Banks refuse fractions." in server.requests[-1].prompt
    assert not any("auditor" in request.prompt for request in server.requests)


def test_a_models_account_is_the_last_resort_and_is_marked(shop, round_totals, server):
    round_totals()
    (shop.path / ".git/devmem").mkdir()
    shop.use_model(server)
    shop.devmem("record", "HEAD")
    shop.devmem("wait")
    event = shop.json("why", "src/cart.py:3")["events"][0]
    assert event["reason"] == "example account"
    assert event["source"] == "a model's account (big-model), in the build's note"


@pytest.mark.parametrize(
    ("settings", "reply", "cause"),
    [
        ({"provider": "none"}, Reply(), "No model provider is set"),
        ({"max_calls": 0}, Reply(), "limit of 0 model calls"),
        ({}, Reply(error="bad_key"), "key"),
        ({}, Reply('{"answer": "Who knows."}'), "nothing that these commits support"),
    ],
)
def test_without_an_answer_the_events_are_still_shown(shop, commit, server, settings, reply, cause):
    shop.use_model(server, **settings)
    server.respond = lambda _: reply
    done = shop.devmem("why", "src/cart.py:3", "--answer")
    assert "Banks refuse fractions." in done.stdout
    assert cause in done.stderr
