import json
import os
import shutil

import pytest

from devmem.app.indexing import update_index, use_index
from devmem.app.workspace import open_workspace
from devmem.search.engine import having

COMMITS = 1300


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning")
def test_the_index_is_the_same_however_many_processes_read(bare_repo, monkeypatch):
    commit = "commit refs/heads/main\ncommitter A <a@example.com> {0} +0000\n"
    commit += "data <<E\nStep{0}\nE\nM 100644 inline part.txt\ndata <<E\n{1}\nE\n"
    stream = "".join(commit.format(n, "zebra " * (n % 7 + 1)) for n in range(1, COMMITS + 1))
    bare_repo.git("fast-import", "--quiet", input=stream)
    workspace = open_workspace(bare_repo.path)
    workspace.place.dir.mkdir()
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    dumps = []

    for may_fork in (False, True):
        shutil.rmtree(workspace.place.index, ignore_errors=True)
        assert update_index(workspace, may_fork=may_fork)
        dumps.append(use_index(workspace, lambda index: list(index.iterdump())))

    assert dumps[0] == dumps[1]
    assert len(use_index(workspace, lambda index: having(index, "zebra"))) == COMMITS
    row = use_index(workspace, lambda index: index.execute("SELECT * FROM statistics").fetchone())
    counts = json.loads(row[0])
    assert (counts["documents"], counts["lengths"]["paths"]) == (COMMITS, 2 * COMMITS)
