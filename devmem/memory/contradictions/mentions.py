"""What an instruction file shows in passing: `npm test` picks npm, `Next.js 14` a version."""

import re
from collections import Counter
from collections.abc import Iterator

from devmem.memory.contradictions.claims import Claim
from devmem.memory.contradictions.clauses import SENTENCE_END, words
from devmem.memory.contradictions.vocabulary import FILLER, VERSIONED, stems

_COMMAND = re.compile(
    r"(?m)(?:^|`)((npm|pnpm|yarn|bun) (?:run \w[\w:-]*|test|dev|build|lint|install(?= *[`#\n])))"
)
_VERSION = re.compile(r"\b((?:[A-Z][\w.]{1,12} ){1,3})v?([1-9]\d?(?:\.\d+)*)(?![\w+%-]|\.\d)")
_ASIDES = stems("not never avoid instead or cd legacy old example e.g bad wrong incorrect ❌")
_HISTORY = stems("if since before from until older was minimum migrate upgrade support require")


def mentions(text: str) -> list[Claim]:
    """A text that names two answers for one topic compares them, and picks neither."""
    found = {(claim.topic, claim.value): claim for claim in reversed(list(_all_mentions(text)))}
    answers = Counter(topic for topic, _ in found)
    return [claim for claim in found.values() if answers[claim.topic] == 1]


def _all_mentions(text: str) -> Iterator[Claim]:
    for sentence in SENTENCE_END.split(text):
        commands, versions = _COMMAND.findall(sentence), _VERSION.findall(sentence)
        said = {word.stem for word in words(sentence)} if commands or versions else set()
        if said & _ASIDES:
            continue
        for command, manager in commands:
            yield Claim(("npm",), (manager,), True, command)
        for name, number in () if said & _HISTORY else versions:
            # `Lucide React 1` is not a version of React.
            product = [word.stem for word in words(name) if word.stem not in FILLER | {"css"}]
            if len(product) == 1 and product[0] in VERSIONED:
                yield Claim(("version", *product), tuple(number.split(".")), True, name + number)
