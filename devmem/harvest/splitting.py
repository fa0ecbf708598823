"""Turns blocks into statements, each with the words around it that give it its sense."""

import re
from collections.abc import Iterator
from itertools import groupby

from devmem.base.text import one_line
from devmem.harvest.blocks import Block
from devmem.harvest.noise import is_contents, is_filler
from devmem.harvest.prose import MAX_LENGTH, Passage, joined, packed, plain, sentences

_MAX_LEAD = 240
_FRAGMENT_WORDS = 5
_FORBIDS = re.compile(
    r"\b(?:don['’]?ts?|not|never|avoid|forbidden|prohibited|banned|disallowed|anti-?patterns?"
    r"|bad|wrong|incorrect|mistakes|deprecated|obsolete|rejected|non-goals|out of scope)\b|[❌🚫⛔]"
    r"|^\W*(?:always|ask first)\W*$",
    re.IGNORECASE,
)
_BOTH_WAYS = re.compile(r"\b(?:do['’]?s?|good)(?: and | ?[&/] ?| vs\.? )", re.IGNORECASE)
_ANNOUNCES = re.compile(r"\b(?:the following|as follows|(?:of|do|use|avoid) these|below)\b", re.I)
_SEQUENCE = re.compile(
    r"\b(?:steps?|workflow|process|procedure|flow|order|how to|setup|adding|creating|releas\w+)\b"
    r"|^to ",
    re.IGNORECASE,
)
_DEPENDS = re.compile(
    r"(?:Why|Reason|Rationale|How to apply|Exception|Instead|Otherwise|However|But|It|They|That"
    r"|This (?:is|means|will|ensures|keeps|allows|makes|prevents|avoids))\b(?!-)"
)
_STARTS_STATEMENT = re.compile(r"[A-Z]|\*\*|[^\x00-\x7f]")
_CELL = re.compile(r"(?:`[^`]*`|\\\||[^|])+")
_LISTINGS = frozenset({"", "bash", "sh", "shell", "zsh", "console", "powershell", "text", "txt"})

Leads = tuple[str, ...]


def split(blocks: list[Block]) -> Iterator[tuple[str, Passage]]:
    """Each statement, after the headings above it."""
    for headings, body in _sections(blocks):
        titles = [title for each in headings if (title := one_line(plain(each.rows[0]), _MAX_LEAD))]
        if headings and not body and _is_statement(headings[-1].rows[0]):
            own = headings[-1]
            yield " > ".join(titles[:-1]), Passage(titles[-1], own.first, own.first)
        elif titles and is_contents(titles[-1]):
            body = [block for block in body if block.kind == "paragraph"]
        leads = tuple(each for each in titles if _turns_the_sense(each))
        for passage in _statements(body, leads, titles[-1] if titles else ""):
            yield " > ".join(titles), passage


def _sections(blocks: list[Block]) -> Iterator[tuple[list[Block], list[Block]]]:
    headings: list[Block] = []
    body: list[Block] = []
    for block in blocks:
        if block.kind != "heading":
            body.append(block)
            continue
        if body or (headings and headings[-1].level >= block.level):
            yield headings, body
        headings, body = [*(each for each in headings if each.level < block.level), block], []
    yield headings, body


def _turns_the_sense(title: str) -> bool:
    return title.endswith(":") or bool(_FORBIDS.search(title) and not _BOTH_WAYS.search(title))


def _is_statement(title: str) -> bool:
    return len(title.split()) > _FRAGMENT_WORDS and not is_filler(title)


