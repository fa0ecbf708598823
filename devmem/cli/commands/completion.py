"""Print a script that completes devmem's commands and options."""

from argparse import ArgumentParser, Namespace

import shtab

from devmem.cli.parser import build_parser

EXAMPLES = """\
  devmem completion bash > ~/.local/share/bash-completion/completions/devmem
  devmem completion zsh > ~/.zfunc/_devmem"""


def configure(parser: ArgumentParser) -> None:
    shells = shtab.SUPPORTED_SHELLS
    parser.add_argument("shell", choices=shells, metavar="SHELL", help=", ".join(shells))


def run(arguments: Namespace) -> None:
    parser = build_parser()
    # Hidden from --help, which has its own grouped list, but not from completion.
    parser._get_positional_actions()[0].help = None
    print(shtab.complete(parser, arguments.shell))
