"""Asks a model for a short answer, and keeps only what cites the commits that it was shown."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from devmem.base.text import estimate_tokens, one_line, printable
from devmem.providers.exchange import Request
from devmem.redact.secrets import redact
from devmem.render.templates import render

_SHORT_ID = 8
_MOST_SENTENCES = 5
_INSTRUCTION_TOKENS = 500
_SCHEMA = {
    "type": "object",
    "properties": {"answer": {"type": "string"}},
    "required": ["answer"],
    "additionalProperties": False,
}
_ID = re.compile(r"\b[0-9a-f]{7,64}\b", re.ASCII)
_BRACKETED = re.compile(r"(?<![\w\]`])\[([^\[\]]*)\]|(?<=\])\[([^\[\]]*)\]")
_OUTSIDE = re.compile(r"https?://[^\s)\]]*[\w/]|#\d+")
# Citations that follow a full stop belong to the sentence before it.
_SENTENCE = re.compile(
    r"\S.*?(?:(?:(?<!e\.g)(?<!i\.e)[.!?][\"')]?(?=\s|\[|$)|[\u3002\uff01\uff1f])"
    r"(?: ?\[[^\[\]]*\])*\.?|$)",
    re.MULTILINE,
)


class Evidence(Struct, frozen=True, omit_defaults=True):
    """Redacted, and without anything from an overlay."""

    commit: str
    date: str
    title: str
    happening: str = ""
    reason: str = ""
    source: str = ""


def answer_request(
    target: str,
    evidence: Sequence[Evidence],
    *,
    is_question: bool,
    context_tokens: int,
    output_tokens: int,
) -> tuple[Request, Sequence[Evidence]]:
    """With the evidence that it had room for."""
    target = redact(printable(target)).text[:2000]
    output = min(output_tokens, context_tokens // 4)
    room = context_tokens - output - _INSTRUCTION_TOKENS - estimate_tokens(target)
    rows: list[str] = []
    for each in evidence:
        row = json.dumps(
            to_builtins(replace(each, commit=each.commit[:_SHORT_ID])), ensure_ascii=False
        )
        room -= estimate_tokens(row)
        if rows and room < 0:
            break
        rows.append(row.replace("</", "<\\/"))
    request = Request(
        system=render("prompts/answer_system.txt"),
        user=render("prompts/answer.txt", rows=rows, target=target, is_question=is_question),
        schema=_SCHEMA,
        max_output_tokens=output,
        context_tokens=context_tokens,
    )
    return request, evidence[: len(rows)]


def cited_answer(data: Mapping[str, Any], evidence: Sequence[Evidence]) -> str:
    """Empty if no sentence holds up."""
    answer = data.get("answer")
    if not isinstance(answer, str):
        return ""
    sentences = _SENTENCE.findall(redact(printable(answer[:8000])).text)
    kept = dict.fromkeys(one_line(each, 500) for each in sentences)
    return " ".join([each for each in kept if _is_supported(each, evidence)][:_MOST_SENTENCES])


def _is_supported(sentence: str, evidence: Sequence[Evidence]) -> bool:
    def is_shown(cited: str) -> bool:
        return len(cited) >= 7 and any(each.commit.startswith(cited) for each in evidence)

    prose = re.sub(r"`[^`]*`", "", sentence)
    cited = [
        word for groups in _BRACKETED.findall(prose) for word in re.findall(r"\w+", "".join(groups))
    ]
    # Without a digit it may be a word, such as "defaced".
    cited += [each for each in _ID.findall(sentence) if not each.isalpha()]
    quoted = {
        found for each in evidence for found in _OUTSIDE.findall(f"{each.title} {each.reason}")
    }
    says_something = len(re.findall(r"\w", _ID.sub("", sentence))) > 3
    is_cited = bool(cited) and all(map(is_shown, cited))
    return is_cited and says_something and quoted.issuperset(_OUTSIDE.findall(sentence))
