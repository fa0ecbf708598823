import pytest

from devmem.records.build import SECTIONS, BrainEntry, Build, BuildData, FileEntry
from devmem.store.note_format import UnreadableNoteError, read_note, write_note

COMMIT = "a" * 40
BUILD = Build(
    BuildData(
        format=1,
        commit=COMMIT,
        revision=2,
        author="some-model",
        title="End --> here --!> <!-- devmem\n",
        files=(FileEntry("renamed", "设计.md", "old.md"), FileEntry("added", "a.py")),
        brain=(BrainEntry("features", "Coupons", "a.py"),),
    ),
    {name: f"About {name}." for name in SECTIONS},
)
NOTE = write_note(BUILD, "A title").decode()


@pytest.mark.parametrize(
    "saved", [NOTE, "\ufeff" + NOTE.replace("\n", "\r\n"), NOTE + "\nA remark\n"]
)
def test_a_note_reads_back_as_its_build(saved):
    assert read_note(saved.encode(), COMMIT) == BUILD


def test_a_heading_inside_a_section_does_not_split_it():
    sections = BUILD.sections | {"Summary": "```\n## Architecture\n<!-- devmem\n{}\n-->\n```"}
    read = read_note(write_note(Build(BUILD.data, sections), "T"), COMMIT)
    assert read.sections["Architecture"] == "About Architecture."
    assert "## Architecture" in read.sections["Summary"]


def test_unknown_fields_are_passed_over():
    assert read_note(NOTE.replace('"revision"', '"later":[1],"revision"').encode(), COMMIT) == BUILD


def test_a_withdrawal_needs_only_its_data_block():
    data = f'"format":1,"commit":"{COMMIT}","revision":3,"author":"static","withdrawn":true'
    note = f"<!-- devmem\n{{{data}}}\n-->"
    assert read_note(note.encode(), COMMIT).data.withdrawn


@pytest.mark.parametrize(
    ("note", "cause"),
    [
        (NOTE.replace('"format":1', '"format":2'), "newer format"),
        (NOTE.replace(COMMIT, "b" * 40), "copied from another commit"),
        (NOTE[:-40], "not a build"),
        (NOTE.replace('"revision":2', '"revision":"two"'), "not a build"),
        ("Some words.", "not a build"),
    ],
    ids=["newer", "copied", "cut", "wrong type", "foreign"],
)
def test_a_note_that_cannot_be_trusted_is_refused_with_the_cause(note, cause):
    with pytest.raises(UnreadableNoteError, match=cause):
        read_note(note.encode(), COMMIT)
