"""Gives the atoms of another agent's file the form of entries."""

from pathlib import Path

from msgspec.structs import replace

from devmem.harvest.atoms import Reading, read_source
from devmem.memory.keys import digest_of
from devmem.records.memory import Entry, Memory, Source
from devmem.search.memory_index import Indexed, Remarks


def with_atoms(file: Indexed, source: Source, forgotten: set[str]) -> Indexed:
    reading, written = read_source(source), Path(source.path).stat().st_mtime
    entries: dict[str, Entry] = {}
    for atom in reading.atoms:
        digest = digest_of(atom.text)
        if digest in forgotten:
            continue
        # Not by its lines, so that it keeps its id while the file grows around it.
        name = f"atom-{digest_of(f'{source.path} {digest}')[:10]}"
        memory = Memory(name, atom.text, source.scope, atom.type)
        where = (source.agent, atom.lines, atom.heading, atom.applies_to)
        entries.setdefault(name, Entry("atom", memory, digest, source.path, written, *where))
    return replace(file, entries=entries, remarks=remarks_on(source, reading))


def remarks_on(source: Source, reading: Reading) -> Remarks:
    problems = (reading.problem,) if reading.problem else ()
    return Remarks(problems, reading.secrets, reading.remarks, source)
