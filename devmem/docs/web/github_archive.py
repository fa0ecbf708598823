"""The documentation in a repository's zip file. Nothing else is unpacked, and nothing to disk."""

import re
import stat
import zlib
from io import BytesIO
from itertools import accumulate
from pathlib import PurePosixPath
from urllib.parse import quote
from zipfile import BadZipFile, ZipFile, ZipInfo

from devmem.docs.readers.formats import UnreadableDocumentError, is_readable, read_document
from devmem.docs.web import limits
from devmem.docs.web.collection import Contents
from devmem.docs.web.replies import Failure, Reply
from devmem.records.docs import Document

_DOCS_FOLDERS = {"doc", "docs", "documentation"}
_OTHER_FOLDER = re.compile(r"\..*|node_modules|vendor|third_party|_static|_templates|_build")
_TEST_FOLDERS = {"test", "tests", "testing", "testdata", "fixtures"}
_OTHER_FILE = re.compile(r"(requirements.*|constraints|cmakelists|robots)\.txt|licen[cs]e.*")


def read_archive(blobs: str, folder: str, most_files: int, reply: Reply) -> Contents:
    """`blobs` is the address under which GitHub shows the files."""
    documents: dict[str, Document] = {}
    failures: list[Failure] = []
    try:
        archive = ZipFile(BytesIO(reply.content))
        entries = _documentation(archive, folder)
        totals = list(accumulate(x.file_size * (x.file_size <= limits.PAGE_BYTES) for x in entries))
        for entry in entries:
            if len(documents) == most_files:
                break
            # Of all that are sure to be unpacked, so that too much is refused at once.
            if totals[min(most_files + len(failures), len(totals)) - 1] > limits.UNPACKED_BYTES:
                cause = f"unpacked, its documents are {limits.larger_than(limits.UNPACKED_BYTES)}"
                raise UnreadableDocumentError(f"{cause}; name one folder with /tree/")
            path = _path(entry)
            url = f"{blobs}/{quote(str(path))}"
            if entry.file_size > limits.PAGE_BYTES:
                failures.append(Failure(url, limits.larger_than(limits.PAGE_BYTES), "unreadable"))
                continue
            # With the size, since a forged entry would otherwise be unpacked whole first.
            content = archive.open(entry).read(entry.file_size)
            try:
                documents[url] = read_document(content, path.name)
            except UnreadableDocumentError as error:
                failures.append(Failure(url, str(error), "unreadable"))
    except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UnreadableDocumentError("not a sound zip file") from error
    return Contents(documents, failures=tuple(failures))


def _documentation(archive: ZipFile, folder: str) -> list[ZipInfo]:
    """The README first, then folders of documentation, then the rest, each from the top down."""
    ranked = []
    for entry in archive.infolist():
        is_file = not entry.is_dir() and not stat.S_ISLNK(entry.external_attr >> 16)
        if not is_file or not _path(entry).is_relative_to(folder):
            continue
        path = _path(entry).relative_to(folder)
        name, folders = path.name.lower(), set(path.parts[:-1])
        is_docs = not _DOCS_FOLDERS.isdisjoint(_path(entry).parts)
        is_prose = name.startswith("readme") or name.endswith((".md", ".mdx", ".rst"))
        is_other = _OTHER_FILE.fullmatch(name) or any(map(_OTHER_FOLDER.fullmatch, folders))
        is_wanted = is_docs or (is_prose and _TEST_FOLDERS.isdisjoint(folders))
        if is_wanted and is_readable(path.name) and not is_other:
            rank = 0 if name.startswith("readme") and not folders else 1 if is_docs else 2
            ranked.append(((rank, len(path.parts), path), entry))
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]


def _path(entry: ZipInfo) -> PurePosixPath:
    """Everything is in one folder, named for the repository and the commit."""
    return PurePosixPath(entry.filename.partition("/")[2])
