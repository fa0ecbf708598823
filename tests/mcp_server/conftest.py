"""One server, started outside any repository, and the official client talking to it over stdio."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.support.repo import wait_for_workers

_OBEY_FILE_MODES = ("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override")


class Agent:
    def __init__(self, portal, client, folder):
        self.portal, self.client, self.folder = portal, client, folder

    def call(self, tool, *, fails=False, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error == fails, result.content
        return result.content[0].text

    def read(self, uri):
        return self.portal.call(self.client.read_resource, uri).contents[0].text


@pytest.fixture
def agent(home, tmp_path):
    """Starting it takes a second or two, so a test makes many checks."""
    folder = tmp_path / "desktop"
    folder.mkdir()
    program = shutil.which("devmem-mcp", path=Path(sys.executable).parent)
    is_root = sys.platform == "linux" and os.geteuid() == 0
    command, *words = [*_OBEY_FILE_MODES * is_root, program]
    server = StdioServerParameters(command=command, args=words, env=dict(os.environ), cwd=folder)
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, read_timeout_seconds=60)) as client,
    ):
        yield Agent(portal, client, folder)
    wait_for_workers(tmp_path)
