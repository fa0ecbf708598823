"""Styled text, and the palette.

A style is a list of SGR parameters. Yellow, white and black are left out, since each is unreadable
on some common background; the terminal's own theme decides the shades of the others.
"""

BOLD = "1"
FAINT = "2"
ITALIC = "3"
STRUCK = "9"
HEADING = "1;35"
CODE = "36"
LINK = "4;34"
MARKER = "35"
ADDED = "32"
REMOVED = "31"

Span = tuple[str, str]
"""Text and its style."""


def combined(outer: str, inner: str) -> str:
    return f"{outer};{inner}" if outer and inner else outer or inner


def paint(text: str, style: str, colour: bool) -> str:
    """Every piece ends its own style, so none can bleed into a border or the next line."""
    return f"\x1b[{style}m{text}\x1b[0m" if colour and style and text else text


def plain(spans: list[Span]) -> str:
    return "".join([text for text, _ in spans])


def painted(spans: list[Span], colour: bool) -> str:
    return "".join([paint(text, style, colour) for text, style in spans])
