"""List the harvested files, with their agents, scopes, sizes and atoms."""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.harvesting import SourceRow, list_sources, preview_sources
from devmem.app.memory.library import consult
from devmem.base.text import counted, printable
from devmem.cli.memory_options import add_project, space_of
from devmem.cli.output import page, paint, print_json, say

EXAMPLES = """\
  devmem memory sources
  devmem memory sources --preview"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--preview", action="store_true", help="read them now, and store nothing")
    add_project(parser)


def run(arguments: Namespace) -> None:
    space = space_of(arguments)
    rows = preview_sources(space) if arguments.preview else consult(space, list_sources)
    if arguments.json:
        print_json({"sources": rows})
    elif rows:
        page("".join(map(_line, rows)))
    elif arguments.preview or space.is_harvesting():
        say("No agent's memory, instruction or rule file was found.")
    else:
        say("Nothing is harvested. `devmem memory sync` starts that, and --preview shows what.")


def _line(row: SourceRow) -> str:
    facts = f"{row.agent:<12}{row.scope:<9}{row.kind:<13}{row.size / 1000:>7,.1f} kB"
    problem = paint(f"  {row.problem}", "red") if row.problem else ""
    return (
        f"{paint(facts, 'dim')}{counted(row.atoms, 'atom'):>13}  {printable(row.path)}{problem}\n"
    )
