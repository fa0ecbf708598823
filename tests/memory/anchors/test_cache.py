import os
import sys

from msgspec import json

WARM_CHECK = """
import sys, msgspec, pathlib
from devmem.git.repository import discover
from devmem.memory.anchors.checking import check_anchors
from devmem.records.memory import Anchor
repository, processes = discover(pathlib.Path()), []
sys.addaudithook(lambda event, _: event == "subprocess.Popen" and processes.append(event))
anchors = msgspec.json.decode(sys.argv[1], type=list[Anchor])
check_anchors(repository, anchors, pathlib.Path(".git/cache"))
print(len(processes), "ast_grep_py" in sys.modules)
"""


def test_known_answers_need_no_parser_even_after_other_work(shop):
    shop.commit("Add", {"old.py": "def old(): pass"})
    anchors = [shop.anchor(spec) for spec in ("cart.py::add", "cart.py::total", "old.py::old")]
    shop.commit("Change", {"old.py": None, "cart.py": shop.cart.replace("EUR", "USD")})
    assert [shop.state(anchor).change for anchor in anchors] == [None, "changed", "removed"]

    def cost(asked):
        return shop.run(sys.executable, "-c", WARM_CHECK, json.encode(asked)).stdout.split()

    assert cost(anchors[:2]) == ["0", "False"]
    shop.commit("Other work", {"other.py": "A = 1"})
    shop.write({"other.py": "A = 2"})
    assert cost(anchors) == ["2", "False"]
    assert cost(anchors) == ["1", "False"]


def test_an_edit_that_leaves_size_and_times_alone_is_seen(shop, monkeypatch):
    anchor = shop.anchor("cart.py::total")
    lstat, frozen = os.lstat, os.lstat(shop.path / "cart.py")
    monkeypatch.setattr(
        os, "lstat", lambda path: frozen if str(path).endswith("cart.py") else lstat(path)
    )
    assert shop.state(anchor).change is None
    shop.edit("cart.py", "EUR", "USD")
    assert shop.state(anchor).change == "changed"


def test_an_amended_commit_is_blamed_by_its_new_id(shop):
    anchor = shop.anchor("cart.py::total")
    shop.commit_edit("cart.py", "EUR", "USD")
    shop.state(anchor)
    shop.git("commit", "-q", "--amend", "-m", "Reworded")
    assert shop.state(anchor).commit == shop.head()


def test_a_damaged_cache_is_ignored(shop):
    anchor = shop.anchor("cart.py")
    shop.state(anchor)
    (file,) = (shop.path / ".git/cache").iterdir()
    whole = file.read_bytes()
    file.write_bytes(whole[:-9])
    assert shop.state(anchor).change is None
