"""The JSON Schema of the agents' answers, in the subset that every provider takes."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import ValidationError, convert, inspect, to_builtins

from devmem.pipeline.results import AGENTS


def answer_schema(agents: Sequence[str]) -> dict[str, Any]:
    return _object({name: _schema(inspect.type_info(AGENTS[name].Answer)) for name in agents})


def checked_answers(data: Mapping[str, Any], agents: Sequence[str]) -> dict[str, Any]:
    """By agent: the parts of a reply that fit the schema. One bad part does not spoil the rest."""
    answers = {}
    for name in agents:
        try:
            answers[name] = to_builtins(convert(data.get(name), AGENTS[name].Answer))
        except ValidationError:
            continue
    return answers


def _schema(kind: inspect.Type) -> dict[str, Any]:
    # msgspec's own generator writes references, defaults and titles, which some providers reject.
    if isinstance(kind, inspect.StructType):
        return _object({field.name: _schema(field.type) for field in kind.fields})
    if isinstance(kind, inspect.VarTupleType):
        return {"type": "array", "items": _schema(kind.item_type)}
    if isinstance(kind, inspect.LiteralType):
        return {"type": "string", "enum": list(kind.values)}
    return {"type": "string"}


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
