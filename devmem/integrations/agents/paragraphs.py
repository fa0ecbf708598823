"""Adds a paragraph to the end of a text, and takes it out again without a trace."""

import re


def with_paragraph(text: str, paragraph: str) -> str:
    body = text.removesuffix("\n").removesuffix("\r")
    if not text.strip():
        return in_line_ends_of(text, f"{paragraph}\n")
    return body + in_line_ends_of(text, f"\n\n{paragraph}") + text[len(body) :]


def without_paragraph(text: str, start: int, end: int) -> str:
    return re.sub(r"(?:\r?\n){1,2}\Z", "", text[:start], count=1) + text[end:]


def in_line_ends_of(text: str, added: str) -> str:
    return added.replace("\n", "\r\n") if "\r\n" in text else added
