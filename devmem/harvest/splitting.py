"""Turns blocks into statements, each with the words around it that give it its sense."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from devmem.base.text import one_line
from devmem.harvest import wording
from devmem.harvest.blocks import Block
from devmem.harvest.figures import code_pieces, table_rows
from devmem.harvest.noise import has_content, is_contents, is_filler
from devmem.harvest.prose import MAX_LENGTH, Passage, joined, packed, plain, sentences

_MAX_LEAD = 240
_STARTS_STATEMENT = re.compile(r"[A-Z]|\*\*|[^\x00-\x7f]")


def split(blocks: list[Block]) -> Iterator[tuple[list[str], Passage]]:
    """Each statement, after the titles of the headings above it."""
    for headings, body in _sections(blocks):
        titles = [each.rows[0] for each in headings if each.rows[0]]
        title = headings[-1].rows[0] if headings else ""
        if title and not body and (wording.is_rule(title) or not wording.is_fragment(title)):
            yield titles[:-1], Passage(title, headings[-1].first, headings[-1].first)
        if is_contents(title):
            body = [block for block in body if block.kind == "paragraph"]
        lead = next(filter(wording.turns_the_sense, reversed(titles)), "")
        for passage in _statements(body, title):
            # "Anti-patterns: Always use X" would be the very flip that a lead is to prevent.
            is_clear = wording.has_verdict(passage.text) and not wording.leads_on(lead)
            yield titles, passage if is_clear else _led(lead, passage)


def _sections(blocks: list[Block]) -> Iterator[tuple[list[Block], list[Block]]]:
    headings: list[Block] = []
    body: list[Block] = []
    for block in blocks:
        if block.kind != "heading":
            body.append(block)
            continue
        if body or (headings and headings[-1].level >= block.level):
            yield headings, body
        heading = replace(block, rows=[one_line(plain(block.rows[0]), _MAX_LEAD)])
        headings, body = [*(each for each in headings if each.level < block.level), heading], []
    yield headings, body


def _statements(blocks: list[Block], title: str) -> Iterator[Passage]:
    runs = _runs(blocks)
    introduction: Passage | None = None
    """It holds until the next paragraph, also where code interrupts its list."""
    for index, run in enumerate(runs):
        kind, lead = run[0].kind, introduction.text if introduction else ""
        follows_paragraph = index > 0 and runs[index - 1][0].kind == "paragraph"
        if kind == "paragraph":
            lead = lead if follows_paragraph else ""
            passages, introduction = _paragraph(
                run, runs[index + 1] if index + 1 < len(runs) else []
            )
            if introduction and not passages and wording.turns_the_sense(lead.rstrip(":")):
                introduction = _led(lead, introduction)
        elif kind == "code":
            passages = [piece for block in run for piece in code_pieces(block)]
            if passages and introduction and follows_paragraph:
                passages[0] = replace(passages[0], first=introduction.first)
        else:
            passages = list(table_rows(run[0]) if kind == "table" else _list(run, lead or title))
        yield from (_led(lead, passage) for passage in passages)
        if kind == "code" and follows_paragraph and not wording.turns_the_sense(lead.rstrip(":")):
            introduction = None


def _runs(blocks: list[Block]) -> list[list[Block]]:
    """Blocks that are read together: a list, adjacent code, a paragraph and its sequels."""
    runs: list[list[Block]] = []
    filled = (each for each in blocks if each.children or any(map(has_content, each.rows)))
    for block in (part for each in filled for part in _unrolled(each)):
        continues = bool(runs) and runs[-1][0].kind == block.kind != "table"
        if block.kind == "code" and runs and _awaits_code(item := runs[-1][-1]):
            runs[-1][-1] = replace(item, children=[block])
        elif continues and (block.kind != "paragraph" or wording.refers_back(block.rows[0])):
            runs[-1].append(block)
        else:
            runs.append([block])
    return runs


def _awaits_code(block: Block) -> bool:
    """People often leave out the indentation that would put the code inside its list item."""
    is_item = block.kind in ("item", "step") and not block.children
    return is_item and wording.leads_on(block.rows[-1].rstrip("* "))


def _unrolled(block: Block) -> Iterator[Block]:
    """A paragraph with one statement on each line is a list without bullets."""
    rows = block.rows
    if block.kind != "paragraph" or len(rows) < 2 or not _is_line_by_line(rows):
        yield block
        return
    for number, row in enumerate(rows, block.first):
        is_lead = wording.is_label(row) or wording.leads_on(row.rstrip("*"))
        yield Block("paragraph" if is_lead else "item", number, [row])


def _is_line_by_line(rows: list[str]) -> bool:
    # Wrapped prose has a capital at the start of a line now and then, after a full line.
    is_wrapped = any(len(row) > 70 and row[-1] not in ".!?:*`)" for row in rows[:-1])
    return all(map(_STARTS_STATEMENT.match, rows)) and not (is_wrapped and len(rows) < 4)


def _paragraph(run: list[Block], following: list[Block]) -> tuple[list[Passage], Passage | None]:
    """Its statements, and its end if that introduces what follows."""
    parts = [part for block in run for part in _sentences(block)]
    if not parts:
        return [], None
    last, kind = parts[-1].text, following[0].kind if following else None
    if wording.leads_on(last) or wording.is_label(" ".join(run[-1].rows)):
        introduces = kind is not None or (wording.leads_on(last) and not wording.is_rule(last))
    else:
        introduces = kind == "code" or (kind not in (None, "paragraph") and wording.announces(last))
    if not introduces:
        return list(packed(parts)), None
    count = len(parts) if kind == "code" else 1 + wording.refers_back(last)
    count = count if len(joined(parts[-count:]).text) <= _MAX_LEAD else 1
    # What is too long for a lead is cut there, so it stands by itself as well.
    return list(packed(parts if len(last) > _MAX_LEAD else parts[:-count])), joined(parts[-count:])


def _sentences(block: Block) -> list[Passage]:
    return [
        Passage(text, each.first, each.last)
        for each in sentences(block.rows, block.first)
        if not is_filler(each.text) and (text := plain(each.text))
    ]


def _led(lead: str, passage: Passage) -> Passage:
    if not lead:
        return passage
    lead = one_line(lead, _MAX_LEAD) if len(lead) > _MAX_LEAD else lead
    colon = "" if lead[-1] in ":：.!?" else ":"
    gap = "\n" if passage.text.startswith(("```", "1. ")) else " "
    return Passage(f"{lead}{colon}{gap}{passage.text}", passage.first, passage.last)


def _list(items: list[Block], title: str) -> Iterator[Passage]:
    is_sequence = items[0].kind == "step" and wording.names_a_sequence(title)
    passages: list[Passage] = []
    for item in items:
        for index, part in enumerate(_item(item, title)):
            if is_sequence:
                passages.append(replace(part, text=f"{item.marker}. {part.text}"))
            elif passages and not index and wording.refers_back(part.text):
                passages[-1:] = packed([_closed(passages[-1]), part])
            else:
                passages.append(part)
    if is_sequence:
        return packed(passages, "\n")
    is_flat = not any(item.children for item in items)
    return packed(passages, "; ") if is_flat and _are_fragments(passages) else iter(passages)


def _are_fragments(passages: list[Passage]) -> bool:
    """Names and the like, which mean something only together."""
    words = sum(each.text.count(" ") + 1 for each in passages)
    return words < wording.FRAGMENT_WORDS * len(passages) and not any(
        each.text.endswith(".") or wording.is_rule(each.text) for each in passages
    )


def _item(item: Block, title: str) -> Iterator[Passage]:
    parts = _sentences(item)
    if not parts:
        yield from _statements(item.children, title)
        return
    own = joined(parts)
    below = list(_statements(item.children, own.text[-_MAX_LEAD:])) if item.children else []
    if not below:
        yield from _pieces(parts)
        return
    is_whole = len(own.text) <= _MAX_LEAD
    is_lead = wording.leads_on(own.text) or wording.is_fragment(own.text)
    if not any(wording.is_rule(each.text) or "\n" in each.text for each in below):
        # Details stay together. Rules are each looked up, and may each be contradicted.
        below = list(packed([*map(_closed, below[:-1]), below[-1]]))
    if is_whole and len(below) == 1:
        yield replace(_led(own.text, below[0]), first=own.first)
        return
    if not (is_whole and is_lead):
        yield from _pieces(parts)
    lead = own if is_whole else parts[-1 if is_lead else 0]
    yield from (_led(lead.text, each) for each in below)


def _pieces(parts: list[Passage]) -> Iterator[Passage]:
    """Of a long item, the later pieces repeat a label that it starts with."""
    label, colon, _ = parts[0].text[: MAX_LENGTH // 10].partition(": ")
    for index, piece in enumerate(packed(parts)):
        yield _led(label, piece) if index and colon else piece


def _closed(passage: Passage) -> Passage:
    return passage if passage.text[-1] in ".!?;" else replace(passage, text=f"{passage.text};")
