import pytest

from tests.support.repo import Repo


@pytest.fixture
def pushable(bare_repo, tmp_path, monkeypatch):
    """One commit, an empty `origin`, and no devmem yet."""
    monkeypatch.setenv("DO_NOT_TRACK", "1")
    bare_repo.commit("Start", {"a.txt": "a\n"})
    remote = Repo.create(tmp_path / "remote.git", "--bare")
    bare_repo.git("remote", "add", "origin", str(remote.path))
    return bare_repo
