"""Reads blobs through two long-lived `git cat-file` processes."""

import subprocess
from typing import IO, Self, cast

from devmem.git.gateway import GitError
from devmem.git.history import lines
from devmem.git.repository import Repository


class Objects:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._batches: dict[str, subprocess.Popen[bytes]] = {}
        self._absent: set[str] = set()
        self._unsurveyed: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._batches.values():
            process.kill()
            process.communicate()

    def survey(self, *commits: str) -> None:
        """Name the commits whose blobs will be asked for, in case a partial clone lacks some."""
        if self._repository.is_partial:
            self._unsurveyed += commits

    def resolve(self, name: str) -> str | None:
        """The id of an object such as `REF:PATH`."""
        return self._request("--batch-check", name)[2]

    def size(self, blob: str) -> int | None:
        """None if this clone does not have it."""
        if blob in self._absent:
            return None
        try:
            return self._request("--batch-check", blob)[0]
        except GitError:
            # Forbidden to download a blob, an older git dies. So learn them all, once.
            self._find_absent()
            if blob in self._absent:
                return None
            raise

    def _find_absent(self) -> None:
        trees, self._unsurveyed = [f"{commit}^{{tree}}" for commit in self._unsurveyed], []
        listing = self._repository.git.run(
            "rev-list", "--objects", "--no-object-names", "--missing=print", "--stdin",
            stdin=lines(trees),
        )  # fmt: skip
        self._absent |= {line[1:] for line in listing.split() if line.startswith("?")}

    def read(self, blob: str, limit: int) -> bytes | None:
        """None if this clone does not have it, or it is over `limit` bytes."""
        size = self.size(blob)
        if size is None or size > limit:
            return None
        _, stream, _ = self._request("--batch", blob)
        content = stream.read(size)
        if stream.read(1) != b"\n":
            raise GitError(f"git could not read object {blob}. Run `git fsck`.")
        return content

    def _request(self, mode: str, blob: str) -> tuple[int | None, IO[bytes], str | None]:
        if mode not in self._batches:
            self._batches[mode] = self._repository.git.start("cat-file", mode)
        process = self._batches[mode]
        requests, replies = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        requests.write(f"{blob}\n".encode())
        requests.flush()
        header = replies.readline().split()
        if not header:
            del self._batches[mode]
            process.communicate()
            raise GitError(f"git could not read object {blob}. Run `git fsck`.")
        if not header[-1].isdigit():  # it repeats the name, then says `missing`
            return None, replies, None
        return int(header[2]), replies, header[0].decode()
