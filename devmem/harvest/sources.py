"""Finds the files of coding agents: the user's own, and those of one project."""

# Unlike Path's, the tests in os.path say no where permission is lacking.
# ruff: noqa: PTH112, PTH113, PTH114
import os
import shutil
from collections.abc import Callable, Iterator

from devmem.git.repository import Repository
from devmem.harvest import stores
from devmem.harvest.agents import (
    PROJECT_FILES,
    PROJECT_RULE_FOLDERS,
    RULE_SUFFIXES,
    SHARED,
    Agent,
    classify,
    known_agents,
)
from devmem.harvest.project import project_roots, target_within
from devmem.records.memory import Source
from devmem.store.view_folder import FOLDER

# Even where they are tracked, these hold other people's instructions, or devmem's own output.
_FOREIGN = frozenset({"node_modules", "vendor", "third_party", "site-packages", ".git", FOLDER})
# Installed skills and plugins bring instruction files along.
_ADD_ONS = frozenset({".agents", ".claude", ".codex", ".cursor", ".gemini"})


def find_sources(repository: Repository | None, is_excluded: Callable[[str], bool]) -> list[Source]:
    """`is_excluded` is asked about paths from the repository's root."""
    agents = known_agents()
    found = [source for name, agent in agents.items() for source in _global_files(name, agent)]
    if repository:
        roots = project_roots(repository)
        found += _work_tree_files(repository, is_excluded)
        found += stores.claude_memory(agents["claude-code"].folder, roots)
        found += stores.gemini_memory(agents["gemini"].folder, roots)
        found += stores.codex_memory(agents["codex"].folder, roots)
    by_target: dict[str, Source] = {}
    for source in found:
        if os.path.isfile(source.path):
            by_target.setdefault(os.path.realpath(source.path), source)
    return list(by_target.values())


def find_agents() -> list[str]:
    return [
        name
        for name, agent in known_agents().items()
        if name != SHARED
        and (
            os.path.isdir(agent.folder)
            or any(os.path.isdir(agent.folder / rules) for rules in agent.rules)
            or any(map(shutil.which, agent.programs))
        )
    ]


def _global_files(name: str, agent: Agent) -> Iterator[Source]:
    for file_name in agent.instructions:
        yield Source(str(agent.folder / file_name), name, "instructions", "global")
    for place in (agent.folder / rules for rules in agent.rules):
        # The second pattern enters linked folders, which `**` does not.
        for file in sorted({place, *place.glob("**/*"), *place.glob("*/*")}):
            if file.suffix in RULE_SUFFIXES:
                yield Source(str(file), name, "rule", "global")


def _work_tree_files(
    repository: Repository, is_excluded: Callable[[str], bool]
) -> Iterator[Source]:
    root = repository.root

    def is_allowed(path: str) -> bool:
        return _FOREIGN.isdisjoint(path.lower().split("/")) and not is_excluded(path)

    # Links come last, so that a file is listed under its own name.
    for path in sorted(_listed(repository), key=lambda path: (os.path.islink(root / path), path)):
        known, target = classify(path), target_within(root, root / path)
        is_ours = known and _ADD_ONS.isdisjoint(known.folder.split("/"))
        if known and is_ours and target and is_allowed(path) and is_allowed(target):
            yield Source(str(root / path), known.agent, known.kind, "project")


def _listed(repository: Repository) -> set[str]:
    """Agents' files and folders count even if ignored. No other ignored folder is entered."""
    wanted = [*PROJECT_FILES, *(f"{folder}/**" for folder in PROJECT_RULE_FOLDERS)]
    folders = {name.partition("/")[0] for name in wanted if "/" in name} | {*PROJECT_RULE_FOLDERS}
    listing = repository.git.run(
        *("ls-files", "-z", "--cached", "--others", "--exclude-standard"),
        *(f"--exclude=!**/{name}" for name in (*folders, *wanted)),
        "--",
        *(f":(glob)**/{name}" for name in (*wanted, *PROJECT_RULE_FOLDERS)),
    )
    paths = set(listing.split("\0")[:-1])
    # git names a rule folder itself only if that is a link, which it does not enter.
    links = [path for path in paths if path.endswith(tuple(PROJECT_RULE_FOLDERS))]
    return paths | {
        f"{link}/{file.name}" for link in links for file in (repository.root / link).glob("*")
    }
