import re

import pytest

from devmem.base.errors import DevmemError
from devmem.memory.keys import checked_key, digest_of, folded, key_for, split_tags, tamed_key


def test_only_spacing_and_normal_form_do_not_tell_texts_apart():
    assert digest_of(" caf\u00e9\tau\r\nlait") == digest_of("cafe\u0301 au\xa0lait")
    assert len({*map(digest_of, ["use tabs", "Use tabs", "use tabs.", "usetabs"])}) == 4


@pytest.mark.parametrize(
    ("text", "slug"),
    [
        ("Always run the tests with -race", "always-run-the-tests-with"),
        ("Don't touch ../etc/passwd", "dont-touch-etc-passwd"),
        ("Кэш живёт сутки", "кэш-живёт-сутки"),
        ("缓存使用redis。", "缓存使用redis"),
        ("हिन्दी में लिखें", "हिन्दी-में-लिखें"),
        ("🎉 !!!", "memory"),
        ("𠮷" * 500, "𠮷" * 40),
    ],
    ids=range(7),
)
def test_a_key_is_the_first_words_in_any_script_and_a_hash(text, slug):
    key = key_for(text)
    assert re.fullmatch(f"{slug}-[0-9a-f]{{6}}", key) and checked_key(key) == key


def test_a_key_is_the_same_in_every_version():
    assert (
        key_for("Production deploys run on Railway") == "production-deploys-run-on-railway-956ea6"
    )


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        (" ", "empty"),
        ("../a", "path"),
        ("a\\b", "path"),
        (".hidden", "path"),
        ("c:a", "holds :"),
        ("a@123456", "holds @"),
        ("a\nb", "no file"),
        ("end.", "no file"),
        ("NUL.txt", "reserved"),
        ("ReadMe", "reserved"),
        ("k" * 81, "over 80"),
    ],
)
def test_a_key_that_some_system_cannot_store_is_refused(key, cause):
    with pytest.raises(DevmemError, match=cause):
        checked_key(key)


def test_keys_compare_as_on_a_disk_that_ignores_case():
    assert folded("CAFE\u0301") == folded("caf\u00e9")


def test_a_foreign_key_is_tamed_or_given_up():
    assert [*map(tamed_key, ["../api/v1", "plain", "con", "a\nb"])] == ["api-v1", "plain", "", ""]


def test_tags_are_split_lowered_and_kept_once():
    assert split_tags(["Auth, api", "auth", " ", "two  words"]) == ("auth", "api", "two words")
