"""Which commit last touched each line."""

import re
from collections.abc import Iterable

from msgspec import Struct

from devmem.git.patches import unquote
from devmem.git.repository import Repository

_ENTRY = re.compile(
    r"^(\w{40,64}) (\d+) \d+ (\d+)\n((?:.*\n)*?)(?:previous (\w+) (.*)\n)?filename (.*)$",
    re.MULTILINE,
)


class Ownership(Struct, frozen=True):
    commit: str
    time: int
    path: str
    lines: list[int]
    """Numbered as in that commit."""
    previous: tuple[str, str] | None
    """The parent and the file's path there, unless the file was new."""


def blame(
    repository: Repository,
    commit: str,
    path: str,
    spans: Iterable[tuple[int, int]] = (),
    ignored: Iterable[str] = (),
) -> list[Ownership]:
    """Follows renames and passes over white space. Without `spans`, for the whole file."""
    output = repository.git.run(
        "-c", "diff.algorithm=myers", "blame", "--incremental", "-w", "--no-textconv",
        "--no-ignore-revs-file", *(f"--ignore-rev={each}" for each in ignored),
        *(f"-L{first},{last}" for first, last in spans), commit, "--", path,
    )  # fmt: skip
    owners: dict[tuple[str, str], Ownership] = {}
    times: dict[str, int] = {}
    for owner, start, count, details, parent, old_path, name in _ENTRY.findall(output):
        if stamp := re.search(r"^committer-time (\d+)", details, re.MULTILINE):
            times[owner] = int(stamp[1])  # Given only with a commit's first entry.
        previous = (parent, unquote(old_path)) if parent else None
        fresh = Ownership(owner, times.get(owner, 0), unquote(name), [], previous)
        found = owners.setdefault((owner, name), fresh)
        found.lines.extend(range(int(start), int(start) + int(count)))
    return list(owners.values())
