"""The processes that read many files at once."""

import os
import subprocess
import sys

import pytest

from devmem.base.errors import DevmemError
from devmem.base.pools import map_in_processes

KILLED = """
import os
from devmem.base.pools import map_in_processes
for _ in map_in_processes(abs, range(9), 2):
    os._exit(9)
"""


def test_no_reader_outlives_a_killed_command():
    # The output ends only when every process that inherited it has.
    done = subprocess.run([sys.executable, "-c", KILLED], capture_output=True, timeout=30)
    assert done.returncode == 9


def test_a_reader_that_crashes_fails_only_its_source():
    with pytest.raises(DevmemError, match="a reader crashed"):
        list(map_in_processes(os._exit, [1, 1], 2))
