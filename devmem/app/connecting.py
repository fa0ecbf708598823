"""Connecting coding agents to devmem, and disconnecting them."""

import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, cast

from msgspec import Struct

from devmem.base.errors import DevmemError, UsageError, describe
from devmem.base.files import write_atomic
from devmem.git.repository import Repository
from devmem.harvest.agents import known_agents
from devmem.integrations.agents.exclusion import with_exclusion, without_exclusion
from devmem.integrations.agents.hook_entries import HookEntries
from devmem.integrations.agents.mcp_entries import JsonServer, TomlServer
from devmem.integrations.agents.places import DESKTOP, FILES, Part, project_file, user_file
from devmem.integrations.agents.settings_file import SettingsFile, save
from devmem.integrations.agents.skills import Skill
from devmem.records.agent_event import HookedAgent
from devmem.store.place import Place

Action = Literal["added", "updated", "unchanged", "removed"]
AGENTS, MCP_CLIENTS = tuple(FILES["skill"]), tuple(FILES["mcp"])
PARTS: dict[Part, str] = {
    "skill": "skill",
    "recall": "recall hooks",
    "capture": "capture hooks",
    "mcp": "MCP server",
}


class Slot(Struct, frozen=True):
    """Where one part of devmem goes, for one agent."""

    agent: str
    part: Part
    file: Path
    is_global: bool


class Change(Slot, frozen=True):
    action: Action
    missing_program: str | None = None


class Connection(Slot, frozen=True):
    missing_program: str | None = None
    unreadable: str | None = None
    """Why the file cannot be used."""


def connect(agent: str, parts: Collection[Part], repository: Repository | None) -> list[Change]:
    """With no repository, for all of this user's projects."""
    for part in parts:
        if agent not in FILES[part]:
            raise UsageError(f"devmem has {PARTS[part]} only for {', '.join(FILES[part])}.")
    changes, excludes = [], None
    with _editing() as files:
        for slot in _slots([agent], parts, repository):
            file, entry = _open(slot, repository, files), _entry(slot, repository)
            excluded = with_exclusion(file, repository) if repository else None
            with file.parsing():
                before, was_there = file.text, bool(entry.programs(file))
                entry.add(file, is_personal=bool(excluded) or _is_personal(slot, file, repository))
                missing = _missing(entry.programs(file))
            renewed: Action = "unchanged" if file.text == before else "updated"
            action = renewed if was_there else "added"
            changes.append(Change(agent, slot.part, slot.file, slot.is_global, action, missing))
            excludes = excludes or excluded
        if excludes:
            files[excludes.target] = excludes
            changes.append(Change(agent, "exclusion", excludes.path, False, "added"))
    if repository and "capture" in parts:
        write_atomic(Place(repository.common_dir).capture_consent(agent), "")
    return changes


def disconnect(
    agents: Collection[str],
    parts: Collection[Part],
    repository: Repository | None,
    *,
    dry_run: bool,
) -> list[Change]:
    changes = []
    with _editing() as files:
        for slot in filter(_names_devmem, _slots(agents, parts, repository)):
            file, entry = _open(slot, repository, files), _entry(slot, repository)
            with file.parsing():
                if file.text and entry.programs(file):
                    entry.remove(file)
                    changes.append(
                        Change(slot.agent, slot.part, slot.file, slot.is_global, "removed")
                    )
        if (
            repository
            and "claude-code" in agents
            and (excludes := without_exclusion(repository, files))
        ):
            files[excludes.target] = excludes
            changes.append(Change("claude-code", "exclusion", excludes.path, False, "removed"))
        if dry_run:
            files.clear()
    if repository and "capture" in parts and not dry_run:
        for agent in agents:
            Place(repository.common_dir).capture_consent(agent).unlink(missing_ok=True)
    return changes


def connections(repository: Repository | None) -> Iterator[Connection]:
    """This repository's, and the user's."""
    everyone = (*AGENTS, DESKTOP)
    slots = (*_slots(everyone, PARTS, repository), *_slots(everyone, PARTS, None))
    ours = dict.fromkeys(filter(_names_devmem, slots))
    # Settings that have been overwritten no longer name devmem, but the skill beside them does.
    taught = {(slot.agent, slot.is_global) for slot in ours if slot.part == "skill"}
    beside = (x for x in slots if x.part == "recall" and (x.agent, x.is_global) in taught)
    for slot in ours | dict.fromkeys(beside):
        where = (slot.agent, slot.part, slot.file, slot.is_global)
        try:
            file = SettingsFile(slot.file, None)
            with file.parsing():
                programs = _entry(slot, repository).programs(file)
        except (DevmemError, OSError) as error:
            yield Connection(*where, unreadable=describe(error))
        else:
            if programs:
                yield Connection(*where, missing_program=_missing(programs))


def command_for(slot: Slot) -> str:
    """What fills it."""
    option = {"recall": " --hooks", "capture": " --capture-hooks"}.get(slot.part, "")
    has_choice = FILES[slot.part][slot.agent][0] is not None
    scope = " --global" if slot.is_global and has_choice else ""
    return f"devmem {'mcp ' * (slot.part == 'mcp')}install {slot.agent}{option}{scope}"


def needs_repository(agent: str, parts: Iterable[Part]) -> bool:
    return any(FILES[part][agent][0] for part in parts if agent in FILES[part])


@contextmanager
def _editing() -> Iterator[dict[Path, SettingsFile]]:
    files: dict[Path, SettingsFile] = {}
    try:
        yield files
        save([file for file in files.values() if file.after != file.before])
    except (DevmemError, OSError) as error:
        raise DevmemError(f"{describe(error).removesuffix('.')}. Nothing was changed.") from error


def _slots(
    agents: Iterable[str], parts: Collection[Part], repository: Repository | None
) -> Iterator[Slot]:
    folders = {name: agent.folder for name, agent in known_agents().items()}
    for agent in agents:
        for part in (each for each in parts if agent in FILES[each]):
            here = project_file(agent, part, repository.root) if repository else None
            yield Slot(agent, part, here or user_file(agent, part, folders), here is None)


def _open(
    slot: Slot, repository: Repository | None, files: dict[Path, SettingsFile]
) -> SettingsFile:
    """Slots that share a file share its edits."""
    file = SettingsFile(slot.file, repository.root if repository and not slot.is_global else None)
    return files.setdefault(file.target, file)


def _entry(
    slot: Slot, repository: Repository | None
) -> Skill | HookEntries | JsonServer | TomlServer:
    if slot.part == "skill":
        return Skill()
    if slot.part in ("recall", "capture"):
        return HookEntries(cast(HookedAgent, slot.agent), slot.part)
    if slot.file.suffix == ".toml":
        return TomlServer()
    return JsonServer(repository.root if repository and slot.agent == DESKTOP else None)


def _is_personal(slot: Slot, file: SettingsFile, repository: Repository | None) -> bool:
    """Whether it may name this machine's Python, and so work whatever the client's PATH is."""
    if repository is None or slot.is_global:
        return True
    is_private = file.target.name == "settings.local.json"
    return is_private and bool(repository.git.ask("check-ignore", "--", str(file.target)))


def _names_devmem(slot: Slot) -> bool:
    """Any other file is none of our business, whatever state it is in."""
    try:
        return slot.file.is_file() and b"devmem" in slot.file.read_bytes()
    except PermissionError:
        return False


def _missing(programs: list[str]) -> str | None:
    return next((program for program in programs if not shutil.which(program)), None)
