"""Searching, ageing and the briefing."""

import re

import pytest

from tests.support.memory import TEAM, dated


def write(repo, texts):
    repo.write({f"{TEAM}/{key}.md": text for key, text in texts.items()})


def scores(devmem, *arguments):
    return {each["id"]: each["score"] for each in devmem.results(*arguments)}


def test_chinese_and_japanese_are_found_with_no_spaces(devmem, bare_repo):
    texts = {
        "a": "生产环境的缓存使用redis集群",
        "b": "部署之前必须运行数据迁移脚本",
        "c": "本番環境では認証トークンを毎日更新する",
    }
    write(bare_repo, texts)

    for query, key in {
        "缓存": "a",
        "数据迁移": "b",
        "redis": "a",
        "認証": "c",
        "毎日更新": "c",
    }.items():
        assert devmem.found(query)[0] == key


def test_punctuation_is_searched_for_and_is_never_syntax(devmem, bare_repo):
    words = dict(zip("abcde", ["can't", "pre-push", "src/app.py", "std::map", "C++"], strict=True))
    write(bare_repo, {key: f"Beware of {word} here" for key, word in words.items()})

    for key, word in words.items():
        assert devmem.json("search", word, "--in", "memory")["results"][0]["id"] == key
    for query in ('"', "*", "NOT"):
        assert devmem.found(query) == []


def test_type_tag_and_least_score_narrow_a_query(devmem):
    devmem.remember("a", "Deploys run nightly", "--type", "decision")
    devmem.remember("b", "Deploys need a ticket", "--tag", "Ops,release")

    assert devmem.found("deploys", "--type", "decision") == ["a"]
    assert devmem.found("deploys", "--tag", "ops") == ["b"]
    assert devmem.found("nightly deploys") == ["a", "b"]
    assert devmem.found("nightly deploys", "--min-score", "0.5") == ["a"]


def test_a_status_halves_in_two_weeks_and_decisions_and_constraints_last(devmem, bare_repo):
    kinds = ("status", "decision", "constraint")
    files = {
        f"{k}{age}": dated(k, age, f"Migration {k[0]}{age}") for k in kinds for age in (14, 28)
    }
    write(bare_repo, files)

    score = scores(devmem, "migration")

    assert score["status28"] / score["status14"] == pytest.approx(0.5, abs=0.03)
    assert score["decision28"] == score["decision14"] > score["status14"]
    assert score["constraint28"] == score["constraint14"]


def test_a_status_hides_after_90_days_until_it_is_confirmed(devmem, bare_repo):
    write(bare_repo, {str(age): dated("status", age, f"Migration day {age}") for age in (89, 91)})
    write(bare_repo, {"old": dated("decision", 900, "Use tabs")})

    assert list(devmem.listed()) == ["89", "old"] and devmem.found("migration") == ["89"]
    assert "--include-history" in devmem("memories").stderr
    assert "[expired]" in devmem("memories", "91", "--include-history").stdout
    assert "91" in devmem.found("migration", "--include-history")

    devmem("memory", "confirm", "91")
    assert devmem.found("migration") == ["91", "89"]


def test_an_undated_status_is_as_old_as_its_commit(devmem, bare_repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    bare_repo.commit("Note", {f"{TEAM}/k.md": "---\ntype: status\n---\nHalf done"})
    assert devmem.json("recall", "k")["standing"] == "expired"


def test_a_repeated_preference_gains_up_to_a_bound(devmem, home):
    def tell():
        devmem.remember("k", "Small commits", "--type", "preference", "--scope", "global")
        return scores(devmem, "small commits please")["k"]

    once, twice = tell(), tell()
    file, often = home / ".devmemory/global/memory/k.md", []
    for count in (50, 5000):
        file.write_text(re.sub(r"repeats: \d+", f"repeats: {count}", file.read_text()))
        often.append(tell())

    assert once < twice < often[0] == often[1] <= 1.25 * once


def test_a_briefing_fits_its_budget_and_counts_what_it_left_out(devmem, bare_repo):
    write(bare_repo, {f"n{n}": f"Service {n} listens on port {8000 + n}" for n in range(299)})
    write(bare_repo, {"big": "---\ntype: constraint\n---\n" + "Never do that. " * 5400})

    for budget in (30, 200, 2000):
        text = devmem("prime", "--budget", budget).stdout
        shown = text.count("[devmem team/")
        assert len(text.encode()) <= 3 * budget
        assert f"{300 - shown} more memories left out: use `devmem memories`" in text
    assert shown > 50
    assert text.index("team/big]") < text.index("team/n") < text.index("## Using devmem")
