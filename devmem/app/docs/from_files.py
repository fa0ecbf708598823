"""Reading a source that is a file or a folder."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from devmem.app.docs.backend import Progress
from devmem.app.docs.library import DocLibrary
from devmem.app.docs.place import settings_in
from devmem.app.docs.preparing import BULK_PAGES, Reading, prepare
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError, describe
from devmem.base.extras import MissingExtraError
from devmem.base.phrases import listed
from devmem.base.text import counted
from devmem.docs.folders import documents_in
from devmem.docs.readers.formats import MAX_BYTES, read_document
from devmem.docs.readers.gaps import gap_in
from devmem.git.repository import Repository
from devmem.records.docs import DocSource, Page, PageText

_BYTES_WORTH_A_PROCESS = 200_000
_MOST_PROCESSES = 8


class _Changed(Struct, frozen=True):
    file: Path
    location: str
    size: int


_Result = tuple[Page, PageText, str] | DevmemError


def read_files(
    library: DocLibrary, source: DocSource, known: Mapping[str, Page], progress: Progress
) -> Reading:
    path, reading = library.path_of(source.origin), Reading()
    if not path.exists():
        raise DevmemError("there is no such file or folder")
    # Only the name was approved, and a checkout may since have made it a link to anywhere.
    if path.resolve() != path:
        raise DevmemError("it has become a symbolic link. Add the place that it leads to")
    files = documents_in(path, _exclusions, reading.problems)
    if source.max_pages and len(files) > source.max_pages:
        del files[source.max_pages :]
        reading.problems.append(
            f"stopped at {counted(len(files), 'page')}; --max-pages allows more"
        )
    changed = []
    for file in files:
        location = library.location_of(file, source.owner)
        if (old := known.get(location)) and _is_unchanged(file, old):
            reading.take(old)
        else:
            changed.append(_Changed(file, location, file.stat().st_size))
    changed.sort(key=lambda each: -each.size)  # so that no process is left with a long one
    lacking_extra: defaultdict[str, list[str]] = defaultdict(list)
    for done, (each, result) in enumerate(zip(changed, _read_all(changed), strict=True), 1):
        progress(done, len(changed))
        if not isinstance(result, DevmemError):
            reading.take(*result)
            continue
        if old := known.get(each.location):
            reading.take(old)
        cause = f"{result}{'; its earlier text stays' if old else ''}"
        if isinstance(result, MissingExtraError):
            lacking_extra[cause].append(each.location)
        else:
            reading.problems.append(f"{each.location}: {cause}")
    reading.problems += [
        f"{listed(sorted(names))}: {cause}" for cause, names in lacking_extra.items()
    ]
    missed = known.keys() - {page.location for page in reading.pages}
    if closed := sorted(name for name in missed if _is_out_of_reach(library.path_of(name))):
        reading.pages += [known[name] for name in closed]
        reading.problems.append(f"{listed(closed)}: permission denied; the earlier text stays")
    return reading


def _is_out_of_reach(file: Path) -> bool:
    """In a folder that may not be searched, and so not known to be gone."""
    try:
        file.lstat()
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def _exclusions(repository: Repository | None) -> Sequence[str]:
    return Workspace(repository).exclusions if repository else settings_in(None).exclude


def _read_all(files: Sequence[_Changed]) -> Iterator[_Result]:
    worth = sum(each.size for each in files) // _BYTES_WORTH_A_PROCESS
    processes = min(worth, len(files), os.cpu_count() or 1, _MOST_PROCESSES)
    read = partial(_read, bulk=len(files) >= BULK_PAGES)
    # PDFium ends its process when memory runs out, which a small file can bring about.
    if processes < 2 and not any(each.file.suffix.lower() == ".pdf" for each in files):
        yield from map(read, files)
        return
    from devmem.base.pools import map_in_processes  # slow to import

    done = 0
    while done < len(files):
        try:
            for result in map_in_processes(read, files[done:], max(processes, 1)):
                done += 1
                yield result
        except DevmemError as crash:
            if processes < 2:  # only with one file at a time is it known which did it
                done += 1
                yield crash
            processes = 1


def _read(each: _Changed, *, bulk: bool) -> _Result:
    try:
        content = _content(each.file)
        each.location.encode()
        document = read_document(content, each.file.name)
        page, text = prepare(each.location, document, bulk=bulk)
    except UnicodeEncodeError:
        return DevmemError("its name is not UTF-8")
    except MissingExtraError as error:
        return error
    except OSError as error:
        return DevmemError(error.strerror)
    except Exception as error:  # whatever a damaged file makes a reader raise
        return DevmemError(describe(error))
    return replace(page, fingerprint=_fingerprint(content)), text, gap_in(document)


def _is_unchanged(file: Path, page: Page) -> bool:
    try:
        return _fingerprint(_content(file)) == page.fingerprint
    except OSError:
        return False


def _content(file: Path) -> bytes:
    """Of a file that is too large, enough for the reader to say so."""
    with file.open("rb") as opened:
        return opened.read(min(os.fstat(opened.fileno()).st_size, MAX_BYTES) + 1)


def _fingerprint(content: bytes) -> str:
    return sha256(content).hexdigest()[:24]
