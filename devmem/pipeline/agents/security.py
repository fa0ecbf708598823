"""Security: secrets and dangerous calls on added lines. Private unless `share_findings`."""

from msgspec import Struct
from msgspec.structs import replace

from devmem.pipeline.grounding import Ground
from devmem.records.change import Change, FileChange, MaskedSecret


class Concern(Struct, frozen=True):
    path: str = ""
    concern: str = ""
    recommendation: str = ""


class Answer(Struct, frozen=True):
    concerns: tuple[Concern, ...] = ()


class Security(Struct, frozen=True):
    in_message: tuple[MaskedSecret, ...]
    secret_files: tuple[str, ...]
    flagged: tuple[FileChange, ...]
    lines_checked: int
    unchecked: tuple[str, ...]
    concerns: tuple[Concern, ...] = ()


def analyse(change: Change) -> Security:
    present = [file for file in change.own_files if file.status != "deleted"]
    unchecked = [
        file
        for file in present
        if file.kind in ("lock", "generated") or (file.unread and file.kind != "secret")
    ]
    skipped = {file.path for file in unchecked}
    return Security(
        in_message=change.message_secrets,
        secret_files=tuple(file.path for file in present if file.kind == "secret"),
        flagged=tuple(file for file in present if file.secrets or file.dangers),
        lines_checked=sum(file.added for file in present if file.path not in skipped),
        unchecked=tuple(file.path for file in unchecked),
    )


def enrich(static: Security, answer: Answer, ground: Ground) -> Security:
    concerns = (
        Concern(
            path=each.path if each.path in ground.paths else "",
            concern=ground.prose(each.concern, 400),
            # A remedy is often a function that the repository does not use yet.
            recommendation=ground.prose(each.recommendation, 400, names=False),
        )
        for each in answer.concerns[:6]
    )
    return replace(static, concerns=tuple(dict.fromkeys(c for c in concerns if c.concern)))
