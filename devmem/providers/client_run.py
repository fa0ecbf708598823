"""Runs a coding agent's program for one answer: apart from any project, and within limits."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from devmem.base.errors import describe
from devmem.base.process import DETACHED, kill_with_children
from devmem.providers.catalog import Endpoint
from devmem.providers.failures import OTHER_MODEL, failure
from devmem.providers.programs import search_path

_MOST_BYTES = 2 << 20
# They name the repository, or the conversation in which the commit was made.
_DROPPED = (
    *("GIT_", "PWD", "OLDPWD", "CLAUDECODE", "CLAUDE_PROJECT_DIR"),
    *("CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_ENTRYPOINT", "CODEX_THREAD_ID"),
)


class Output(Struct, frozen=True):
    status: int
    stdout: str
    stderr: str


def run_client(
    endpoint: Endpoint,
    folder: Path,
    arguments: Sequence[str],
    variables: Mapping[str, str],
    prompt: str,
) -> Output:
    """Its streams are files in `folder`, so that no pipe can fill up or be held open."""
    empty, question, out, err = (folder / name for name in ("empty", "stdin", "stdout", "stderr"))
    empty.mkdir()
    question.write_bytes(prompt.encode())
    inherited = {name: text for name, text in os.environ.items() if not name.startswith(_DROPPED)}
    # A program from npm needs the node that is beside it.
    path = f"{Path(endpoint.program).parent}{os.pathsep}{search_path()}"
    environment = {**inherited, **variables, "PATH": path, "DEVMEM_DISABLE": "1"}
    with question.open("rb") as stdin, out.open("wb") as stdout, err.open("wb") as stderr:
        try:
            process: subprocess.Popen[bytes] = subprocess.Popen(
                [endpoint.program, *arguments], cwd=empty, env=environment,
                stdin=stdin, stdout=stdout, stderr=stderr, **DETACHED,
            )  # fmt: skip
        except OSError as error:
            cause = f"the program did not start ({describe(error)})"
            raise failure(
                endpoint, "setup", cause, "Run `devmem config set program PATH`"
            ) from None
    try:
        status = _wait(endpoint, process, (out, err))
    finally:
        kill_with_children(process)
    return Output(status, *(each.read_bytes().decode(errors="replace") for each in (out, err)))


def _wait(endpoint: Endpoint, process: "subprocess.Popen[bytes]", files: Sequence[Path]) -> int:
    deadline = time.monotonic() + endpoint.timeout
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.05)
        if sum(each.stat().st_size for each in files) > _MOST_BYTES:
            cause = f"the program wrote more than {_MOST_BYTES >> 20} MB"
            raise failure(endpoint, "bad_answer", cause, OTHER_MODEL)
        if process.returncode is not None:
            return process.returncode
        if time.monotonic() > deadline:
            cause = f"the program gave no answer within {endpoint.timeout:g} s"
            raise failure(endpoint, "transient", cause, "Run `devmem config set timeout SECONDS`")
