"""Copy team memories from another repository to this one, or from this one to another.

Nothing is replaced, staged or committed. A repository's .docmancer/memory/ counts as its team's.
A pull needs no import: the files are the memories.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from devmem.app.memory.moving import copy_team
from devmem.app.memory.space import open_space
from devmem.base.errors import UsageError
from devmem.cli.commands.memory.import_ import import_into, report
from devmem.cli.memory_options import add_dry_run, add_project, space_of

EXAMPLES = """\
  devmem memory team import --from-git ../api
  devmem memory team export --to-git ../web --dry-run"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("action", choices=["import", "export"], metavar="ACTION", help="import or export")
    add("file", nargs="?", type=Path, metavar="FILE", help="to import, as for `memory import`")
    add("--from-git", type=Path, metavar="DIR", help="the repository to import from")
    add("--to-git", type=Path, metavar="DIR", help="the repository to export to")
    add_project(parser)
    add_dry_run(parser)


def run(arguments: Namespace) -> int:
    is_import = arguments.action == "import"
    sources = [each for each in (arguments.from_git, arguments.file) if each]
    if (arguments.to_git or len(sources) > 1) if is_import else sources:
        raise UsageError("import takes --from-git or a FILE, and export takes --to-git.")
    here, named = space_of(arguments), arguments.from_git or arguments.to_git
    if arguments.file:
        return import_into(here, "team", arguments)
    there = open_space(named) if named else here
    here = here if here.root else there
    source, target = (there, here) if is_import else (here, there)
    return report(copy_team(source, target, dry_run=arguments.dry_run), arguments)
