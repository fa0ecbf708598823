"""`check` and `memory eval`, which CI relies on."""

import json
import sys

import pytest

from tests.support.memory import TEAM
from tests.support.repo import Repo

MEMORY = {"kind": "memory", "id": "a", "text": "Deploys run on Railway"}
CASE = {"kind": "case", "query": "where do deploys run?", "expected_atom_ids": ["a"]}


@pytest.fixture
def dataset(tmp_path):
    def write(*rows):
        (tmp_path / "set.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        return "memory", "eval", "--dataset", tmp_path / "set.jsonl"

    return write


def test_check_fails_on_a_bad_field_that_a_listing_passes_over(devmem, bare_repo):
    bare_repo.write({f"{TEAM}/k.md": "---\ntype: rumour\n---\nText", f"{TEAM}/good.md": "Fine"})

    assert [each["file"] for each in devmem.json("check", status=1)["faults"]] == [f"{TEAM}/k.md"]
    assert list(devmem.listed()) == ["good", "k"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs names that differ only in case")
def test_check_fails_on_keys_that_are_one_file_elsewhere(devmem, bare_repo):
    bare_repo.write({f"{TEAM}/key.md": "One", f"{TEAM}/Key.md": "Two"})
    assert "one file on macOS" in devmem("check", status=1).stdout


def test_check_ignores_personal_files_even_where_home_is_a_repository(devmem, home):
    dotfiles = Repo(home)
    dotfiles.git("init", "-q")
    dotfiles.write({".devmemory/global/memory/k.md": ""})
    assert devmem.json("check", cwd=home)["files"] == []


def test_our_own_questions_pass_the_gate(devmem):
    report = devmem.json("memory", "eval", "--gate")
    assert report["passed"] and report["cases"] >= 20


def test_a_miss_fails_only_with_gate_and_nothing_is_stored(devmem, dataset):
    command = dataset(MEMORY, CASE, CASE | {"query": "which cloud hosts us?"})

    assert devmem.json(*command)["top_one_correct"] == 0.5
    assert "below 85.0%" in devmem(*command, "--gate", status=1).stderr
    assert devmem.listed() == {}


def test_a_dataset_sets_its_own_gate(devmem, dataset):
    gate = {"kind": "metadata", "gate": {"min_top_one_correct": 0, "min_hit_at_3": 0}}
    miss = CASE | {"query": "which cloud hosts us?"}

    devmem(*dataset(gate, MEMORY, miss), "--gate")
    strict = dataset(gate, MEMORY, miss | {"feature": "forget"})
    assert "must never fail" in devmem(*strict, "--gate", status=1).stderr


@pytest.mark.parametrize(
    "row", [MEMORY | {"kind": "Memory"}, MEMORY | {"text": ""}, {"kind": "case"}, []]
)
def test_a_line_that_cannot_be_used_is_named(devmem, dataset, row):
    assert "set.jsonl:2 " in devmem(*dataset(CASE, row), status=1).stderr
