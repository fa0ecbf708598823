"""Has the chosen model sum up an explanation."""

from devmem.app.model import call_within_limit, endpoint_of
from devmem.app.why.explaining import Explanation
from devmem.app.workspace import Workspace
from devmem.base.errors import DevmemError
from devmem.pipeline.answering import Evidence, answer_request, cited_answer
from devmem.providers.catalog import PROVIDERS


def short_answer(workspace: Workspace, explanation: Explanation) -> str:
    settings = workspace.settings
    if settings.provider == "none":
        raise DevmemError("No model provider is set. Choose one with `devmem config`.")
    evidence = [
        Evidence(
            commit=event.commit,
            date=event.date[:10],
            happening=f"{event.change} {event.subject}" if event.change else "",
            title=event.title,
            reason=(event.public_reason if event.private else event.reason) or "",
            source=(event.public_source if event.private else event.source) or "",
        )
        for event in explanation.events
    ]
    if not evidence:
        raise DevmemError("There is no commit to cite.")
    endpoint = endpoint_of(settings)
    request, shown = answer_request(
        explanation.target,
        evidence,
        is_question=explanation.is_question,
        context_tokens=settings.context_tokens or PROVIDERS[settings.provider].context_tokens,
        output_tokens=settings.max_output_tokens,
    )
    answer = cited_answer(call_within_limit(workspace, endpoint, request), shown)
    if not answer:
        raise DevmemError(f"{endpoint.model} said nothing that these commits support.")
    return answer
