from hypothesis import given, settings
from hypothesis import strategies as st

from devmem.store.edits import apply_edits, find_edits

OLD = (
    "# Brain\n\n## Layout\n\n- `a/`: code (3 files)\n- `b/`: tests (1 file)\n\n## Issues\n\nNone.\n"
)


def carried(edited, new):
    return apply_edits(new, find_edits(OLD, edited), {})[0]


def test_a_rewritten_line_replaces_its_original_though_the_count_has_moved():
    edited = OLD.replace("code (3 files)", "the engine")
    assert carried(edited, OLD.replace("3 files", "9 files")) == edited


def test_a_new_section_stays_after_the_lines_that_its_neighbour_gains():
    edited = OLD.replace("## Issues", "## Mine\n\nWords.\n\n## Issues")
    more = ("(1 file)\n", "(1 file)\n- `c/`: docs\n")
    assert carried(edited, OLD.replace(*more)) == edited.replace(*more)


def test_an_addition_outlives_its_whole_section():
    assert "Mind the gap." in carried(OLD.replace("- `b/`", "Mind the gap.\n- `b/`"), "# Brain\n")


lines = st.lists(st.sampled_from(["", "## Mine", "- x", "Words.", *OLD.splitlines()]), max_size=12)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(lines, lines)
def test_nothing_that_a_person_wrote_is_lost_whatever_is_generated_next(edited, new):
    written = set(edited) - set(OLD.splitlines())
    assert written <= set(carried("\n".join(edited), "\n".join(new)).splitlines())


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(lines)
def test_an_edited_document_is_left_as_it_is_while_nothing_else_changes(edited):
    assert carried("\n".join(edited), OLD).split() == "\n".join(edited).split()
