"""Print a briefing for a coding agent: the weightiest memories that fit a budget."""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.library import consult
from devmem.app.memory.priming import prime
from devmem.base.text import estimate_tokens
from devmem.cli.memory_options import add_scope, space_of
from devmem.cli.memory_output import warn
from devmem.cli.options import at_least
from devmem.cli.output import print_json
from devmem.render.briefing import SMALLEST_BUDGET

EXAMPLES = """\
  devmem prime
  devmem prime --budget 500"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--budget", type=at_least(SMALLEST_BUDGET), default=2000, metavar="TOKENS",
        help="for the whole output, at three bytes a token; 2,000 by default",
    )  # fmt: skip
    add_scope(parser)


def run(arguments: Namespace) -> None:
    briefing, problems = consult(
        space_of(arguments),
        lambda library: (prime(library, arguments.budget, arguments.scope), library.problems()),
    )
    if arguments.json:
        facts = {"keys": briefing.keys, "left_out": briefing.left_out}
        print_json({"text": briefing.text, "tokens": estimate_tokens(briefing.text)} | facts)
    else:
        print(briefing.text, end="")
    warn(problems)
