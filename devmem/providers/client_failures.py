"""Tells a client's answer from its complaint. Its words are matched here, never quoted."""

import re

from devmem.providers.catalog import Endpoint
from devmem.providers.client_run import Output
from devmem.providers.exchange import Completion, ErrorKind, Usage
from devmem.providers.failures import TRY_LATER, failure

_CAUSES: tuple[tuple[str, ErrorKind, str, str], ...] = (
    (
        r"unknown option|unexpected argument|unrecognized|error loading config|model_catalog_json",
        "setup",
        "this version of the client does not take devmem's options",
        "Update the client, and devmem",
    ),
    (
        r"(usage|session|weekly|hour|spend) limit|hit your .{0,20}limit|quota|out of .{0,12}"
        r"(credits|usage)|credit balance",
        "setup",  # it lasts for hours, so another try now would be wasted
        "the account is over its quota",
        "Run `devmem wait` when it has been renewed",
    ),
    (
        r"\b(log|sign)(ged|ed)?[ -]?in\b|\b401\b|unauthori[sz]ed|authenticat|access token|api.key",
        "setup",
        "the client is not logged in",
        "Run `{login}`, then `devmem wait`",
    ),
    (
        r"prompt is too long|context.(window|length)",
        "too_large",
        "the prompt exceeds the model's context",
        "Run `devmem config set context_tokens N` with what the model takes",
    ),
    (
        r"output token maximum",
        "cut_off",
        "the answer was cut off at the output limit",
        "Run `devmem config set max_output_tokens N` with a larger number",
    ),
    (
        r"model.{0,80}(not.(found|exist|supported|available))|\b40[34]\b",
        "setup",
        "the account cannot use this model",
        "Run `devmem config set model NAME`",
    ),
    (r"\b429\b|rate.limit", "transient", "the rate limit was reached", TRY_LATER),
)


def completion_of(
    endpoint: Endpoint, output: Output, text: str, usage: Usage, *, failed: bool, login: str
) -> Completion:
    """`text` is the answer, or the error if it `failed`. A client may complain and exit with 0."""
    failed = failed or output.status != 0
    if failed or "{" not in text:
        # Standard error has warnings on good days too, so it comes second.
        for said in (text.lower(), output.stderr.lower() * (failed or not text.strip())):
            for pattern, kind, cause, advice in _CAUSES:
                if re.search(pattern, said):
                    raise failure(endpoint, kind, cause, advice.format(login=login), usage=usage)
    if output.status == 127:
        cause = "the client could not start what it needs, such as node"
        raise failure(endpoint, "setup", cause, "Run `devmem config set program PATH`")
    if failed:
        cause = f"the client failed, with exit status {output.status}"
        advice = "Check that it answers when you run it yourself"
        raise failure(endpoint, "transient", cause, advice, usage=usage)
    return Completion(text, "finished", usage)
