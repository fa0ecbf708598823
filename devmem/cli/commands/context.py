"""Make .devmemory/FULL_PROJECT_CONTEXT.md again: the brain, the recent changelog and a timeline.

The next commit rewrites it with the default budget.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from devmem.app.catch_up import catch_up
from devmem.app.views import DEFAULT_BUDGET, current_documents
from devmem.app.workspace import open_workspace
from devmem.base.text import estimate_tokens
from devmem.cli.options import at_least
from devmem.cli.output import print_json, say
from devmem.store.view_folder import CONTEXT, FOLDER

EXAMPLES = """\
  devmem context
  devmem context --budget 2000 --stdout"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--budget", type=at_least(100), default=DEFAULT_BUDGET, metavar="TOKENS",
        help=f"at most this many tokens, at three bytes each; {DEFAULT_BUDGET} by default",
    )  # fmt: skip
    parser.add_argument("--all", action="store_true", help="everything, whatever its size")
    parser.add_argument("--stdout", action="store_true", help="print it as well")


def run(arguments: Namespace) -> None:
    workspace = open_workspace(Path.cwd())
    catch_up(workspace)
    budget = None if arguments.all else arguments.budget
    context = current_documents(workspace, force=True, budget=budget).context
    path = f"{FOLDER}/{CONTEXT}"
    if arguments.json:
        print_json({"path": path, "tokens": estimate_tokens(context), "markdown": context})
    else:
        say(context.removesuffix("\n") if arguments.stdout else f"Successfully regenerated {path}")
