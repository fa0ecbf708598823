import pytest

CART = "def cart_total(prices):\n    total = sum(prices)\n    return total\n"


@pytest.fixture
def shop(bare_repo):
    """Without devmem installed."""
    files = {"src/cart.py": CART, "CHANGES.md": "# Changes\n\n"}
    bare_repo.commit("Start the shop", files)
    return bare_repo


@pytest.fixture
def round_totals(shop):
    """Commits a change to line 3 of src/cart.py, with other files."""

    def commit(message="Round totals", files=None):
        rounded = CART.replace("return total", "return round(total, 2)")
        return shop.commit(message, {"src/cart.py": rounded, **(files or {})})

    return commit
