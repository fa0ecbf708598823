"""The commits that made a file or a folder what it is."""

import re
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from devmem.git.patches import Logged
from devmem.git.repository import Repository
from devmem.records.lineage import Milestone, Story
from devmem.search.lineage.authorship import authorship
from devmem.search.lineage.formatting import is_reformatted
from devmem.search.lineage.past import EXCLUDED, Past, split_lines
from devmem.search.lineage.uncommitted import name_in_head, working_lines

_MOST_MILESTONES = 8
_FEWEST_CHANGES = 3
_MOST_FILES_BLAMED = 8
_MOST_REFORMATTINGS = 5
_NOT_PROSE_OR_CODE = re.compile(r"[.-](?:lock|sum|svg|png|jpe?g|gif|ico|pdf|map)\b|\.min\.")


def trace_file(
    repository: Repository, path: str, is_excluded: Callable[[str], bool], limit: int | None = None
) -> Story:
    past = Past(repository, is_excluded)
    path = path.rstrip("/") or "."
    if is_excluded(path) or path.startswith(("/", "../", ".git/")) or path == "..":
        raise past.unknown_path(path)
    life = _Life(past)
    with ThreadPoolExecutor(1) as pool:
        if not limit:  # git's blame takes about as long as its log
            pool.submit(life.weigh, past.head, path)
        life.follow(past.head, path)
    if not life.names:
        if working_lines(past, path) is None:
            raise past.unknown_path(path)
        past.remark("This file is not committed yet under this name.")
        if old := name_in_head(past, path):
            life.follow(past.head, old)
    turns = life.turns
    if not limit and len(turns) > _MOST_MILESTONES - _FEWEST_CHANGES:
        del turns[_MOST_MILESTONES - _FEWEST_CHANGES - 1 : -1]
    told = {each.commit for each in turns}
    found = life.touches() if limit else [*life.latest(told), *life.owners()]
    changes = list({each.commit: each for each in found if each.commit not in told}.values())
    shown = past.newest_first([*turns, *changes[: limit or _MOST_MILESTONES - len(turns)]])
    omitted = len(life.names.keys() - {each.commit for each in shown} - repository.shallow_boundary)
    return Story(path, life.home or path, tuple(shown), omitted, tuple(past.remarks))


