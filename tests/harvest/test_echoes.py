import textwrap

import pytest

from devmem.records import own_output as own

NEW = "Refunds go through the ledger."
QUOTED = "Tokens expire after a day. Refresh them through the gateway, never in the Browser itself."
BRIEFING = "\n".join(
    [
        own.BRIEFING_TITLE,
        own.BRIEFING_LEAD,
        "",
        f"- {QUOTED} {own.citation('team', 'tokens')}",
        f"- {own.citation('global', 'gateway')} {QUOTED}",
        own.left_out(1200),
        "",
        own.USAGE_TITLE,
        *own.USAGE,
    ]
)
LISTING = "Memories (2):\n\n  auth-jwt\n    Tokens expire after 24h\n\n  race\n    Run with -race"


def rewrapped(width, indent):
    rows = BRIEFING.split("\n")
    options = {"subsequent_indent": indent, "break_on_hyphens": False}
    return "\n".join(textwrap.fill(row, width, **options) for row in rows)


PASTED = {
    "plain": BRIEFING,
    "quoted": textwrap.indent(BRIEFING, "> ", lambda line: True),
    "fenced": f"```\n$ devmem prime\n{BRIEFING}\n```",
    "wrapped": rewrapped(40, "  "),
    "wrapped flush": rewrapped(72, ""),
    "managed": f"{own.BLOCK_START}\n## Memory\nAsk before you search.\n{own.BLOCK_END}",
    "listing": LISTING,
    "quoted listing": textwrap.indent(LISTING, "> ", lambda line: True),
    "receipt": "Remembered [auth-jwt]: Tokens expire after 24h",
    "brain": "# Shop: project brain\n\nSells socks. (`README.md`)\n\n## Stack\n\n- Python (3 files)"
    "\n\n## Known issues\n\n- Totals are slow (abc1234)\n",
    "build": "# Add a cart\n\nBuild 004 · `abc1234` · Ann · no model\n\n## Summary\n\nAdds a cart."
    "\n\n## Regeneration Prompt\n\n```\nTask: add a cart\n\n# Why\nTo sell.\n```",
}


@pytest.mark.parametrize("bullet", ["", "- "])
@pytest.mark.parametrize("name", PASTED)
def test_only_the_new_facts_beside_pasted_output_are_taken(read, name, bullet):
    text = f"{bullet}Socks ship in pairs.\n{PASTED[name]}\n{bullet}{NEW}\n"
    last = text.count("\n")
    assert [(atom.text, atom.heading, atom.lines) for atom in read(text).atoms] == [
        ("Socks ship in pairs.", "", (1, 1)),
        (NEW, "", (last, last)),
    ]


def test_a_new_fact_amid_the_briefing_is_taken(texts):
    assert texts(BRIEFING.replace("tokens]\n", f"tokens]\n{NEW}\n")) == [NEW]


def test_writing_about_devmem_is_not_its_output(texts):
    text = f"Using devmem is expected here.\n\n{own.BLOCK_START}\n\n{NEW}"
    assert texts(text) == ["Using devmem is expected here.", NEW]
