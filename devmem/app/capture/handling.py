"""What a capture hook does while the agent waits."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from devmem.app.capture.commands import FOLDER_FIELDS, command_of, may_commit, may_move_head
from devmem.base.process import DETACHED, PYTHON_FLAGS
from devmem.base.switches import hook_seconds
from devmem.git.repository import NoRepositoryError, discover
from devmem.records.agent_event import AgentEvent
from devmem.store.place import Place

_LONGEST_TEXT = 20_000
_WITHIN_A_SECRET = "".join(chr(code) for code in range(128) if chr(code) != " ")


def has_consented(event: AgentEvent) -> bool:
    with suppress(NoRepositoryError):
        return Place(discover(Path(event.cwd)).common_dir).capture_consent(event.agent).exists()
    return False


def capture(event: AgentEvent) -> None:
    command = command_of(event)
    if event.moment == "before_tool" and event.session and may_commit(command):
        from devmem.app.capture.calls import note_call  # most commands have no use for it

        note_call(event, command)
    elif event.moment == "after_tool" and may_move_head(command):
        folders = {name: event.tool_input.get(name) for name in FOLDER_FIELDS}
        _hand_over(replace(event, tool_input={"command": command, **folders}))
    elif event.moment in ("prompt", "stop", "end"):
        _hand_over(replace(event, prompt=bounded(event.prompt), reply=bounded(event.reply)))


def bounded(text: str) -> str:
    """Cut between words, since half a secret is not recognised. Some scripts have no spaces."""
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT].rstrip(_WITHIN_A_SECRET)


def _hand_over(event: AgentEvent) -> None:
    """Redacting can take seconds. Waiting a little keeps a conversation's events in order."""
    worker = ["-m", "devmem.triggers.capture_worker", str(time.time())]
    null = subprocess.DEVNULL
    process = subprocess.Popen(
        [sys.executable, *PYTHON_FLAGS, *worker],
        stdin=subprocess.PIPE, stdout=null, stderr=null, **DETACHED,
    )  # fmt: skip
    deadline = time.monotonic() + hook_seconds() * 0.4
    if process.stdin:
        with process.stdin as pipe:
            pipe.write(msgspec.json.encode(event))
    with suppress(subprocess.TimeoutExpired):
        process.wait(max(deadline - time.monotonic(), 0))
