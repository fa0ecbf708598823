"""Finds values given to a name that says they are secret, in code, settings and prose."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

from devmem.redact import values
from devmem.redact.finding import MASK, Finding

_KEYWORD = r"pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?"
_TYPE = r"(?::[ ]?[\w&'\[\]|.<> ]{1,40}?|[ ]string|\[\d*\]|[ ]\{[ ]get;[ ]\w+;[ ]\})"
# What only turns a string into another type. Other calls take a name, as getenv("DB_PASSWORD").
_WRAPPER = (
    r"(?:\[\]byte|string::from|buffer\.from|secretstr)?\(|field\(default=|convertto-securestring[ ]"
)
# Matched in lower case. Every repeat is bounded, which keeps the time linear.
_ASSIGNMENT = rf"""(?x)
    (?:{_KEYWORD})(?P<suffix>\w{{0,30}}+)(?P<close>\\?["'`]\]?|\*\*)?
    (?: (?P<sign>{_TYPE}?[ \t]{{0,40}}+=(?![=>~])(?:[ ]?(?:{_WRAPPER})(?=\s{{0,40}}+b?["']))?
          | :[ ][|>][+-]?\r?\n  # a block of YAML
          | [ \t]{{0,40}}+(?:[:?]=|=>|[=!]==?|:-(?=\w)|:(?!:)(?:\*\*(?=[ ]))?|\|\||\?\?))
      | (?P<tag>(?:</key>\s{{0,40}}+<string)?>(?=[^<\s]{{1,200}}+</)
          | ,?\s{{1,40}}+"?(?:value|default)"?[:=])
      | (?P<verb>(?:[ ](?:for|of)(?:[ ][\w.-]{{1,30}}+){{1,3}}?)?
          [ ](?:is|was|to)(?:[ ]now)?:?(?=[ ]))
      | (?P<loose>[,(]|\)[ ]or|(?=[ ]))
    )
    (?P<gap>[ \t]{{0,40}}+(?:\r?\n[ \t]{{1,40}}+(?=["']))?)
    (?=(?:[rbuf@]{{0,2}}(?P<quote>"{{3}}|'{{3}}|\\?["'`])
          (?P<quoted>(?:(?!(?P=quote))(?:[^\\\r\n]|\\.)){{1,4096}}+)(?P=quote)
      | (?P<bare>[^\s"'`\\<]{{4,4096}}+)))
"""
_CODE = "c cc cjs cpp cs cts cxx dart ex exs go h hh hpp java js jsx kt kts lua m mjs mts php py "
_CODE += "pyi rb rs scala svelte swift tf ts tsx vue"
_SETTINGS = "bash cfg cnf conf dockerfile env example ini properties sample service sh yaml yml zsh"
_PASSWORDS = {"password", "passwd", "passphrase"}
_ACCESS = {"access", "api", "auth", "bearer", "bot", "private", "refresh", "secret"}
_KEY_KINDS = _ACCESS | {"encryption", "master", "signing"}
# Before "password", these name a page, an action or a label.
_ACTIONS = {"change", "confirm", "enter", "forgot", "hide", "reset", "show", "update"}
_SAME_THING = {"base", "dev", "prod", "production", "staging", "test", "value"}
_NOT_SECRET = {"cache", "checksum", "commit", "digest", "id", "integrity", "pub", "public", "sha"}


class _Syntax(Enum):
    CODE = auto()
    SETTINGS = auto()
    PROSE = auto()


class _Claim(Enum):
    """How surely a name says that its value is secret."""

    SURE = auto()  # password, api_key
    LIKELY = auto()  # token, which parsers use too
    POSSIBLE = auto()  # key, password_admin


def find_assigned(text: str, lowered: str, path: str) -> Iterator[Finding]:
    if not _has_keyword(lowered):
        return
    syntax = _syntax(path)
    covered = 0
    for match in re.finditer(_ASSIGNMENT, lowered):
        start, end = match.span("quoted" if match["quote"] else "bare")
        if start < covered:
            continue
        before = text[max(0, match.start() - 120) : match.start()].rpartition("\n")[2]
        lead = before.rstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")
        name = before[len(lead) :] + text[match.start() : match.end("suffix")]
        value = text[start:end]
        if not match["quote"]:
            value = _trim(value, match, lead, syntax)
        if len(value) < 3 or MASK in name or not (named := _classify(name)):
            continue
        claim, label = named
        if _is_secret(value, name, claim, match, lead, syntax) and not values.is_stand_in(value):
            covered = start + len(value)
            yield Finding(start, covered, label)


def needs_its_path(text: str, path: str) -> bool:
    """Whether more may be found in it than in prose: in settings, no value needs quotes."""
    return _syntax(path) is _Syntax.SETTINGS and _has_keyword(text.lower())


def _has_keyword(lowered: str) -> bool:
    return any(word in lowered for word in ("pass", "pwd", "secret", "token", "key", "credential"))


@lru_cache(maxsize=10_000)
def _syntax(path: str) -> _Syntax:
    parts = path.rpartition("/")[2].lower().split(".")
    if parts[-1] in _CODE.split():
        return _Syntax.CODE
    is_settings = parts[-1] in _SETTINGS.split() or parts[0] in ("dockerfile", "makefile")
    return _Syntax.SETTINGS if is_settings else _Syntax.PROSE


def _classify(name: str) -> tuple[_Claim, str] | None:
    words = [word for word in values.words(name) if not word.isdigit()]
    while words and words[-1] in _SAME_THING:
        words.pop()
    if not words:
        return None
    last, kind = words[-1], "".join(words[-2:-1])
    for ending in ("key", "token", "secret", "password"):  # APIKEY, PGPASSWORD
        if last.endswith(ending) and last != ending:
            last, kind = ending, last.removesuffix(ending)
    if last in _PASSWORDS:
        return _Claim.LIKELY if kind in _ACTIONS else _Claim.SURE, "password"
    if last in ("pass", "pwd"):
        is_account = kind in ("admin", "db", "mail", "mysql", "redis", "root", "smtp", "user")
        return _Claim.SURE if is_account else _Claim.LIKELY, "password"
    if last == "secret":
        return _Claim.SURE, "secret"
    if last == "key" and kind in _KEY_KINDS:
        return _Claim.SURE, f"{kind} key"
    if _NOT_SECRET.intersection(words[-2:]) and last != "token":
        return None
    if last in ("token", "credential", "credentials"):
        is_sure = kind in _ACCESS or (kind in ("github", "gitlab", "npm", "slack"))
        return _Claim.SURE if is_sure else _Claim.LIKELY, last
    label = next((word for word in (*words, last) if re.fullmatch(_KEYWORD, word)), "")
    return (_Claim.POSSIBLE, label) if label else None


def _trim(value: str, match: re.Match[str], lead: str, syntax: _Syntax) -> str:
    """An unquoted value without the punctuation or the further fields that follow it."""
    value = re.split(r"[&;,](?=[\w.-]+=)", value, maxsplit=1)[0]
    if syntax is _Syntax.SETTINGS and not lead.strip(" \t#-") and match["sign"]:
        return value.rstrip(",;")
    return value.rstrip(".,;:)]}>?")


def _is_secret(
    value: str, name: str, claim: _Claim, match: re.Match[str], lead: str, syntax: _Syntax
) -> bool:
    if not _is_literal(value, name, match, lead, syntax):
        return False
    is_text = match["quote"] or syntax is _Syntax.SETTINGS
    if values.looks_random(value) or (is_text and values.looks_generated(value)):
        return claim is not _Claim.POSSIBLE or len(value) >= 20
    if claim is _Claim.POSSIBLE or values.is_generic(value):
        return False
    if not (match["sign"] or match["tag"]):
        if claim is _Claim.LIKELY:
            return False
        is_stated = match["verb"] and match["quote"] in ('"', "'") and value.isalnum()
        return bool(is_stated) or values.looks_chosen(value)
    if claim is _Claim.LIKELY:
        return values.looks_chosen(value) or (len(value) >= 20 and value.isalnum())
    if lead.rstrip("\"'").endswith("? "):  # shown ? "password" : "text"
        return False
    return values.looks_chosen(value) or _is_plain_secret(value, name, match, lead, syntax)


def _is_literal(value: str, name: str, match: re.Match[str], lead: str, syntax: _Syntax) -> bool:
    """Whether the value is text that is given to the name, and not an expression."""
    if match["tag"] == ">" and match["close"]:  # <a href="/password">Reset</a>
        return bool(re.search(r"(?:name|key)=.[\w.-]*$", lead))
    if match["quote"]:
        # The quote may end a string, as in "token=" + token + "&".
        is_end = not (match["close"] or match["gap"] or value[0].isalnum())
        is_bound = lead.endswith(" :") and match["sign"] == "="  # Vue's :password="typed"
        return not (is_bound or (is_end and lead.count(match["quote"][-1]) % 2))
    if syntax is _Syntax.SETTINGS and values.looks_generated(value):
        return True
    if re.match(r"[A-Za-z_$@][\w$]*(?:(?:\??\.|->|::)[A-Za-z_]\w*)*!?[(\[]|[(\[|>]", value):
        return False
    if values.looks_random(value) and len(value) >= 20:
        return True
    if re.fullmatch(r"[A-Za-z_]\w*(?:\??\.[A-Za-z_]+\d?)+!?|[*&!][A-Za-z_]+", value):
        return False
    if syntax is not _Syntax.CODE:
        return True
    in_text = lead.count('"') % 2 or lead.count("'") % 2 or lead.count("`") % 2
    in_text = (in_text and not match["close"]) or "# " in lead or "// " in lead
    is_variable = name.isupper() and match["sign"] == "=" and lead.strip() in ("", "export")
    return bool(in_text or (is_variable and not match["gap"] and "_" not in value))


def _is_plain_secret(
    value: str, name: str, match: re.Match[str], lead: str, syntax: _Syntax
) -> bool:
    """Whether a value with nothing odd about it is the secret that its name announces."""
    said, named = values.words(value), values.words(name)
    if not value.isascii() and values.is_wordy(value):  # a translation
        return False
    if said == named:
        return False
    if match["quote"]:
        if " " not in value:
            return True
        if value.count(" ") < 3 and re.search(r"[A-Za-z][\d@$]", value):
            return True
        return value.islower() and values.is_wordy(value) and named[-1] not in said
    if value.isdigit():
        return True
    if said[-1:] == named[-1:] and (syntax is not _Syntax.SETTINGS and not name.isupper()):
        return False  # password=db_password
    rest = match.string[match.end("bare") : match.end("bare") + 2]
    if syntax is _Syntax.SETTINGS:
        return match["sign"] == "=" or not re.match(r" \w", rest)
    # A line of settings, pasted into prose or taken from a diff. A type would have a capital.
    is_whole_line = not lead.strip() and rest[:1] in "\r\n" and match["bare"].isalpha()
    if syntax is _Syntax.PROSE and is_whole_line and value.islower():
        return True
    return bool(match["tag"]) or (match["sign"] == "=" and not match["gap"])
