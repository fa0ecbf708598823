"""List the memories by key, or those whose key or text holds a term, in any case."""

from argparse import ArgumentParser, Namespace
from itertools import repeat

from devmem.app.memory.library import consult
from devmem.app.memory.querying import list_entries
from devmem.base.text import counted, printable
from devmem.cli.memory_options import add_filters, space_of, text_of, wanted_of
from devmem.cli.memory_output import flag_lines, warn
from devmem.cli.output import has_colour, page, paint, print_json, remark, say
from devmem.records.memory import Shown
from devmem.render.memory_text import cut, flags

EXAMPLES = """\
  devmem memories
  devmem memories "race flag"
  devmem memories --scope project --json"""
_WIDTH = 120


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("term", nargs="*", metavar="TERM", help="any part of a key or a text")
    add_filters(parser)


def run(arguments: Namespace) -> None:
    term, wanted = text_of(arguments.term), wanted_of(arguments)
    listing = consult(
        space_of(arguments), lambda library: list_entries(library, wanted, term, "memory")
    )
    if arguments.json:
        print_json({each.entry.id: each.entry.memory.text for each in listing.shown})
        for each in listing.shown:
            for flag in flags(each):
                remark(f"{each.entry.id} is {flag}.")
    elif listing.shown:
        heading = (
            f'Memories matching "{cut(term, 200)}":'
            if term
            else f"Memories ({len(listing.shown)}):"
        )
        page("\n\n".join([heading, *map(_item, listing.shown, repeat(has_colour()))]) + "\n")
    elif term:
        say(f'No memories matching "{cut(term, 200)}"')
    else:
        say("No memories stored. Use 'devmem remember \"insight\"' to add one.")
    if listing.hidden:
        hidden = counted(listing.hidden, "memory", "memories")
        remark(f"Not shown: {hidden}, superseded or expired. --include-history lists them.")
    warn(listing.problems)


def _item(shown: Shown, is_coloured: bool) -> str:
    key = paint(shown.entry.id, "cyan") if is_coloured else printable(shown.entry.id)
    text = f"  {key}\n    {cut(shown.entry.memory.text, _WIDTH)}"
    return "\n".join([text, *flag_lines(shown, "    ")])
