import json

import pytest

from devmem.providers.extract import Unfinished, find_object

DATA = {"title": 'a } "b" </think> ``` \\', "parts": [{"title": "inner"}, {}]}
TEXT = json.dumps(DATA, indent=1)


@pytest.mark.parametrize(
    "template",
    [
        "@",
        "```json\n@\n```",
        'It changes `if (x) {` and {name}, a 5" nail. Here:\n@\nDone :-}',
        '<think>Maybe {"title": "draft", "parts": []} or {"title</think>@',
        'The template opened this: {"title": \n</think>\n@',
        'Like {"title": "x", "parts": []}, so: @',
        '@ The setting was {"debug": true}.',
    ],
)
def test_the_object_is_found_in_its_wrapping(template):
    assert find_object(template.replace("@", TEXT), DATA) == DATA


@pytest.mark.parametrize("text", [TEXT, json.dumps(DATA)])
def test_no_cut_off_object_yields_an_inner_one(text):
    for length in range(1, len(text)):
        with pytest.raises(Unfinished):
            find_object("Here: " + text[:length], DATA)


def test_a_draft_in_unfinished_reasoning_is_not_the_answer():
    with pytest.raises(Unfinished):
        find_object('<think>Maybe {"title": "draft"}, but')


@pytest.mark.parametrize(
    "text",
    [
        "",
        "No.",
        '[{"title": "t"}]',
        '{"a": {"title": "t"},}',
        '{a: {"title": "t"}}',
        '{"a":' * 50_000 + "1" + "}" * 50_000,
    ],
    ids=lambda text: text[:25],
)
def test_what_is_not_an_object_yields_nothing(text):
    assert find_object(text) is None


def test_raw_line_breaks_and_half_surrogates_are_tolerated():
    assert find_object('{"title": "a\nb \\ud83d \\ud83d\\ude00"}') == {"title": "a\nb ? 😀"}
