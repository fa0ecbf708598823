"""What a shell command says about the commits that it makes. It is only read, never run."""

import os
import re
from pathlib import Path
from zlib import crc32

from devmem.records.agent_event import AgentEvent

FOLDER_FIELDS = ("dir_path", "workdir")
_LONGEST = 30_000
_COMMITS = r"\bcommit\b|\bgit\b.* (?:ci|revert)\b"
_COMMIT_WITH_MESSAGE = r"""\s(?:-[a-z]*m|--message)[\s=]*(?!["']?[$`](?!\(cat <<|'))[^\s=]|<<"""
_FOLDER = r"""(?:(?:^|[;&(\n])\s*cd|\bgit\s+-C)\s+(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))"""
_QUOTED = (r'"((?:[^"\\]|\\.)*)', r"'((?:[^']|'\\'')*)")
_MESSAGE = rf"""\s(?:-[a-z]*m|--message)[\s=]*\$?(?:{"|".join(_QUOTED)}|([^\s;&|]+))"""


def command_of(event: AgentEvent) -> str:
    given = event.tool_input.get("command") or event.tool_input.get("cmd") or ""
    words = given if isinstance(given, list) else [given]
    command = " ".join(word for word in words if isinstance(word, str))
    # A commit comes last, after any file that is written on the way.
    return "" if command.startswith("*** Begin Patch") else command[-_LONGEST:]


def may_commit(command: str) -> bool:
    return any(re.search(_COMMITS, line[:1000]) for line in command.split("\n"))


def may_move_head(command: str) -> bool:
    moves = r"\b(?:rebase|merge|pull|push|cherry-pick|am)\b"
    return may_commit(command) or ("git" in command and re.search(moves, command) is not None)


def is_message_elsewhere(command: str) -> bool:
    """As in a file, a variable or the amended commit."""
    commit = re.search(r"""(?:^|[;&|(\n])\s*git\b[^;&|\n]{0,300}? (?:commit|revert)\b""", command)
    return commit is not None and not re.search(_COMMIT_WITH_MESSAGE, command[commit.end() :])


def messages_in(command: str) -> frozenset[int]:
    """Each line counts too, for a message in a here-document."""
    given = ["".join(found) for found in re.findall(_MESSAGE, command)]
    paragraphs = [text.strip().partition("\n\n")[0] for text in given]
    lines = (line for text in (*given, command) for line in re.split(r"\n|\\n", text))
    return frozenset(map(checksum, [*paragraphs, *lines])) - {checksum("")}


def checksum(subject: str) -> int:
    """Of its words alone, so that the shell's quoting makes no difference."""
    return crc32(" ".join(re.findall(r"\w+", subject)).encode(errors="replace"))


def folder_of(event: AgentEvent, command: str) -> Path:
    """Where it commits, as far as `cd` and `git -C` tell."""
    folder = Path(event.cwd or Path.cwd())
    given = [event.tool_input.get(name) for name in FOLDER_FIELDS]
    steps = re.findall(_FOLDER, re.split(r"\scommit\s", command)[0])
    for step in [*(each for each in given if isinstance(each, str)), *map("".join, steps)]:
        there = folder / os.path.expanduser(step)  # noqa: PTH111
        folder = there if os.path.isdir(there) else folder  # noqa: PTH112
    return folder
