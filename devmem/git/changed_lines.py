"""Streams the patches of many commits from one git process, in bounded memory."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from tempfile import TemporaryFile
from typing import IO, cast

from msgspec import Struct

from devmem.git.gateway import GitError, decode
from devmem.git.history import lines
from devmem.git.patches import unquote
from devmem.git.repository import Repository
from devmem.git.trees import PLAIN_DIFF

_FILE = b"\ndiff --git "
# A commit's line is made to look like a file's, so that one split finds both.
_COMMIT = b"\x01"
_RENAME = re.compile(rb"\nrename from (.*)\nrename to (.*)")
_FILE_BYTES = 40_000
_BLOCK_BYTES, _BLOCKS_AHEAD = 1 << 18, 16
_FAILURES_BEFORE_GIVING_UP = 4


class ChangedFile(Struct, frozen=True):
    paths: tuple[str, ...]
    """Two for a rename, the new one last."""
    patch: bytes | None
    """Its start, without context lines, and not redacted. None if this clone lacks it."""
    is_whole: bool = False
    """It has every line that the commit put in or took out under these paths."""


def read_patches(
    repository: Repository, commits: Sequence[str]
) -> Iterator[tuple[str, Iterator[ChangedFile]]]:
    """Each commit once, in order. One whose contents this clone lacks gets only its paths."""
    done = 0
    for _ in range(_FAILURES_BEFORE_GIVING_UP):
        for commit, files in _stream(repository, commits[done:]):
            done += 1
            yield commit, files
        if done == len(commits):
            return
        yield from _paths_only(repository, commits[done : done + 1])
        done += 1
    yield from _paths_only(repository, commits[done:])


def _stream(
    repository: Repository, commits: Sequence[str]
) -> Iterator[tuple[str, Iterator[ChangedFile]]]:
    """Ends early, before the commit at which git failed."""
    # Exact renames only: to find similar files git would load them, whatever their size.
    options = ("--stdin", "--root", "--always", "-p", "-U0", "-M100%")
    with TemporaryFile() as listing:
        listing.write(lines(commits))
        listing.seek(0)
        with repository.git.start(
            "diff-tree", *PLAIN_DIFF, *options, "--format=%ndiff --git %x01%H", stdin=listing
        ) as process:
            commit, files, size = "", list[bytes](), 0
            for chunk in _chunks(cast(IO[bytes], process.stdout)):
                if chunk.startswith(_COMMIT):
                    if commit:
                        yield commit, map(_changed_file, files)
                    commit, files, size = decode(chunk[1:].strip()), [], 0
                elif commit:
                    # Past a point, the rest of a huge commit is kept for its paths alone.
                    files.append(chunk[:_FILE_BYTES] if size < 50 * _FILE_BYTES else _head(chunk))
                    size += len(files[-1])
            if commit and process.wait() == 0:
                yield commit, map(_changed_file, files)


def _read_ahead(stream: IO[bytes]) -> Iterator[bytes]:
    """A pipe holds little, and git would stand idle while we work through each part."""
    read = partial(stream.read, _BLOCK_BYTES)
    with ThreadPoolExecutor(1) as reader:
        coming = deque(reader.submit(read) for _ in range(_BLOCKS_AHEAD))
        while block := coming.popleft().result():
            coming.append(reader.submit(read))
            yield block


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    for block in _read_ahead(stream):
        *whole, rest = (rest + block).split(_FILE)
        yield from whole
        if len(rest) > 2 * _FILE_BYTES:
            rest = rest[:_FILE_BYTES] + b"\n" + rest[-len(_FILE) :]
    yield rest


def _head(chunk: bytes) -> bytes:
    return chunk.partition(b"\n@@")[0]


def _changed_file(chunk: bytes) -> ChangedFile:
    head, at, body = chunk.partition(b"\n@@")
    if renamed := _RENAME.search(head):
        return ChangedFile((unquote(decode(renamed[1])), unquote(decode(renamed[2]))), at + body)
    names = head.partition(b"\n")[0]  # "a/NAME b/NAME"
    is_whole = bool(at) and len(chunk) < _FILE_BYTES
    return ChangedFile((unquote(decode(names[: len(names) // 2]))[2:],), at + body, is_whole)


def _paths_only(
    repository: Repository, commits: Sequence[str]
) -> Iterator[tuple[str, Iterator[ChangedFile]]]:
    options = ("--stdin", "--root", "--always", "--name-only", "-z", "--no-renames")
    found: dict[str, list[ChangedFile]] = {commit: [] for commit in commits}
    current: list[ChangedFile] = []
    with suppress(GitError):  # a clone may lack the trees as well
        output = repository.git.run("diff-tree", *PLAIN_DIFF, *options, stdin=lines(commits))
        for field in output.split("\0")[:-1]:
            if field in found:
                current = found[field]
            else:
                current.append(ChangedFile((field,), None))
    return ((commit, iter(files)) for commit, files in found.items())
