"""The files of the repository that an agent has read, or that a prompt names."""

import os
import re
from pathlib import Path

from devmem.git.repository import Repository
from devmem.records.agent_event import AgentEvent

_READING_TOOLS = ("Read", "read_file")
_FILE_NAME = re.compile(r"(?<![\w./\\-])[\w./\\-]{1,300}\.[A-Za-z]\w{0,7}\b")
_MOST = 5


def paths_of(event: AgentEvent, repository: Repository, prompt: str) -> list[str]:
    """From the root."""
    if event.moment == "after_tool":
        given = (event.tool_input.get(name) for name in ("file_path", "absolute_path"))
        names = [each for each in given if isinstance(each, str) and event.tool in _READING_TOOLS]
    else:
        names = list(dict.fromkeys(_FILE_NAME.findall(prompt)))[: 4 * _MOST]
    found = {name: _from_root(name, Path(event.cwd), repository.root) for name in names}
    bare = [name for name, path in found.items() if not path and re.fullmatch(r"[\w.-]+", name)]
    if bare:
        listing = repository.git.run("ls-files", "-z", "--", *(f":(glob)**/{n}" for n in bare))
        for name in bare:
            homes = [path for path in listing.split("\0") if path.rpartition("/")[2] == name]
            found[name] = homes[0] if len(homes) == 1 else None
    return list(dict.fromkeys(filter(None, found.values())))[:_MOST]


def _from_root(name: str, cwd: Path, root: Path) -> str | None:
    for base in (cwd, root):
        if os.path.isfile(base / name):  # noqa: PTH113 (Path raises on a name that is too long)
            file = (base / name).resolve()
            return file.relative_to(root).as_posix() if file.is_relative_to(root) else None
    return None
