import pytest

from devmem.base.errors import DevmemError
from devmem.memory.anchors.setting import parse_anchor
from devmem.records.memory import Anchor


def test_anchors_are_read_as_people_type_them():
    typed = {
        "./src/a.py": Anchor("src/a.py"),
        "src\\a.py:12": Anchor("src/a.py", lines=(12, 12)),
        "a.py:12:5": Anchor("a.py", lines=(12, 12)),
        " a b.py:12-20 ": Anchor("a b.py", lines=(12, 20)),
        "a.py#L12-L20": Anchor("a.py", lines=(12, 20)),
        "a.rs::Walk::next()": Anchor("a.rs", "Walk::next"),
        "src/../docs/": Anchor("docs"),
    }
    assert {spec: parse_anchor(spec) for spec in typed} == typed


def test_what_names_nothing_inside_is_refused():
    for spec in ("", ":3", "/a", "C:\\a", "a/../../b", ".git/config", "a:0", "a:9-2", "a::"):
        with pytest.raises(DevmemError):
            parse_anchor(spec)


def test_fingerprints_stay_as_they_were_released(shop):
    specs = ("cart.py", "cart.py::total", "cart.py:3-4", "README.md")
    assert [shop.anchor(spec).fingerprint for spec in specs] == [
        "v1-5441eab6480d-5372e9c1",
        "v1-9db986c77fc5-74b8c7f3",
        "v1-0de85bfd9400-6cda283c-90x1",
        "v1-1bb9a678f47e-1bdeeeac",
    ]


def test_a_short_name_is_completed_and_uncommitted_code_can_be_anchored(shop):
    shop.edit("cart.py", "def size", "def count")
    anchor = shop.anchor("cart.py::count")
    assert (anchor.symbol, anchor.commit) == ("Basket.count", shop.head())
    assert shop.state(anchor).change is None
    shop.edit("cart.py", "return 0", "return 1")
    assert shop.verdict(anchor) == ("cart.py::Basket.count", "changed", "uncommitted")


def test_each_refusal_gives_its_cause(shop, tmp_path):
    two = shop.basket + shop.basket.replace("Basket", "Bag")
    shop.write({"two.py": two, ".env": "A=1", "logo.png": b"\0\1", "private/a.py": "A = 1"})
    (tmp_path / "outside.py").write_text("A = 1")
    for link, target in {"out.py": tmp_path / "outside.py", "settings": ".env"}.items():
        (shop.path / link).symlink_to(target)
    for spec, cause in {
        "gone.py": "no file gone.py",
        "cart.py::totl": "Did you mean total",
        "two.py::add": "Basket.add, Bag.add",
        "cart.py:10-99": "only 12 lines",
        "cart.py:5": "nothing on the lines",
        "README.md::Shop": "Use lines",
        "logo.png:1": "binary",
        ".env": "secrets",
        "settings": "secrets",
        "out.py": "leads out",
        "private/a.py": "excluded",
        "private:3": "folder",
    }.items():
        with pytest.raises(DevmemError, match=cause):
            shop.anchor(spec, lambda path: path.startswith("private/"))
