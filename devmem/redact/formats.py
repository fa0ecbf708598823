"""Finds secrets by their own form, however weak or made up they are."""

import re
from collections.abc import Iterator

from devmem.redact import values
from devmem.redact.finding import MASK, Finding

_TAIL = r"[\w-]{8,}+"
_LONG_TAIL = r"[A-Za-z\d]{20,}+"
# Label, prefixes, and what follows them. Length, checksum and entropy are not checked.
_TOKENS = (
    ("github pat", ("ghp_", "github_pat_"), r"\w{8,}+"),
    ("github token", ("gho_", "ghu_", "ghs_", "ghr_"), r"\w{8,}+"),
    ("gitlab pat", ("glpat-",), _TAIL),
    ("stripe key", ("sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"), r"\w{6,}+"),
    ("slack token", ("xoxa-", "xoxb-", "xoxp-", "xoxr-", "xoxs-", "xapp-"), _TAIL),
    ("aws access key id", ("AKIA",), r"[A-Z\d]{8,}+"),
    ("aws access key id", ("ASIA",), r"(?=[A-Z]{0,15}\d)[A-Z\d]{16}\b"),
    ("google api key", ("AIza",), _TAIL),
    ("npm token", ("npm_",), _LONG_TAIL),
    ("hugging face token", ("hf_",), _LONG_TAIL),
    # Style sheets have classes such as sk-circle10.
    (
        "api key",
        ("sk-",),
        rf"(?=(?:ant|proj|live|test|fake)-|[\w-]{{0,40}}?(?:\d{{3}}|[A-Z]|[a-z\d]{{16}})){_TAIL}",
    ),
)
_URL = (
    r"""://(?:[^\s:/\["'`]{0,128}+:(?!\d+[/?#,])"""
    r"""([^\s/"'`]{1,256}|[^\s@"'`]{1,256}+(?<!/))|([\w-]{20,256}+))@(?=[\w\[$%{<])"""
)
_SCHEME = r"(?:bearer|basic|token|bot|apikey) {1,4}"
_AUTHORIZATION = (
    r"""authorization\\?["'`]?\]?[ ]{0,4}(?:=>|[:=]|(?<=["'`]),)[ ]{0,4}"""
    rf"""\\?["'`]?({_SCHEME})?"""
)
_CREDENTIAL = r"([\w.~+/-]{4,}+=*+)(?![(\[])"


def find_formatted(text: str, lowered: str) -> Iterator[Finding]:
    yield from _prefixed_tokens(text)
    yield from _url_passwords(text)
    yield from _authorizations(text, lowered)


def _prefixed_tokens(text: str) -> Iterator[Finding]:
    for label, prefixes, tail in _TOKENS:
        for prefix in filter(text.__contains__, prefixes):
            # The boundary comes after the prefix so that the search can skip to a literal.
            boundary = rf"(?:(?<![A-Za-z\d]{prefix})|(?<=\\[nrt]{prefix}))"
            for match in re.finditer(f"{prefix}{boundary}({tail})", text, re.ASCII):
                is_name = prefix.startswith(("gh", "github")) and values.is_wordy(match[1])
                if not (is_name and len(match[1]) < 16 and match[1].islower()):
                    yield Finding(*match.span(), label)


def _url_passwords(text: str) -> Iterator[Finding]:
    if "://" not in text or "@" not in text:
        return
    for match in re.finditer(_URL, text):
        if match[1] and not values.is_stand_in(match[1]):
            yield Finding(*match.span(1), "password in a URL")
        elif match[2] and values.looks_random(match[2]):
            yield Finding(*match.span(2), "token in a URL")


def _authorizations(text: str, lowered: str) -> Iterator[Finding]:
    if "authorization" in lowered:
        for match in re.finditer(_AUTHORIZATION + _CREDENTIAL, lowered):
            value = text[slice(*match.span(2))].rstrip(".")
            if match[1]:
                # "Authorization: basic support for roles" goes on as a sentence.
                is_prose = re.match(r"[a-z]+ [a-z]", text[match.start(2) : match.end() + 2])
                is_secret = not (is_prose or values.is_generic(value) or values.is_stand_in(value))
            else:
                is_secret = values.looks_random(value)
            if is_secret:
                yield Finding(match.start(2), match.start(2) + len(value), "authorization header")
    if "bearer " in lowered:
        for match in re.finditer("bearer " + _CREDENTIAL, lowered):
            value = text[slice(*match.span(1))].rstrip(".")
            if MASK not in value and values.looks_random(value):
                yield Finding(match.start(1), match.start(1) + len(value), "bearer token")
