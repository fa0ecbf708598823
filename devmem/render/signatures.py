"""Says in a few words how a declaration changed."""

import re
from os.path import commonprefix

from devmem.base.text import one_line
from devmem.render.markdown import code

_SHORT = 80
_LONGEST = 200
_TOKEN = re.compile(r"[-=]>|.", re.DOTALL)


def signature_difference(before: str, after: str) -> str:
    """Both whole if they are short, else only the parameters or ends that differ."""
    old, new = _parts(before), _parts(after)
    start = len(commonprefix([old, new]))
    end = len(commonprefix([old[start:][::-1], new[start:][::-1]]))
    was, now = (_joined(parts[start : len(parts) - end]) for parts in (old, new))
    both = was + now
    if len(before) + len(after) < _SHORT or not both or both.count("(") != both.count(")"):
        was, now = before, after
    if len(shared := commonprefix([was, now])) > _LONGEST / 2:
        skipped = shared.rfind(" ", 0, -_SHORT // 4) + 1
        was, now = f"…{was[skipped:]}", f"…{now[skipped:]}"
    was, now = (code(one_line(text, _LONGEST)) if text else "" for text in (was, now))
    return f"{was} → {now}" if was and now else f"gains {now}" if now else f"loses {was}"


def _parts(signature: str) -> list[str]:
    """Split at the outermost parentheses, and at the commas between them."""
    parts, depth, outermost = [""], 0, ""
    for token in _TOKEN.findall(signature):
        depth -= token in ")]}>"
        outermost = outermost if depth else token
        if (token in "()" and depth == 0) or (token == "," and depth == 1 and outermost == "("):
            parts += [token, ""]
        else:
            parts[-1] += token
        depth += token in "([{<"
    return [part.strip() for part in parts if part.strip()]


def _joined(parts: list[str]) -> str:
    return re.sub(r" ?(\() ?| ([,)])", r"\1\2", " ".join(parts)).strip(" ,")
