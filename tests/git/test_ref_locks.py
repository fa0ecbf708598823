import os

import pytest

from tests.support.repo import Repo


def test_reftables_shared_lock_is_named_and_left_for_the_user(devmem, tmp_path):
    if (
        Repo(tmp_path)
        .run("git", "init", "-q", "--ref-format=reftable", "r", status=None)
        .returncode
    ):
        pytest.skip("this git has no reftable")
    repo, remote = Repo(tmp_path / "r"), Repo.create(tmp_path / "origin.git", "--bare")
    repo.commit("Start")
    repo.git("remote", "add", "origin", remote.path)
    repo.git("push", "-q", "origin", "main")
    lock = repo.path / ".git/reftable/tables.list.lock"

    for words in (["record", "HEAD"], ["sync"]):
        lock.touch()
        os.utime(lock, (0, 0))
        assert f"{lock} exists. If no git" in devmem(*words, cwd=repo.path, status=1).stderr
        lock.unlink()
        devmem(*words, cwd=repo.path)

    assert remote.noted() == {repo.head()}
