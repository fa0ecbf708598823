"""What goes to a model and what comes back, whichever provider serves it."""

import json
from typing import Any, Literal

from msgspec import Struct

from devmem.base.errors import DevmemError

ErrorKind = Literal["setup", "transient", "too_large", "cut_off", "unsupported", "bad_answer"]
Ending = Literal["finished", "unstated", "cut_off", "refused", "invalid", "interrupted"]


class Request(Struct, frozen=True):
    system: str
    user: str
    schema: dict[str, Any]
    max_output_tokens: int
    context_tokens: int
    plain: bool = False  # only the most widely accepted parameters; the schema goes in the prompt

    def system_with_schema(self) -> str:
        """For servers that do not take a schema. Their JSON mode needs the word "JSON" too."""
        schema = json.dumps(self.schema, ensure_ascii=False, separators=(",", ":"))
        return f"{self.system}\n\nAnswer with one JSON object that fits this JSON Schema:\n{schema}"


class Usage(Struct, frozen=True):
    input_tokens: int = 0
    output_tokens: int = 0


class Answer(Struct, frozen=True):
    data: dict[str, Any]
    usage: Usage


class Completion(Struct, frozen=True):
    """A provider's reply, before its JSON is looked for."""

    text: str
    ending: Ending
    usage: Usage


class ProviderError(DevmemError):
    """Safe to log: it never quotes the server, the model, the key or a URL's credentials."""

    def __init__(
        self,
        message: str,
        kind: ErrorKind,
        *,
        usage: Usage | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.usage = usage or Usage()
        self.retry_after = retry_after


def token_total(counts: object, *names: str) -> int:
    """The sum of those attributes of `counts`. Servers leave out some, or all."""
    values = (getattr(counts, name, None) for name in names)
    return sum(value for value in values if isinstance(value, int) and value > 0)
