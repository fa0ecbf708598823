import gc

import pytest

from tests.support.memory import AUTH, Commands


@pytest.fixture
def devmem(bare_repo, capsys, monkeypatch):
    monkeypatch.chdir(bare_repo.path)
    thresholds = gc.get_threshold()
    yield Commands(capsys, monkeypatch)
    gc.set_threshold(*thresholds)


@pytest.fixture
def anchored(devmem, bare_repo):
    """The team memory `expiry`, committed, about the function `issue`."""
    bare_repo.commit("Issue tokens", {"auth.py": AUTH})
    devmem.remember("expiry", "Tokens expire after a day", "--anchor", "auth.py::issue")
    bare_repo.commit("Note the expiry")
    return bare_repo
