"""Find secrets, malformed files, duplicates, and stale or poor sources. No secret is printed."""

from argparse import ArgumentParser, Namespace

from devmem.app.memory.auditing import Finding, audit
from devmem.app.memory.library import consult
from devmem.base.text import printable
from devmem.cli.memory_options import add_project, space_of
from devmem.cli.memory_output import print_blocks
from devmem.cli.output import paint, print_json

EXAMPLES = "  devmem memory audit"


def configure(parser: ArgumentParser) -> None:
    add_project(parser)


def run(arguments: Namespace) -> None:
    found = consult(space_of(arguments), audit, refreshed=False)
    if arguments.json:
        print_json(found)
        return
    groups = {
        "Secrets, which the files still hold": found.secrets,
        "Malformed": found.malformed,
        "Stale": found.stale,
        "Duplicates": found.duplicates,
        "Poor sources": found.poor,
    }
    print_blocks((_group(*each) for each in groups.items() if each[1]), "Nothing to report.")


def _group(title: str, findings: list[Finding]) -> str:
    lines = (f"  {paint(each.source, 'cyan')}  {printable(each.what)}" for each in findings)
    return "\n".join([paint(f"{title} ({len(findings):,})", "bold"), *lines])