def _statements(blocks: list[Block], leads: Leads, title: str) -> Iterator[Passage]:
    runs = _runs(blocks)
    introduction: Passage | None = None
    label = ""
    """A line such as `**Don't**`, which holds like a heading until the next of its kind."""
    for index, run in enumerate(runs):
        block, outer = run[0], (*leads, label) if label else leads
        inner = (*outer, introduction.text) if introduction else outer
        if block.kind == "paragraph":
            following = runs[index + 1][0].kind if index + 1 < len(runs) else None
            parts = [part for each in run for part in _sentences(each)]
            if len(parts) == 1 and _is_label(block):
                label = parts[0].text if _turns_the_sense(parts[0].text.rstrip(":")) else ""
                introduction = None if label else parts[0]
                continue
            introduction = parts.pop() if parts and _introduces(parts[-1], following) else None
            if introduction and parts and _DEPENDS.match(introduction.text):
                introduction = joined([parts.pop(), introduction])
            yield from (_led(inner, part) for part in packed(parts))
            if introduction and following == "paragraph" and not parts:
                introduction = _led(inner[len(outer) :], introduction)
            continue
        if block.kind == "code":
            yield from _code(run, outer, introduction)
        elif block.kind == "table":
            yield from (_led(inner, row) for row in _table_rows(block))
        else:
            yield from _list(run, inner, introduction.text if introduction else title)
        introduction = None


def _runs(blocks: list[Block]) -> list[list[Block]]:
    """Blocks that are read together: a list, adjacent code, a paragraph and its sequels."""
    runs: list[list[Block]] = []
    for block in (part for each in blocks if each.rows for part in _unrolled(each)):
        continues = bool(runs) and runs[-1][0].kind == block.kind != "table"
        if continues and block.kind == "paragraph":
            continues = bool(_DEPENDS.match(block.rows[0].lstrip("*"))) and not _is_label(block)
        if continues:
            runs[-1].append(block)
        else:
            runs.append([block])
    return runs


def _unrolled(block: Block) -> Iterator[Block]:
    """A paragraph with one statement on each line is a list without bullets."""
    rows = block.rows
    if (
        block.kind != "paragraph"
        or len(rows) < 2
        or not all(map(_STARTS_STATEMENT.match, rows))
        or any(_DEPENDS.match(row.lstrip("*")) for row in rows)
        or rows[0].endswith(",")
    ):
        yield block
    else:
        for number, row in enumerate(rows, block.first):
            line = Block("paragraph", number, [row])
            is_lead = _is_label(line) or row.endswith(":")
            yield line if is_lead else Block("item", number, [row])


def _is_label(block: Block) -> bool:
    text = block.rows[0]
    if len(block.rows) > 1 or len(text.split()) > _FRAGMENT_WORDS + 1:
        return False
    is_bold = text.rstrip(":").endswith("**") and not re.search(r"\w", text.rsplit("**", 2)[0])
    return is_bold and not text.rstrip("*").endswith((".", "!"))


def _introduces(sentence: Passage, following: str | None) -> bool:
    text = sentence.text
    if text.endswith((":", "：")):
        return following is not None or len(text.split()) <= 2 * _FRAGMENT_WORDS
    if following in (None, "paragraph"):
        return False
    is_title = len(text.split()) <= _FRAGMENT_WORDS and text[-1] not in ".!?"
    return following == "code" or is_title or bool(_ANNOUNCES.search(text))


def _sentences(block: Block) -> list[Passage]:
    return [
        Passage(text, each.first, each.last)
        for each in sentences(block.rows, block.first)
        if not is_filler(each.text) and (text := plain(each.text))
    ]


def _led(leads: Leads, passage: Passage, separator: str = " ") -> Passage:
    if not leads:
        return passage
    prefix = " ".join(_as_lead(lead) for lead in leads)
    return Passage(f"{prefix}{separator}{passage.text}", passage.first, passage.last)


def _as_lead(text: str) -> str:
    text = one_line(text, _MAX_LEAD)
    return text if text.endswith((":", "：", ".", "!", "?")) else f"{text}:"


def _list(items: list[Block], leads: Leads, title: str) -> Iterator[Passage]:
    statements = [list(_item(item, title)) for item in items]
    flat = [passage for each in statements for passage in each]
    if items[0].kind == "step" and _SEQUENCE.search(title):
        steps = (
            Passage(f"{item.marker}. {part.text}", part.first, part.last) if not index else part
            for item, parts in zip(items, statements, strict=True)
            for index, part in enumerate(parts)
        )
        yield from (_led(leads, each, "\n") for each in packed(steps, "\n"))
    elif sum(len(each.text.split()) for each in flat) < _FRAGMENT_WORDS * len(flat) and not any(
        each.text.endswith(".") or _is_rule(each.text) for each in flat
    ):
        # Names and fragments mean something only together.
        yield from (_led(leads, each) for each in packed(flat, "; "))
    else:
        yield from (_led(leads, each) for each in flat)