class _Life:
    def __init__(self, past: Past) -> None:
        self._past = past
        self.turns: list[Milestone] = []
        """Its creation, renames and removals, newest first."""
        self.names: dict[str, str] = {}
        """What it was called in each commit that touched it."""
        self.home = ""
        self._logged: dict[str, Logged] = {}
        self._last_seen: tuple[str, str] | None = None
        self.weigh = cache(self._weigh)

    def follow(self, tip: str, path: str) -> None:
        past = self._past
        logged = past.log("--raw", "--no-renames", "--topo-order", tip, "--", path)
        touches = [each for each in logged if self._statuses(each)]
        if not touches:
            return
        if not self._last_seen:
            self._last_seen = tip, path
            if not self._files(tip, path):
                self._end(touches[0], path)
        for touch in touches:
            self.names.setdefault(touch.commit, path)
            self._logged.setdefault(touch.commit, touch)
            status = self._statuses(touch).get(path)
            if past.is_boundary(touch.commit):
                continue
            if status == "A" or touch is touches[-1]:
                self._begin(touch, path, is_oldest=touch is touches[-1])
            elif status == "D" and touch is not touches[0]:
                later = self._other_name(touch, path, earlier=False)
                self.turns.append(Milestone(touch.commit, "moved" if later else "removed", path))

    def _end(self, touch: Logged, path: str) -> None:
        if not touch.parents or "D" not in self._statuses(touch).values():
            self._last_seen = touch.commit, path  # A merge dropped it.
            return
        self._last_seen = touch.parents[0], path
        later = self._other_name(touch, path, earlier=False)
        if later and not self._past.is_excluded(later):
            self._past.remark(f"It was renamed to {later}.")
            self.home = later
            self.turns.append(Milestone(touch.commit, "moved", later))
        else:
            self.turns.append(Milestone(touch.commit, "removed", path))

    def _begin(self, touch: Logged, path: str, *, is_oldest: bool) -> None:
        if set(self._statuses(touch).values()) != {"A"}:
            return
        earlier = self._other_name(touch, path, earlier=True)
        self.turns.append(Milestone(touch.commit, "moved" if earlier else "added", path))
        if earlier and self._past.is_excluded(earlier):
            self._past.remark(EXCLUDED)
        elif earlier and is_oldest:
            self.follow(touch.parents[0], earlier)

    def _other_name(self, touch: Logged, path: str, *, earlier: bool) -> str | None:
        """What most of its files were called before this commit, or after it."""
        if not touch.parents:
            return None
        names: Counter[str] = Counter()
        for delta in self._past.deltas(touch.parents[0], touch.commit):
            if delta.old and delta.new:
                here, there = (each.path for each in delta.entries[:: -1 if earlier else 1])
                inner = here.removeprefix(path)
                if here != there and f"{here}/".startswith(f"{path}/") and there.endswith(inner):
                    names[there.removesuffix(inner)] += 1
        name, count = max(names.items(), key=lambda pair: pair[1], default=("", 0))
        return name if 2 * count > len(self._statuses(touch)) else None

    def _statuses(self, touch: Logged) -> dict[str, str]:
        is_excluded = self._past.is_excluded
        return {path: status for path, status, _ in touch.statuses() if not is_excluded(path)}

    def _files(self, commit: str, path: str) -> list[str]:
        """The largest first."""
        git = self._past.repository.git
        listing = ("--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", path)
        sized = git.ask(*listing[:2], "-l", *listing[2:]) or git.run(*listing)
        rows = re.findall(r"\d+ \w+ \w+ *(\d*)[^\t]*\t([^\0]*)", sized)
        rows.sort(key=lambda row: (bool(_NOT_PROSE_OR_CODE.search(row[1])), -int(row[0] or 0)))
        return [name for _, name in rows if not self._past.is_excluded(name)]

    def touches(self) -> list[Milestone]:
        """Newest first."""
        return [
            Milestone(commit, "changed", name)
            for commit, name in self.names.items()
            if commit not in self._past.ignored and not self._past.is_boundary(commit)
        ]

    def latest(self, told: set[str]) -> list[Milestone]:
        """The newest change that is more than reformatting, if there is one."""
        untold = [each for each in self.touches() if each.commit not in told]
        for each in untold[:_MOST_REFORMATTINGS]:
            if not self._only_reformats(self._logged[each.commit]):
                return [each]
        return []

    def _only_reformats(self, touch: Logged) -> bool:
        for path, status in list(self._statuses(touch).items())[:_MOST_FILES_BLAMED]:
            if status != "M":
                return False
            old, new = (self._past.text(each, path) for each in (touch.parents[0], touch.commit))
            if old is None or new is None or not is_reformatted(split_lines(old), split_lines(new)):
                return False
        return True

    def _weigh(self, commit: str, path: str) -> tuple[list[str], list[tuple[str, str]] | None]:
        files = self._files(commit, path)
        return files, authorship(self._past, commit, files[:_MOST_FILES_BLAMED], _MOST_MILESTONES)

    def owners(self) -> list[Milestone]:
        """Those that wrote most of its last version, or else the latest ones."""
        if not self._last_seen:
            return []
        past, (commit, path) = self._past, self._last_seen
        files, shares = self.weigh(commit, path)
        if len(files) > _MOST_FILES_BLAMED:
            past.remark(f"Changes are weighed by its {_MOST_FILES_BLAMED} largest files.")
        is_file = files == [path]
        found = {
            owner: Milestone(owner, "changed", name if is_file else self.names.get(owner, name))
            for owner, name in shares or ()
        }
        if shares is None:
            found |= {each.commit: each for each in self.touches()}
        return list(found.values())
