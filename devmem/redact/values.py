"""Judges a value by its looks: a reference, a placeholder, ordinary words or a random string."""

import re

from devmem.redact.finding import MASK

# Patterns stay strings: `re` compiles each on first use, and most texts need none of them.
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_REFERENCE = (
    r"[$#%]\{|\$\(|\{\{|\{%|<%|%\(\w+\)|\\\(|\{[\w.\[\]()'\"!:]*\}|^\{|^<|^\[.*\]$"
    r"|^\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*\d?|\d|env:\w+)(?:$|[./:\[-])|^%\w+%$|^%[-+#\d]*[a-z]$"
    r"|^(?:\.{0,2}|~)/[a-z_.][\w.-]*(?:/[a-z_.][\w.-]*)*/?$|^[a-z][a-z+]*://|^(?:arn|env|vault):"
    r"|^(?:[~^]|[<>=]=?)? ?v?\d+\.[\dx*]+\.[\dx*]+|^[~^]\d[\d.]*$|^(?:workspace|npm):"  # a version
)
_PLACEHOLDER = (
    r"(?i)^[\W_]*$|^[x*._ -]+$|\.\.\.|…|\*\*\*|^(?:your|insert|enter|replace)(?:[\W_]|$)"
    r"|[\W_]here$|placeholder|redacted|^change[\W_]?(?:me|this|it)"
)
_TECHNICAL = (
    r"(?i:(?:sha|md|utf|base|aes|rsa|[hre]s|argon|pbkdf|u?int|n?varchar|oauth|x|v)[\d-]+[a-z]{0,2})"
    r"|[A-Z]{2,10}-\d{1,6}"  # a ticket
)
# A value made only of these names a kind of secret, a type or a setting, and gives nothing away.
_GENERIC_WORDS = """
    a access an any api auth authorization basic bearer bool boolean bytes client credential
    credentials current default dummy empty example false function hidden id include inherit int
    invalid key masked my new nil no none null number object off omit on optional origin pass
    passphrase passwd password private pwd read refresh required same sample secret some str string
    text the todo token true undefined unknown unset user username value write x yes your
"""
_GENERIC = frozenset(_GENERIC_WORDS.split())
_COMMON = _GENERIC | {"administrator", "authentication", "configuration", "development", "test"}


def words(name: str) -> list[str]:
    return [piece.lower() for piece in re.findall(_PIECE, name)]


def is_stand_in(value: str) -> bool:
    """Whether the value refers to a secret kept elsewhere, or only marks where one goes."""
    if MASK in value:
        return True
    is_marked = re.search(_REFERENCE, value) or re.search(_PLACEHOLDER, value)
    return bool(is_marked) and not looks_generated(value)


def is_generic(value: str) -> bool:
    """Whether the value only names a kind of secret, or a constant such as API_TOKEN."""
    is_constant = bool(re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", value))
    return is_constant or (is_wordy(value) and _GENERIC.issuperset(words(value)))


def is_wordy(value: str) -> bool:
    """Whether the value could be ordinary words or a name."""
    return bool(re.fullmatch(r"(?:[^\W\d]|[ .:/-])+", value)) and not looks_random(value)


def looks_random(value: str) -> bool:
    if len(value) < 12 or not re.fullmatch(r"[\w+/=.~-]+", value, re.ASCII):
        return False
    if re.fullmatch(r"[\da-fA-F-]{16,}", value):
        return len(set(value)) > 5
    pieces = re.findall(_PIECE, value)
    separators = len(re.findall(r"[_./-]", value))
    # Those in one case break only at digits.
    has_many_digits = not separators and sum(map(str.isdigit, pieces)) > 3
    return len(pieces) > 2 * separators + 3 and (_are_short(pieces) or has_many_digits)


def looks_generated(value: str) -> bool:
    """Whether the value is random with signs in it, as Django's keys or a password manager's."""
    if not re.fullmatch(r"(?=.*\d)(?=.*[!@#$%^&*])[\w!@#$%^&*()+=-]{16,}", value, re.ASCII):
        return False
    return len(set(value)) > 12 and _are_short(re.findall(_PIECE, value))


def _are_short(pieces: list[str]) -> bool:
    """Names break into long pieces at changes of case and at digits; random strings do not."""
    return sum(map(len, pieces)) < 3.2 * len(pieces)


def looks_chosen(value: str) -> bool:
    """Whether the value looks like a password that someone thought up, such as `hunter2`."""
    return looks_generated(value) or (
        len(value) >= 6
        and bool(re.search(r"[A-Za-z]", value) and re.search(r"[\d!@#$%^&*]", value))
        and not re.search(r"[\s()\[\]{}<>\\]", value)
        and not re.fullmatch(_TECHNICAL, value)
    )


def is_distinctive(value: str) -> bool:
    """Whether the value can be masked wherever it stands without wiping out ordinary text."""
    if value in MASK or MASK in value:
        return False
    if is_wordy(value):
        return len(value) >= 12 and not _COMMON.issuperset(words(value))
    return len(value) >= 10 or looks_chosen(value)
