"""The commits that made some lines what they are: blame, step into the parent, blame again."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from devmem.base.errors import DevmemError
from devmem.base.text import counted, one_line
from devmem.git.blame import Ownership, blame
from devmem.git.gateway import GitError
from devmem.git.repository import Repository
from devmem.records.lineage import Happening, Milestone, Story
from devmem.search.lineage.files import trace_file
from devmem.search.lineage.formatting import squeeze
from devmem.search.lineage.origins import Origins
from devmem.search.lineage.past import EXCLUDED, PARTIAL, Past, split_lines
from devmem.search.lineage.uncommitted import map_to_head, name_in_head, working_lines

_MOST_MILESTONES = 8
_MOST_STEPS = 60

_Place = tuple[str, str, list[int]]
"""A commit, a path and line numbers."""


def trace_lines(
    repository: Repository,
    path: str,
    first: int,
    last: int,
    is_excluded: Callable[[str], bool],
    limit: int | None = None,
) -> Story:
    past = Past(repository, is_excluded)
    subject = f"{path}:{first}" if first == last else f"{path}:{first}-{last}"
    home, numbers = _locate(past, path, first, last)
    trail = _Trail(past)
    if numbers:
        trail.follow((past.head, home, numbers))
    found = trail.milestones()
    if not found and PARTIAL in past.remarks:
        whole = trace_file(repository, home, is_excluded, limit)
        past.remark("These lines could not be traced, so this is the story of their file.")
        return Story(subject, path, whole.milestones, whole.omitted, tuple(past.remarks))
    ends = {*found[:1], *found[-1:]}
    kept = sorted(found, key=lambda each: (each not in ends, -trail.weights[each.commit]))
    shown = tuple(each for each in found if limit or each in kept[:_MOST_MILESTONES])
    return Story(subject, path, shown, len(found) - len(shown), tuple(past.remarks))


def _locate(past: Past, path: str, first: int, last: int) -> tuple[str, list[int]]:
    """The file and the lines in HEAD."""
    if past.is_excluded(path) or path.startswith(("/", "../", ".git/")):
        raise past.unknown_path(path)
    home, text, working = path, past.text(past.head, path), working_lines(past, path)
    if text is None and working is not None and (old := name_in_head(past, path)):
        home, text = old, past.text(past.head, old)
    if text is None and working is None:
        if any(past.log("-1", past.head, "--", path)):
            raise DevmemError(f"{one_line(path)} is not a file here now. Ask without a line.")
        raise past.unknown_path(path)
    committed = split_lines(text or "")
    working = committed if working is None else working
    if not 1 <= first <= last:
        raise DevmemError(f"{first}-{last} is not a range of lines. They are numbered from 1.")
    if last > len(working):
        length = counted(len(working), "line")
        raise DevmemError(f"There is no line {last} in {one_line(path)}, which has {length}.")
    numbers, is_edited = map_to_head(committed, working, range(first, last + 1))
    if is_edited:
        these = "This line is" if first == last else "These lines are"
        edited = "edited, and that is not committed yet. This is the history before the edit."
        past.remark(f"{these} {edited if numbers else 'not committed yet.'}")
    # Blank lines and lone brackets have histories of their own, which say nothing.
    return home, [each for each in numbers if len(squeeze(committed[each - 1])) > 1] or numbers


class _Trail:
    def __init__(self, past: Past) -> None:
        self._past = past
        self._found: dict[str, Milestone] = {}
        self._is_whole = True
        self.weights: Counter[str] = Counter()

    def follow(self, start: _Place) -> None:
        owners = {(each.commit, each.path): each for each in self._blame(start)}
        for _ in range(_MOST_STEPS):
            if not owners:
                return
            # Newest first, so that lines which parted ways are together again for older commits.
            owner = owners.pop(max(owners, key=lambda key: owners[key].time))
            try:
                places = list(self._step(owner))
            except GitError as error:
                self._past.tolerate(error)
                continue
            for found in (each for place in places for each in self._blame(place)):
                known = owners.setdefault((found.commit, found.path), found)
                known.lines[:] = sorted({*known.lines, *found.lines})
        if owners:
            self._is_whole = False
            self._past.remark("Older changes were not followed. Ask about fewer lines for those.")

    def _blame(self, place: _Place) -> list[Ownership]:
        commit, path, numbers = place
        try:
            return blame(self._past.repository, commit, path, _spans(numbers))
        except GitError as error:
            self._past.tolerate(error)
            return []

    def milestones(self) -> list[Milestone]:
        """Only the oldest one added the lines. What was put among them later changed them."""
        found = self._past.newest_first(self._found.values())
        is_whole = self._is_whole and PARTIAL not in self._past.remarks
        return [
            replace(each, change="changed")
            if each.change == "added" and not (is_whole and each is found[-1])
            else each
            for each in found
        ]

    def _step(self, owner: Ownership) -> Iterator[_Place]:
        past = self._past
        if past.is_boundary(owner.commit) or past.is_excluded(owner.path):
            self._is_whole = False
            if past.is_excluded(owner.path):
                past.remark(EXCLUDED)
            return
        origins = Origins(past, owner)
        earlier: defaultdict[str, list[int]] = defaultdict(list)
        touched: defaultdict[Happening, list[int]] = defaultdict(list)
        for line in owner.lines:
            origin = origins.of(line)
            if origin is None:
                touched["added"].append(line)
                continue
            earlier[origin.path] += origin.lines
            if origin.how != "reformatted" and owner.commit not in past.ignored:
                touched[origin.how].append(line)
        if touched:
            self._note(owner, touched)
        for path, numbers in earlier.items():
            yield origins.parent, path, numbers

    def _note(self, owner: Ownership, touched: dict[Happening, list[int]]) -> None:
        numbers = [line for each in touched.values() for line in each]
        self.weights[owner.commit] += len(numbers)
        change = max(touched, key=lambda each: len(touched[each]))
        span = min(numbers), max(numbers)
        if (known := self._found.get(owner.commit)) and known.lines:
            if known.path != owner.path:
                return
            span = min(*span, *known.lines), max(*span, *known.lines)
        self._found[owner.commit] = Milestone(owner.commit, change, owner.path, span)


def _spans(numbers: Iterable[int]) -> list[tuple[int, int]]:
    known = set(numbers)
    firsts = sorted(each for each in known if each - 1 not in known)
    return list(zip(firsts, sorted(each for each in known if each + 1 not in known), strict=True))
