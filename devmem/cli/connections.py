"""What the commands that connect and disconnect coding agents share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from devmem.app.connecting import PARTS, Change, connections, disconnect, needs_repository
from devmem.cli.output import print_json, remark, say
from devmem.git.repository import NoRepositoryError, Repository, discover
from devmem.integrations.agents.places import DESKTOP, LOCAL_SETTINGS, Part
from devmem.store.place import Place

_VERBS = {
    "added": "Added the {} to {}.",
    "updated": "Updated the {} in {}.",
    "unchanged": "Found the {} in {} already.",
    "removed": "Removed the {} from {}.",
}


def add_global(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--global", dest="is_global", action="store_true",
        help="in your own settings, for every project",
    )  # fmt: skip


def hook_parts(arguments: Namespace) -> list[Part]:
    asked: dict[Part, bool] = {"recall": arguments.hooks, "capture": arguments.capture_hooks}
    return [part for part, is_asked in asked.items() if is_asked]


def repository_for(arguments: Namespace, agent: str, parts: Iterable[Part]) -> Repository | None:
    try:
        return None if arguments.is_global else discover(Path.cwd())
    except NoRepositoryError as error:
        if needs_repository(agent, parts):
            raise NoRepositoryError(f"{error} --global is for all your projects.") from None
        return None


def report_connected(changes: list[Change], repository: Repository | None, as_json: bool) -> None:
    steps = list(_next_steps(changes, repository))
    if as_json:
        print_json({"changes": changes, "next": steps})
    else:
        for line in (*(_told(change, repository) for change in changes), *steps):
            say(line)
    if missing := next(filter(None, (change.missing_program for change in changes)), None):
        remark(
            f"Warning: {missing} is not on your PATH, where {changes[0].agent} will look for it."
        )


def remove_and_report(
    agents: list[str], parts: Collection[Part], arguments: Namespace, *, dry_run: bool = False
) -> None:
    repository = repository_for(arguments, agents[0], parts)
    changes = disconnect(agents, parts, repository, dry_run=dry_run)
    if arguments.json:
        print_json({"changes": changes, "dry_run": dry_run})
        return
    for change in changes:
        told = _told(change, repository)
        say(told.replace("Removed", "Would remove", 1) if dry_run else told)
    if not changes:
        say("There was nothing to remove.")
    if repository and not dry_run:
        left = (each for each in connections(None) if each.agent in agents and each.part in parts)
        for file in dict.fromkeys(each.file for each in left):
            say(f"devmem is still in {_shown(file, None)}, for every project. --global removes it.")


def _told(change: Change, repository: Repository | None) -> str:
    what = (
        f"line that ignores {LOCAL_SETTINGS}" if change.part == "exclusion" else PARTS[change.part]
    )
    return _VERBS[change.action].format(what, _shown(change.file, repository))


def _shown(file: Path, repository: Repository | None) -> str:
    if repository and file.is_relative_to(repository.root):
        return str(file.relative_to(repository.root))
    return str("~" / file.relative_to(Path.home()) if file.is_relative_to(Path.home()) else file)


def _next_steps(changes: list[Change], repository: Repository | None) -> Iterator[str]:
    agent, is_here = changes[0].agent, not changes[0].is_global
    parts = {change.part for change in changes}
    has_hooks = bool(parts & {"recall", "capture"})
    if "capture" in parts:
        yield "Your prompts are now kept, redacted, with the commits that they lead to."
    if agent == "codex" and has_hooks:
        trust = "trust this project, " * is_here
        yield f"Next: start Codex, {trust}and approve the hooks in /hooks. Else it skips them."
    elif agent == "gemini" and is_here:
        yield "Next: start Gemini CLI again, and trust this folder if it asks."
    elif agent == "claude-code" and is_here and "mcp" in parts:
        yield "Next: start Claude Code again, and approve the server when it asks."
    elif any(change.action != "unchanged" for change in changes):
        yield f"Next: start {agent} again."
    if agent == "codex" and "skill" in parts:
        yield "Its sandbox blocks personal memories, unless you run `devmem mcp install codex` too."
    if agent == DESKTOP:
        served = repository.root if repository else "your global memories"
        yield f"It will answer about {served}. To change that, run this in another repository."
    if repository and "capture" in parts and not Place(repository.common_dir).installation.exists():
        yield "Commits get builds only after `devmem install`."
