"""Makes anyone's markdown safe to open: no HTML, link or image. What devmem writes is unchanged."""

import re

# Only blocks as `fence` writes them count as code, since renderers agree on where those end.
# The bounds keep a note full of backticks from taking minutes.
_FENCED = re.compile(
    r"^(?P<ticks>`{3,20})(?P<language>\w*)\n(?P<body>(?:(?!.*(?P=ticks)).*\n)*)(?P=ticks)$"
    r"|^> (?P<quoted>`{3,20})\n(?:(?!.*(?P=quoted))>(?: .*)?\n)*> (?P=quoted)$",
    re.MULTILINE,
)
_INLINE = re.compile(
    r"(?P<escaped>\\.)|(?P<span>(?P<ticks>`+)(?!`).{1,1000}?(?<!`)(?P=ticks)(?!`))"
    r"|`+|<|\](?=[(\[:])|~(?=~~)"
)
_TABLE_RULE = re.compile(r"^(?=.*-)(?=.*[|:])[ \t>|:-]+$", re.MULTILINE)
_LABEL = re.compile(r'"[\w ./@(),+#;?-]*"')
_FLOWCHART = re.compile(r"flowchart LR\n[n\d\s\[\](){}|=>.x-]*")


def inert(markdown: str) -> str:
    pieces, position = [], 0
    for block in _FENCED.finditer(markdown):
        pieces += [_prose(markdown[position : block.start()]), _code(block)]
        position = block.end()
    return "".join(pieces) + _prose(markdown[position:])


def _code(block: re.Match[str]) -> str:
    """Viewers draw some languages, and a diagram can hold HTML or load an image."""
    language, body = block["language"], block["body"]
    is_ours = language == "mermaid" and _FLOWCHART.fullmatch(_LABEL.sub("", body))
    if is_ours or language in (None, "", "text", "diff"):
        return block[0]
    return f"{block['ticks']}text\n{body}{block['ticks']}"


def _prose(text: str) -> str:
    has_table = _TABLE_RULE.search(text)

    def escape(found: re.Match[str]) -> str:
        if found["span"] and has_table and "|" in found[0]:  # a cell's end cuts a code span
            return re.sub(r"[`<\]\\]", r"\\\g<0>", found[0])
        if found["span"] or found["escaped"]:
            return found[0]
        return "".join(f"\\{each}" for each in found[0])

    return _INLINE.sub(escape, text)
