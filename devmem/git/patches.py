"""Patches as git prints them, whatever the user's settings are."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from typing import IO, cast

from msgspec import Struct

from devmem.git.gateway import GitError, decode
from devmem.git.repository import Repository

NEUTRAL_SETTINGS = ("--literal-pathspecs", "-c", f"core.attributesFile={os.devnull}")
_DIFF = (
    *("--no-ext-diff", "--no-textconv", "--no-color", "--no-relative", "-O/dev/null"),
    *("--src-prefix=a/", "--dst-prefix=b/", "--diff-algorithm=myers", "--inter-hunk-context=0"),
    *("--ignore-submodules=none", "--submodule=short", "--full-index", "-l1000"),
)
_LOG = ("log", "--root", "--no-follow", "--no-notes", "--no-decorate", *_DIFF)
_HUNK = re.compile(r"^@@ -(\d+)(,0)?\S* \+(\d+)(,0)?\S* @@.*\n", re.MULTILINE)
_NAME = re.compile(r"^(?:---|\+\+\+) (.*?)\t?$", re.MULTILINE)


class Edit(Struct, frozen=True):
    """A hunk. Each side has its context lines, if any were asked for."""

    old_start: int
    old: list[str]
    new_start: int
    new: list[str]


class FilePatch(Struct, frozen=True):
    old_path: str | None
    new_path: str | None
    hunks: str

    @property
    def path(self) -> str:
        return self.new_path or self.old_path or ""

    def edits(self) -> Iterator[Edit]:
        fields = _HUNK.split(self.hunks)
        for at in range(1, len(fields), 5):
            old, no_old, new, no_new, body = fields[at : at + 5]
            rows = [row for row in body.split("\n") if row]
            # An empty side is given as the line before it.
            yield Edit(
                int(old) + bool(no_old),
                [row[1:] for row in rows if row[0] in " -"],
                int(new) + bool(no_new),
                [row[1:] for row in rows if row[0] in " +"],
            )


class Logged(Struct, frozen=True):
    commit: str
    parents: list[str]
    output: str

    def patches(self) -> list[FilePatch]:
        return _patches(self.output)

    def statuses(self) -> list[tuple[str, str, list[str]]]:
        """From `--raw`: each file's path, status letter, and old and new blob."""
        rows = re.findall(r"^:\d+ \d+ (\w+) (\w+) (\w)\t(.*)$", self.output, re.MULTILINE)
        return [(unquote(path), status, [old, new]) for old, new, status, path in rows]


def unquote(name: str) -> str:
    return decode(codecs.escape_decode(name[1:-1].encode())[0]) if name[:1] == '"' else name


def log(repository: Repository, *arguments: str, stdin: bytes = b"") -> Iterator[Logged]:
    """Commits as git finds them. If git dies, GitError follows those that it had finished."""
    command = (*NEUTRAL_SETTINGS, *_LOG, "--format=%x01%H %P", *arguments)
    with repository.git.start(*command) as process:
        try:
            with cast(IO[bytes], process.stdin) as requests:
                requests.write(stdin)
            rows: list[bytes] = []
            for row in cast(IO[bytes], process.stdout):
                if row[0] == 1 and rows:
                    yield _logged(rows)
                    rows = []
                if rows or row[0] == 1:
                    rows.append(row)
            if rows:
                yield _logged(rows)
            if process.wait():
                raise GitError("git could not read all of the history. Run `git fsck`.")
        finally:
            process.kill()


def diff(
    repository: Repository, old: str, new: str, paths: Iterable[str] = (), *, renames: bool = False
) -> list[FilePatch]:
    """Between two commits, or two files given as `COMMIT:PATH`, without context."""
    detection = "-M50%" if renames else "--no-renames"
    command = (*NEUTRAL_SETTINGS, "diff", *_DIFF, detection, "-U0", old, new, "--", *paths)
    return _patches(repository.git.run(*command))


def _logged(rows: list[bytes]) -> Logged:
    commit, *parents = decode(rows[0][1:]).split()
    return Logged(commit, parents, decode(b"".join(rows[1:])))


def _patches(output: str) -> list[FilePatch]:
    found = []
    for section in f"\n{output}".split("\ndiff --git ")[1:]:
        header, mark, hunks = section.partition("\n@@ ")
        if mark and len(names := _NAME.findall(header)) == 2:
            old, new = (None if name == "/dev/null" else unquote(name)[2:] for name in names)
            found.append(FilePatch(old, new, f"@@ {hunks}\n"))
    return found
