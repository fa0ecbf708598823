import pytest
from msgspec.structs import replace

from devmem.records.memory import Anchor

KINDS = ("cart.py", "cart.py::total", "cart.py:3-4")
REFORMATTED = '''\ufeff# Prices.
def total(
  items,
  tax,
):
  """Reworded."""
  net = (
    sum(item.price for item in items)
  )  # before tax
  return round(
    net*(1+tax),
    2,
  ), "EUR"
'''


@pytest.mark.parametrize("spec", KINDS)
def test_a_change_is_flagged_with_its_commit_until_it_is_reverted(shop, spec):
    anchor = shop.anchor(spec)
    assert shop.verdict(anchor) == (spec, None, None)
    shop.edit("cart.py", "1 + tax", "1 - tax")
    assert shop.verdict(anchor) == (spec, "changed", "uncommitted")
    guilty = shop.commit("Discount")
    assert shop.verdict(anchor) == (spec, "changed", guilty)
    shop.commit_edit("cart.py", "EUR", "USD")
    assert shop.verdict(anchor) == (spec, "changed", guilty)
    shop.commit("Revert", {"cart.py": shop.cart})
    removal = shop.commit("Drop", {"cart.py": None})
    assert shop.verdict(anchor) == (spec, "removed", removal)
    shop.write({"cart.py": shop.cart})
    assert shop.verdict(anchor) == (spec, None, None)


def test_formatting_comments_and_docstrings_do_not_count(shop):
    anchors = [shop.anchor(spec) for spec in KINDS]
    shop.write({"cart.py": (REFORMATTED + shop.basket).replace("\n", "\r\n")})
    assert [shop.state(anchor).change for anchor in anchors] == [None] * 3
    assert shop.state(anchors[2]).now.lines == (7, 13)


@pytest.mark.parametrize(
    ("path", "code", "edited"),
    [
        ("a.py", "def f():\n  if a:\n    b()\n  c()\n", "def f():\n  if a:\n    b()\n    c()\n"),
        ("a.py", "def f():\n  return (a + b) * c\n", "def f():\n  return a + b * c\n"),
        ("a.py", "def f():\n  return a()\n", "def f():\n  return a\n"),
        ("a.rs", "#[inline]\nfn f() {}\n", "#[cold]\nfn f() {}\n"),
        ("a.ts", "const f = 'a b'\n", "const f = 'a  b'\n"),
    ],
)
def test_small_changes_of_meaning_count(shop, path, code, edited):
    shop.write({path: code})
    anchor = shop.anchor(f"{path}::f")
    shop.write({path: edited})
    assert shop.state(anchor).change == "changed"


def test_untouched_code_survives_a_parser_that_reads_it_differently(shop):
    for anchor in map(shop.anchor, KINDS[:2]):
        witness = anchor.fingerprint.rpartition("-")[2]
        assert shop.state(replace(anchor, fingerprint=f"v1-{'0' * 12}-{witness}")).change is None


def test_text_may_be_rewrapped_and_other_files_must_be_the_same(shop):
    files = {
        "a.md": b"It's one\ntwo three",
        "a.toml": b"a = 'x'",
        "a.bin": b"\0a",
        "b.txt": b"\xe9",
    }
    files["big.txt"] = b"a\n" * 600_000
    shop.write(files)
    anchors = [shop.anchor(path) for path in files]
    shop.write({"a.md": "It's one two\nthree\n", "a.toml": '# Why.\na="x"\n'})
    assert {shop.state(anchor).change for anchor in anchors} == {None}
    shop.write({path: content[:-1] + b"\xe8" for path, content in files.items()})
    assert {shop.state(anchor).change for anchor in anchors} == {"changed"}


def test_an_equal_line_elsewhere_does_not_stand_in(shop):
    shop.commit("Add", {"a.py": "def a():\n    return None\ndef b():\n    return None\n"})
    first, second = shop.anchor("a.py:2"), shop.anchor("a.py:4")
    shop.edit("a.py", "def a():\n    return None", "\n\ndef a():\n    return None")
    assert [shop.state(each).now.lines for each in (first, second)] == [(4, 4), (6, 6)]
    shop.edit("a.py", "def b():\n    return None", "def b():\n    return 1")
    assert shop.verdict(second) == ("a.py:6", "changed", "uncommitted")


def test_lines_of_comment_are_anchored_for_the_comment(shop):
    anchor = shop.anchor("cart.py:2")
    shop.edit("cart.py", "to pay", "is due")
    assert shop.state(anchor).change == "changed"


def test_the_commit_inside_a_merged_branch_is_blamed(shop):
    anchor = shop.anchor("cart.py::total")
    shop.git("switch", "-qc", "topic")
    guilty = shop.commit_edit("cart.py", "EUR", "USD")
    shop.commit_edit("cart.py", "USD", "GBP")
    shop.git("switch", "-q", "main")
    shop.commit_edit("cart.py", "return 0", "return 1")
    shop.git("merge", "-q", "topic")
    assert shop.state(replace(anchor, commit="f" * 40)).commit == guilty


def test_an_anchor_written_by_hand_means_the_code_of_its_commit(shop):
    start, guilty = shop.head(), shop.commit_edit("cart.py", "append", "insert")
    then = Anchor("cart.py", "add", commit=start)
    assert shop.verdict(then) == ("cart.py::Basket.add", "changed", guilty)
    assert shop.verdict(replace(then, fingerprint="v9-later"))[1:] == ("changed", guilty)
    assert shop.state(Anchor("cart.py", "add")).change is None


def test_bad_anchors_are_removed_and_raise_nothing(shop, tmp_path):
    (tmp_path / "outside.py").write_text("A = 1")
    (shop.path / "link").symlink_to(tmp_path)
    (shop.path / "loop").symlink_to("loop")
    real = shop.anchor("README.md")
    paths = (
        "../outside.py",
        "link/outside.py",
        "loop/a",
        "",
        "a\nb",
        "a\0",
        "\ud800",
        "no such.py",
    )
    bad = [Anchor(path, commit=shop.head()) for path in paths]
    bad += [Anchor("cart.py", "nothing"), Anchor("cart.py", lines=(50, 10**30))]
    bad += [replace(real, path="\ud800"), replace(real, path="cart.py", symbol="a\0")]
    assert {shop.state(anchor).change for anchor in bad} == {"removed"}


def test_a_folder_is_stale_only_when_it_is_gone(shop):
    shop.commit("Add", {"lib/a.py": "A = 1"})
    anchor = shop.anchor("lib/")
    shop.commit_edit("lib/a.py", "1", "2")
    assert shop.state(anchor).change is None
    shop.git("rm", "-rq", "lib")
    assert shop.verdict(anchor) == ("lib", "removed", "uncommitted")
    removal = shop.commit("Drop")
    assert shop.verdict(anchor) == ("lib", "removed", removal)