def _is_rule(text: str) -> bool:
    return text.lower().startswith(("use ", "no ", "never ", "always ", "do", "avoid ", "prefer "))


def _item(item: Block, title: str) -> Iterator[Passage]:
    parts = _sentences(item)
    if not parts:
        yield from _statements(item.children, (), title)
        return
    is_lead = parts[-1].text.endswith(":") or _is_label(item) or len(parts[0].text.split()) < 4
    if not item.children:
        if len(parts) > 1 or not parts[0].text.endswith(":"):
            yield from _pieces(parts)
        return
    own = joined(parts)
    below = list(_statements(item.children, (), own.text))
    if not below:
        yield from _pieces(parts)
    elif (not is_lead or len(below) == 1) and _length([own, *below]) <= MAX_LENGTH:
        yield (
            _led((own.text,), _spanning(own, below), _gap(below[0]))
            if len(own.text) <= _MAX_LEAD
            else joined([own, *below])
        )
    else:
        is_whole = len(own.text) <= _MAX_LEAD
        if not (is_lead and is_whole):
            yield from _pieces(parts)
        lead = own if is_whole else parts[-1 if is_lead else 0]
        yield from (_led((lead.text,), each, _gap(each)) for each in below)


def _pieces(parts: list[Passage]) -> Iterator[Passage]:
    """Of a long item, the later pieces repeat a label that it starts with."""
    label, colon, _ = parts[0].text[:60].partition(": ")
    for index, piece in enumerate(packed(parts)):
        yield _led((label,), piece) if index and colon else piece


def _spanning(parent: Passage, children: list[Passage]) -> Passage:
    texts = [each.text if each.text[-1] in ".!?;" else f"{each.text};" for each in children[:-1]]
    separator = "\n" if any("\n" in each.text for each in children) else " "
    return Passage(separator.join([*texts, children[-1].text]), parent.first, children[-1].last)


def _length(passages: list[Passage]) -> int:
    return sum(len(each.text) for each in passages)


def _gap(passage: Passage) -> str:
    return "\n" if passage.text.startswith(("```", "1. ")) else " "


def _table_rows(table: Block) -> Iterator[Passage]:
    names = [one_line(name, 60) for name in _cells(table.rows[0])]
    for number, row in enumerate(table.rows[2:], table.first + 2):
        cells = zip(names, _cells(row), strict=False)
        text = "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell)
        yield from packed(sentences([text], number))


def _cells(row: str) -> list[str]:
    return [plain(cell.replace("\\|", "|")) for cell in _CELL.findall(row.replace("||", "| |"))]


def _code(run: list[Block], leads: Leads, introduction: Passage | None) -> Iterator[Passage]:
    leads = (*leads, introduction.text) if introduction else leads
    pieces = [piece for block in run for piece in _code_pieces(block)]
    for index, piece in enumerate(pieces):
        first = introduction.first if introduction and not index else piece.first
        yield _led(leads, Passage(piece.text, first, piece.last), "\n")


def _code_pieces(block: Block) -> Iterator[Passage]:
    lines = (
        Passage(row[:MAX_LENGTH], number, number)
        for number, row in enumerate(block.rows, block.first)
    )
    stanzas = (
        stanza
        for is_code, group in groupby(lines, key=lambda line: bool(line.text.strip("#- ")))
        if is_code
        for stanza in packed(group, "\n")
    )
    pieces = list(packed(stanzas, "\n\n"))
    # A list of commands is of use in parts. Of a long example, the start shows where to look.
    if block.marker not in _LISTINGS and len(pieces) > 1:
        pieces = [Passage(f"{pieces[0].text}\n…", block.first, block.last)]
    for index, piece in enumerate(pieces):
        first = block.first - 1 if not index else piece.first
        last = block.last + 1 if index == len(pieces) - 1 else piece.last
        yield Passage(f"```{block.marker}\n{piece.text}\n```", first, last)
