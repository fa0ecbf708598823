"""Reads one source into atoms."""

from pathlib import Path

from msgspec import Struct

from devmem.base.text import one_line, printable
from devmem.harvest.blocks import parse_blocks
from devmem.harvest.echoes import without_own_output
from devmem.harvest.front_matter import first, split_front_matter
from devmem.harvest.kinds import guess_type
from devmem.harvest.loading import UnreadableError, load_text
from devmem.harvest.noise import CONFLICT, line_breaks, without_comments
from devmem.harvest.project import root_of, target_within
from devmem.harvest.quality import remarks
from devmem.harvest.reach import applies_to
from devmem.harvest.splitting import split
from devmem.harvest.stores import project_part
from devmem.records.memory import Atom, Source
from devmem.redact.secrets import redact

_TYPES_OF_SECTIONS = ("decision", "pitfall", "preference")


class Reading(Struct, frozen=True):
    atoms: tuple[Atom, ...] = ()
    secrets: tuple[tuple[int, str], ...] = ()
    """The line and the label of each, never its value."""
    problem: str = ""
    """Why the file was not read."""
    remarks: tuple[str, ...] = ()
    """On poor quality. Each reads on from the file's name."""


def read_source(source: Source) -> Reading:
    # The file may have become a link since it was found.
    if (root := root_of(source)) and not target_within(root, Path(source.path)):
        return Reading(problem="a link that leads out of the project's own text")
    try:
        whole = load_text(Path(source.path))
    except UnreadableError as error:
        return Reading(problem=str(error))
    # Escapes go first, or removing one could put a secret together after the scan.
    redacted = redact(printable(project_part(source, whole)))
    atoms = _atoms(source, redacted.text)
    return Reading(
        atoms,
        tuple((secret.line, secret.label) for secret in redacted.secrets),
        remarks=tuple(remarks(source, redacted.text, has_atoms=bool(atoms))),
    )


def _atoms(source: Source, text: str) -> tuple[Atom, ...]:
    fields, body = split_front_matter(text)
    body = without_comments(without_own_output(CONFLICT.sub(line_breaks, body)))
    reach, name = applies_to(source, fields), one_line(first(fields, "name"), 80)
    lines = body.rstrip().split("\n")
    atoms: dict[tuple[str, str], Atom] = {}
    for titles, passage in split(parse_blocks(lines)):
        heading, said = " > ".join(titles) or name, passage.text
        # A lone word says nothing, except in scripts that have no spaces.
        if heading or len(said.split(maxsplit=1)) > 1 or not said.isascii():
            span = (passage.first, min(passage.last, len(lines)))
            atoms.setdefault((heading, said), Atom(said, span, heading, _type(said, titles), reach))
    return tuple(atoms.values())


def _type(text: str, titles: list[str]) -> str:
    own = guess_type(text)
    if own == "fact" and titles and (section := guess_type(titles[-1])) in _TYPES_OF_SECTIONS:
        return section
    return own
