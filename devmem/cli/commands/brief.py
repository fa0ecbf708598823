"""Write a pull-request description as markdown: why, what changed, risks, tests and commits.

The facts are those of the range's net change. Commits that have no build are read now,
without a model, and nothing is stored. Nothing private to this clone is included.

RANGE is one of:
  (none)       this branch since it left the default branch; on that one, what is not pushed
  A..B, A...B  the commits of B that A lacks
  main, v1.0   a branch or tag is the base: the same as main..HEAD
  my-branch    that branch's own commits, if you are on it or on the default branch
  HEAD, 9f2c1  that one commit, or what that merge brought in
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from devmem.app.briefing import privately_prompted, write_brief
from devmem.app.catch_up import catch_up
from devmem.app.workspace import open_workspace
from devmem.cli.output import print_json, print_markdown, remark

EXAMPLES = """\
  devmem brief
  devmem brief develop
  devmem brief | gh pr create --title "Add the cart" --body-file -"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "range", nargs="?", metavar="RANGE", help="A..B, a base branch or one commit"
    )


def run(arguments: Namespace) -> None:
    workspace = open_workspace(Path.cwd())
    catch_up(workspace)
    brief = write_brief(workspace, arguments.range)
    if arguments.json:
        print_json(brief)
        return
    print_markdown(brief.markdown, raw=not sys.stdout.isatty())
    if name := brief.named_base:
        remark(f"This is {name}..HEAD. For the commits of {name} itself, give BASE..{name}.")
    if brief.has_reason:
        return
    if commit := privately_prompted(workspace, brief):
        remark(
            f"The prompt of {commit[:7]} is private to this clone, and is left out. "
            f'Give a public one with `devmem record -p "WHY" {commit[:7]}`.'
        )
    else:
        remark(f'No reason is recorded. Give one with `devmem record -p "WHY" {brief.tip[:7]}`.')
