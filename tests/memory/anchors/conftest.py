import pytest

from devmem.git.repository import discover
from devmem.memory.anchors.checking import check_anchors
from devmem.memory.anchors.making import make_anchor
from devmem.memory.anchors.setting import parse_anchor
from tests.support.repo import Repo

TOTAL = '''\
def total(items, tax):
    """What to pay."""
    net = sum(item.price for item in items)
    return round(net * (1 + tax), 2), 'EUR'
'''
BASKET = """\
class Basket:
    def add(self, item):
        self.items.append(item.checked(self.owner))

    def size(self):
        return 0
"""


class Shop(Repo):
    total, basket, cart = TOTAL, BASKET, f"{TOTAL}\n\n{BASKET}"

    def anchor(self, spec, is_excluded=lambda _: False):
        return make_anchor(discover(self.path), parse_anchor(spec), is_excluded)

    def state(self, anchor):
        """Also proves that what earlier calls left in the cache makes no difference."""
        repository = discover(self.path)
        state = check_anchors(repository, [anchor], self.path / ".git/cache")[anchor]
        unusable = self.path / ".git/HEAD/cache"
        assert check_anchors(repository, [anchor], unusable) == {anchor: state}
        return state

    def verdict(self, anchor):
        state = self.state(anchor)
        return str(state.now), state.change, "uncommitted" if state.is_uncommitted else state.commit

    def edit(self, path, old, new):
        text = (self.path / path).read_text(encoding="utf-8")
        assert old in text
        self.write({path: text.replace(old, new)})

    def commit_edit(self, path, old, new):
        self.edit(path, old, new)
        return self.commit(f"Edit {path}")

    def clone(self, path, *options):
        return Shop(super().clone(path, *options).path)


@pytest.fixture
def shop(bare_repo):
    shop = Shop(bare_repo.path)
    shop.commit("Start", {"cart.py": shop.cart, "README.md": "# Shop\n"})
    return shop
