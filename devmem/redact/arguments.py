"""Finds passwords that only their position gives away: in calls, commands and settings."""

import re
from collections.abc import Iterator

from devmem.redact import values
from devmem.redact.finding import MASK, Finding

_QUOTED = r"""["']([^"'\s]{4,200}+)["']"""
_WORD = r"""["']?([^"'\s]{4,200}+)"""
_EARLIER_ARGUMENTS = r"(?:[^,()\n]{1,200}+,\s{0,40}+){1,3}?"
_CLIENT = r"\b(?:mysql|mysqldump|mysqladmin|mariadb|mongo|mongosh|sshpass|docker login)\b"
_OPTIONS = r"(?:\\\r?\n|[^\n|;&]){0,200}?"
_TERRAFORM_SECRET = r'variable "\w{0,40}(?:password|secret|token)" \{[^}]{0,400}?'
# A word that must be present, and the pattern. Both are in lower case.
_RULES = (
    ("auth", rf"auth(?:enticate|entication)?[ ]?=?[ ]?\({_EARLIER_ARGUMENTS}{_QUOTED}"),
    ("login", rf"login\({_EARLIER_ARGUMENTS}{_QUOTED}"),
    ("credential", rf"credentials?\({_EARLIER_ARGUMENTS}{_QUOTED}"),
    ("connect", rf"connect(?:ion)?\((?:[^,()\n]{{1,200}}+,\s{{0,40}}+){{2}}{_QUOTED}"),
    ("identified", rf"identified (?:with \w+ )?by {_QUOTED}"),
    (" -p", rf"{_CLIENT}{_OPTIONS} -p[ ]?{_WORD}"),
    ("redis-cli", rf"redis-cli\b{_OPTIONS} -a {_WORD}"),
    ("curl", rf"""curl\b{_OPTIONS} (?:-u|--user) ["']?[\w.@-]{{1,80}}+:{_WORD}"""),
    ("requirepass", rf"requirepass {_WORD}"),
    ("storepass", rf"-storepass {_WORD}"),
    ("@tcp(", r":([^\s\"'`:]{4,200})@tcp\("),
    ('variable "', rf"{_TERRAFORM_SECRET}default *+= {_QUOTED}"),
)


def find_in_arguments(text: str, lowered: str) -> Iterator[Finding]:
    for word, pattern in _RULES:
        for match in re.finditer(pattern, lowered) if word in lowered else ():
            value = text[slice(*match.span(1))]
            is_odd = values.looks_random(value) or values.looks_chosen(value)
            if is_odd and MASK not in value and not values.is_stand_in(value):
                yield Finding(*match.span(1), "password")
