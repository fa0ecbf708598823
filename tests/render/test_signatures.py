import pytest

from devmem.render.signatures import signature_difference

MANY = ", ".join(f"option_{number}: str | None = None" for number in range(9))


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ("def f(a)", "def f(a, b)", "`def f(a)` → `def f(a, b)`"),
        (f"def f({MANY})", f"def f({MANY}, last: int)", "gains `last: int`"),
        (f"def f(first, {MANY})", f"def f({MANY})", "loses `first`"),
        (f"def f({MANY}) -> A", f"def f({MANY}) -> B", "`-> A` → `-> B`"),
        (f"def f({MANY}) -> A", f"def f({MANY}) -> A<B, C>", "`-> A` → `-> A<B, C>`"),
        (f"def f({MANY}) -> A<B, C>", f"def f({MANY}) -> D<B, C>", "`-> A<B, C>` → `-> D<B, C>`"),
    ],
)
def test_of_long_signatures_only_what_differs_is_shown(before, after, said):
    assert signature_difference(before, after) == said


def test_a_change_at_the_end_of_one_long_parameter_is_in_sight():
    said = signature_difference(f"f(o: {{ {MANY} }})", f"f(o: {{ {MANY}, last: int }})")
    assert said == "`…option_8: str | None = None }` → `…option_8: str | None = None, last: int }`"
