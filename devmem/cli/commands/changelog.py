"""Write grouped release notes as markdown.

Commits that have no build are read now, without a model, and nothing is stored.
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from devmem.app.catch_up import catch_up
from devmem.app.ranges import release_notes
from devmem.app.workspace import open_workspace
from devmem.cli.output import print_json, print_markdown, progress
from devmem.render.changelog import changelog_page

EXAMPLES = """\
  devmem changelog
  devmem changelog v1.0..v2.0 > notes.md"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "range",
        nargs="?",
        metavar="RANGE",
        help="A..B, or a release's tag; by default, all since the last release",
    )


def run(arguments: Namespace) -> None:
    workspace = open_workspace(Path.cwd())
    catch_up(workspace)
    releases = release_notes(workspace, arguments.range, progress)
    markdown = changelog_page(releases)
    if arguments.json:
        print_json({"releases": releases, "markdown": markdown})
    else:
        print_markdown(markdown, raw=not sys.stdout.isatty())
