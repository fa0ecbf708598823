from contextlib import nullcontext

import pytest

from tests.sharing.team import Team
from tests.support.git_server import GitServer
from tests.support.repo import wait_for_workers


@pytest.fixture
def transport():
    """For HTTP, parametrise a test over this name."""
    return "file"


@pytest.fixture
def team(tmp_path, transport):
    with GitServer(tmp_path) if transport == "http" else nullcontext() as server:
        yield Team(tmp_path, server)
        wait_for_workers(tmp_path)
