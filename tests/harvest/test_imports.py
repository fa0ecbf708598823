import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from devmem.harvest.imports import read_export
from devmem.records.memory import Memory
from tests.support.repo import Repo

NOTES = {"data": "Never log tokens", "port": "The API is on 8080"}


def record(name, scope="global", project="null", kind="fact", deleted="false"):
    return (
        f"---\nrecord_id: {name}\ntype: {kind}\ntags:\n- deploy\n- 'no'\nscope_kind: {scope}\n"
        f"project_path: {project}\ncreated_at: '2026-03-01T10:00:00+00:00'\n"
        f"updated_at: '2026-04-01T10:00:00+00:00'\ndeleted: {deleted}\n---\n\nAbout {name}\n"
    )


@pytest.mark.parametrize(
    "export", [NOTES, NOTES | {"schema_version": 1}, {"schema_version": 1, "data": NOTES}]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_each_form_of_a_beads_export_gives_its_memories(export, encoding):
    imported = read_export(Path("-"), json.dumps(export).encode(encoding))
    assert {memory.key: memory.text for memory in imported.memories} == NOTES
    assert (imported.memories[0].type, imported.problems) == ("constraint", ())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"a": ', "truncated"),
        (b'{"a": 1}', "'a' is not text"),
        (b"[]", "neither"),
        (b'{"schema_version": 1, "error": "no database"}', "an error from bd"),
    ],
)
def test_what_is_no_export_is_named_with_the_cause(content, cause):
    imported = read_export(Path("notes.json"), content)
    (problem,) = imported.problems
    assert problem.startswith("notes.json: ") and cause in problem and not imported.memories


def test_a_docmancer_folder_gives_its_live_records_and_names_the_broken(tmp_path):
    Repo(tmp_path / "memories").write(
        {
            "a.md": record("a"),
            "b.md": record("b", "project", "/code/shop", "warning"),
            "c.md": record("c", deleted="true"),
            "d.md": record("d"),
            "e.md": "Just a note.",
        }
    )
    with closing(sqlite3.connect(tmp_path / "memory.db")) as index:
        index.executescript(
            "CREATE TABLE memory_atoms (record_id, lifecycle_state); INSERT INTO memory_atoms "
            "VALUES ('a', 'superseded'), ('a', 'current'), ('d', 'superseded')"
        )
    imported = read_export(tmp_path / "memories")
    dates = ("2026-03-01T10:00:00+00:00", "2026-04-01T10:00:00+00:00")
    assert imported.memories == (
        Memory("", "About a", "global", "fact", ("deploy", "no"), (), *dates, "docmancer"),
        Memory("", "About b", "project", "pitfall", ("deploy", "no"), (), *dates, "docmancer"),
    )
    assert imported.projects == {1: "/code/shop"}
    assert ["e.md" in problem for problem in imported.problems] == [True]


def test_a_team_record_belongs_to_the_clone_that_holds_it(tmp_path):
    Repo(tmp_path).write({".docmancer/memory/a.md": record("a", "team", "/home/ann/shop")})
    for path in (".docmancer", ".docmancer/memory/a.md"):
        assert read_export(tmp_path / path).projects == {0: str(tmp_path)}
