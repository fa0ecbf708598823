"""Plays a coding agent: runs the capture hook as its client does, and its shell commands."""

import json
import os
import sys

from devmem.integrations.agents.payloads import EVENT_NAMES

_SHELLS = {
    "claude-code": lambda session: {"CLAUDE_CODE_SESSION_ID": session},
    "codex": lambda session: {"CODEX_THREAD_ID": session},
    "gemini": lambda _: {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": "core.hooksPath",
        "GIT_CONFIG_VALUE_0": "/nonexistent",
    },
}


class Agent:
    def __init__(self, repo, name, session="one", transcript=""):
        self.repo, self.name, self.session, self.transcript = repo, name, session, transcript

    def payload(self, moment, **fields):
        common = {"session_id": self.session, "transcript_path": str(self.transcript)}
        event = {"cwd": str(self.repo.path), "hook_event_name": EVENT_NAMES[self.name][moment]}
        return json.dumps(common | event | fields)

    def hook(self, moment, timeout_ms=120_000, **fields):
        done = self.repo.run(
            sys.executable, "-m", "devmem.triggers.agent_hook", self.name, "capture",
            input=self.payload(moment, **fields),
            env=os.environ | {"DEVMEM_HOOK_TIMEOUT_MS": str(timeout_ms)},
        )  # fmt: skip
        assert (done.stdout, done.stderr) == ("", "")

    def prompt(self, text):
        self.hook("prompt", prompt=text)

    def tool(self, moment, command):
        self.hook(moment, tool_name="Bash", tool_input={"command": command})

    def shell(self, command):
        """With no hook of the agent's around it."""
        self.repo.run("sh", "-c", command, env=os.environ | _SHELLS[self.name](self.session))
        return self.repo.head()

    def call(self, command):
        self.tool("before_tool", command)
        commit = self.shell(command)
        self.tool("after_tool", command)
        return commit
