"""Conditional compilation in C, C++ and C#, which the parser follows only between statements."""

import re

_CONDITIONAL = re.compile(r"\s*#\s*(if|el|endif)")


def blank(text: str) -> str:
    return re.sub(".", " ", text)


def without_inner_conditionals(source: str) -> str:
    """Keeps only the first branch of each `#if` that interrupts a declaration or statement."""
    if "endif" not in source:
        return source
    lines = source.split("\n")
    inner: list[bool] = []
    skipping_at = 0
    unfinished = continued = False
    for index, line in enumerate(lines):
        found = _CONDITIONAL.match(line)
        directive, code = found[1] if found else "", line.partition("//")[0].strip()
        if directive == "if":
            inner.append(unfinished and not code.endswith("\\"))
        if skipping_at or (directive and inner and inner[-1]):
            lines[index] = blank(line)
        if directive == "el" and inner and inner[-1]:
            skipping_at = skipping_at or len(inner)
        elif directive == "endif" and inner:
            skipping_at = 0 if skipping_at == len(inner) else skipping_at
            inner.pop()
        elif code and not (skipping_at or continued or code.startswith(("#", "*", "/*"))):
            unfinished = not code.endswith((";", "{", "}", ":", "*/"))
        continued = code.endswith("\\")
    return "\n".join(lines)
