"""What an agent is told at a start, a prompt or the reading of a file. Mostly nothing."""

from collections.abc import Callable
from pathlib import Path

from devmem.app.memory.library import consult
from devmem.app.memory.space import Space, space_at
from devmem.app.recall.paths import paths_of
from devmem.app.recall.reminders import Reminder, from_history, from_memory
from devmem.base.errors import DevmemError
from devmem.records.agent_event import AgentEvent
from devmem.records.own_output import BRIEFING_LEAD
from devmem.search.database import read_index
from devmem.search.history.schema import VERSION
from devmem.store.hook_faults import note_fault
from devmem.store.place import Place
from devmem.store.told import Told

MOST_RESULTS, MOST_CHARACTERS = 3, 2000
_START_TOKENS, _START_MEMORIES = 500, 5
_PROMPT_READ = 4000
_START = "start"


def recall(event: AgentEvent) -> str:
    told = Told(event.agent, event.session and event.session + event.subagent)
    if _has_lost_its_context(event):
        told.reset()
    if event.moment not in ("start", "prompt", "after_tool"):
        return ""
    space = space_at(Path(event.cwd))
    if event.moment == "start":
        told.clear_out_old_ones()
        return _at_start(space, told)
    lines, room = list[str](), MOST_CHARACTERS - len(BRIEFING_LEAD)
    for reminder in _reminders(space, event):
        fits = len(lines) < MOST_RESULTS and len(reminder.line) < room
        if fits and told.tell(reminder.name):
            lines.append(reminder.line)
            room -= len(reminder.line) + 1
    return "\n".join([BRIEFING_LEAD, *lines]) if lines else ""


def _has_lost_its_context(event: AgentEvent) -> bool:
    # Gemini CLI announces a compression before every turn, and then mostly decides against it.
    is_compacting = event.moment == "compact" and (event.agent, event.source) != ("gemini", "auto")
    return is_compacting or (event.moment == "start" and event.source in ("compact", "clear"))


def _at_start(space: Space, told: Told) -> str:
    has_history = space.repository and Place(space.repository.common_dir).history_index.exists()
    if not (has_history or space.has_anything()) or told.has_heard(_START):
        return ""
    from devmem.app.memory.priming import prime  # a prompt has no use for it

    briefing = consult(space, lambda library: prime(library, _START_TOKENS, most=_START_MEMORIES))
    for name in (_START, *briefing.digests):
        told.tell(name)
    return briefing.text.rstrip() if briefing.digests or has_history else ""


def _reminders(space: Space, event: AgentEvent) -> list[Reminder]:
    """Memories that match, then what is known of the files, then commits that match."""
    repository, prompt = space.repository, event.prompt[:_PROMPT_READ]
    paths = paths_of(event, repository, prompt) if repository else []
    if not (prompt or paths):
        return []

    def guarded(find: Callable[[], list[Reminder] | None]) -> list[Reminder]:
        """One index that is damaged does not silence the other."""
        try:
            return find() or []
        except DevmemError as error:
            note_fault(f"{event.agent} recall", error)
            return []

    found = []
    if space.has_anything():
        found += guarded(
            lambda: consult(space, lambda it: from_memory(it, event.agent, prompt, paths))
        )
    if repository:
        index = Place(repository.common_dir).history_index
        found += guarded(
            lambda: read_index(
                index, f"{VERSION} ", lambda it: from_history(it, repository, prompt, paths)
            )
        )
    return found
