"""Asks a model about a change: one call for all seven agents, or one each for a small model."""

import re
import time
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from devmem.base.text import estimate_tokens
from devmem.pipeline.agents.brain import Fact
from devmem.pipeline.fitting import Dossier, fit
from devmem.pipeline.results import AGENTS
from devmem.pipeline.sanitising import sanitised
from devmem.pipeline.schema import answer_schema, checked_answers
from devmem.providers.exchange import ProviderError, Request
from devmem.records.change import Change
from devmem.render.templates import render

TRIES = 3
_LONGEST_PAUSE = 10
_SMALL_BILLIONS = 4
_FEWEST_BILLIONS = 0.02  # a smaller number is the context's length, as in `sonnet[1m]`
_SMALL_OUTPUT = 700
_CHAT_OVERHEAD = 64
_SIZE = re.compile(r"(?<![a-z\d.])(\d+(?:\.\d+)?)([bm])(?![a-z\d])", re.IGNORECASE)


class Model(Struct, frozen=True):
    name: str
    context_tokens: int
    output_tokens: int
    is_small: bool
    call: Callable[[Request], dict[str, Any]]
    """Makes one request, within the user's limits."""


def is_small_by_name(name: str) -> bool:
    sizes = [float(number) / (1 if unit in "bB" else 1000) for number, unit in _SIZE.findall(name)]
    return _FEWEST_BILLIONS <= max(sizes, default=0) <= _SMALL_BILLIONS


class Consultation:
    def __init__(self, model: Model, change: Change, prompt: str, facts: Sequence[Fact]) -> None:
        self._model, self._subject = model, (change, prompt, facts)
        self.rounds = [[name] for name in AGENTS] if model.is_small else [list(AGENTS)]
        output = min(model.output_tokens, model.context_tokens // 4)
        self._output = min(output, _SMALL_OUTPUT) if model.is_small else output
        self._plain = False
        bare = self._request(list(AGENTS), "")
        self._instructions = f"{bare.system} {bare.user}"
        # The schema is counted even where it travels beside the prompt: providers count it too.
        overhead = max(
            estimate_tokens(request.system_with_schema() + request.user)
            for request in (self._request(agents, "") for agents in self.rounds)
        )
        self._room = model.context_tokens - self._output - overhead - _CHAT_OVERHEAD
        if self._room < 200:
            raise ProviderError(
                f"{model.context_tokens} tokens leave no room for a diff. "
                "Run `devmem config set context_tokens N` with a larger number.",
                "setup",
            )
        self.dossier: Dossier = fit(*self._subject, self._room)

    def ask(self, agents: Sequence[str]) -> dict[str, Any]:
        """Checked answers by agent. Each failed try changes what it can before the next."""
        for attempt in range(1, TRIES):
            try:
                return self._try(agents)
            except ProviderError as error:
                if not self._adapt(error, attempt):
                    raise
        return self._try(agents)

    def _try(self, agents: Sequence[str]) -> dict[str, Any]:
        data = self._model.call(self._request(agents, self.dossier.text))
        answers: dict[str, Any] = sanitised(checked_answers(data, agents), self._instructions)
        if agents[0] not in answers:
            message = f"{self._model.name} answered with JSON that does not fit the schema."
            raise ProviderError(message, "bad_answer")
        if "summary" in answers and not answers["summary"]["account"]:
            message = f"{self._model.name} said nothing, or only repeated itself or the question."
            raise ProviderError(message, "bad_answer")
        return answers

    def _adapt(self, error: ProviderError, attempt: int) -> bool:
        """Whether another try is worth its cost."""
        if error.kind == "transient":
            pause = error.retry_after or 0.5 * attempt
            if pause <= _LONGEST_PAUSE:
                time.sleep(pause)
            return pause <= _LONGEST_PAUSE
        if error.kind == "unsupported":
            was_plain, self._plain = self._plain, True
            return not was_plain
        if error.kind in ("too_large", "cut_off"):
            self._room = max(min(self._room, estimate_tokens(self.dossier.text)) // 2, 400)
            self.dossier = fit(*self._subject, self._room)
        return error.kind != "setup"

    def _request(self, agents: Sequence[str], dossier: str) -> Request:
        # The questions come last: a small model answers what it has just read.
        return Request(
            system=render("prompts/system.txt"),
            user=f"<commit>\n{dossier}\n</commit>\n\n{render('prompts/task.txt', agents=agents)}",
            schema=answer_schema(agents),
            max_output_tokens=self._output,
            context_tokens=self._model.context_tokens,
            plain=self._plain,
        )
